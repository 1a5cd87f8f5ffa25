/* Groups of keys, and slots that are shared by time. Time is virtual, so upper bounds on it are exact. */
#include "lib/queue_jobs.h"

#include <stdlib.h>

/* How a key's items behave, and what they did. */
struct source {
    const char *group;
    weft_duration takes;
    int fails_every; /* of its items */
    _Atomic int ended, running, peak;
    _Atomic weft_duration held;
};

static _Atomic int running, peak;

static void enter(_Atomic int *count, _Atomic int *most)
{
    if (++*count > *most)
        *most = *count;
}

HANDLER(hold_slot)
{
    struct source *from = item->arg;
    enter(&running, &peak);
    enter(&from->running, &from->peak);
    weft_time began = weft_now();
    int err = weft_sleep(ctx, from->takes);
    from->held += weft_now() - began;
    from->running--;
    running--;
    from->ended += !err;
    return from->fails_every && from->ended % from->fails_every == 0 ? 1 : err;
}

static weft_queue *queue_with(weft_queue_options options)
{
    running = peak = 0;
    options.handle = options.handle ? options.handle : hold_slot;
    weft_queue *queue = weft_queue_new(NULL, &options);
    EXPECT(queue);
    return queue;
}

static void add(weft_queue *queue, int number, struct source *from, int count)
{
    char key[16];
    (void)snprintf(key, sizeof key, "%d", number);
    EXPECT_OK(weft_queue_set_key_group(queue, key, from->group));
    while (count--)
        EXPECT_OK(weft_queue_try_add(queue, key, from));
}

static void simulate(weft_task *task, const void *arg)
{
    EXPECT_OK(weft_sim(task, (void *)arg, &(weft_sim_options){.runs = (size_t)scaled(5)}));
}

/* Sixteen slots: the whole queue's, or those of one group. */
static weft_queue *sharing_queue(const char *group)
{
    return queue_with((weft_queue_options){
        .concurrency = group ? 64 : 16, .group_concurrency = 16, .key_concurrency = 8, .share_by_time = true});
}

static void simulate_with_and_without_group(weft_task *task)
{
    simulate(task, NULL);
    simulate(task, "group");
}

TASK(fill_groups)
{
    struct source first = {"first", .takes = WEFT_SECOND};
    struct source second = {"second", .takes = WEFT_SECOND};
    struct source alone = {.takes = WEFT_SECOND};
    weft_queue *queue = queue_with((weft_queue_options){.group_concurrency = 3});
    for (int i = 0; i < 5; i++) {
        add(queue, i, &first, 6);
        add(queue, 10 + i, &second, 6);
    }
    add(queue, 20, &alone, 30);
    weft_time began = weft_now();
    run_to_end(queue);
    EXPECT_EQ(first.peak, 3);
    EXPECT_EQ(second.peak, 3);
    EXPECT_EQ(alone.peak, 30);
    EXPECT_EQ(weft_now() - began, 10 * WEFT_SECOND);
    return 0;
}

SINGLE_TEST(each_group_has_a_limit_of_its_own)
{
    simulate(fill_groups, NULL);
}

TASK(change_groups)
{
    struct source moving = {"old", .takes = HOUR};
    struct source staying = {"old", .takes = WEFT_SECOND};
    weft_queue *queue = queue_with((weft_queue_options){.group_concurrency = 2});
    add(queue, 0, &moving, 5);
    weft_sleep(NULL, WEFT_SECOND);
    add(queue, 1, &staying, 1);
    EXPECT_OK(weft_queue_set_key_group(queue, "0", "new"));
    weft_sleep(NULL, HOUR / 2);
    EXPECT_EQ(moving.running, 4);
    EXPECT_EQ(staying.peak, 0);
    EXPECT_OK(weft_queue_set_key_group(queue, "0", NULL));
    EXPECT_OK(weft_queue_wait(NULL, queue));
    EXPECT_EQ(moving.peak, 5);
    EXPECT_EQ(counters_of(queue).keys, 1);
    EXPECT_OK(weft_queue_set_key_group(queue, "1", NULL));
    EXPECT_EQ(counters_of(queue).keys, 0);
    weft_queue_free(queue);
    return 0;
}

SINGLE_TEST(a_running_item_keeps_the_slot_of_the_group_that_its_key_has_left)
{
    simulate(change_groups, NULL);
}

/* The keys below `*user` refuse everything, and all of them do beyond four at once if that is 0. */
HANDLER(refuse)
{
    int bad_keys = *(const int *)user;
    if (bad_keys ? strtol(item->key, NULL, 10) < bad_keys : running >= 4) {
        weft_sleep(ctx, WEFT_MS);
        return weft_item_defer(item, 1, 0);
    }
    return hold_slot(ctx, item, user);
}

TASK(press_a_group)
{
    struct source all = {"group", .takes = 100 * WEFT_MS};
    weft_queue *queue = queue_with((weft_queue_options){
        .handle = refuse, .user = arg, .group_concurrency = 32, .attempts = 20, .max_backoff = WEFT_MS});
    for (int i = 0; i < 200; i++)
        add(queue, i, &all, 4);
    weft_time began = weft_now();
    EXPECT_OK(weft_queue_wait(NULL, queue));
    int bad_keys = *(const int *)arg;
    EXPECT_EQ(all.ended, 4 * (200 - bad_keys));
    if (bad_keys)
        EXPECT_LT(weft_now() - began, 800 * all.takes / 32 * 5 / 4);
    else
        EXPECT_LT(counters_of(queue).retries, 200);
    weft_queue_free(queue);
    return 0;
}

SINGLE_TEST(a_group_slows_down_if_many_of_its_keys_refuse)
{
    simulate(press_a_group, &(int){0});
}

SINGLE_TEST(a_few_keys_that_refuse_do_not_slow_their_group)
{
    simulate(press_a_group, &(int){3});
}

TASK(pass_hanging_keys)
{
    struct source hanging = {arg, .takes = HOUR};
    struct source fast = {arg, .takes = WEFT_MS};
    weft_queue *queue = sharing_queue(arg);
    for (int i = 0; i < 5; i++)
        add(queue, i, &hanging, 20);
    weft_sleep(NULL, WEFT_SECOND);
    add(queue, 5, &fast, 400);
    weft_sleep(NULL, 400 * fast.takes / 2);
    EXPECT_EQ(fast.ended, 400);
    weft_queue_free(queue);
    return 0;
}

SINGLE_TEST(keys_that_hang_leave_slots_for_one_that_answers)
{
    simulate_with_and_without_group(pass_hanging_keys);
}

TASK(use_free_slots)
{
    struct source slow = {arg, .takes = HOUR};
    weft_queue *queue = sharing_queue(arg);
    for (int i = 0; i < 4; i++)
        add(queue, i, &slow, 40);
    weft_time began = weft_now();
    run_to_end(queue);
    EXPECT_EQ(peak, 16);
    EXPECT_LE(weft_now() - began, (160 / 16 + 2) * HOUR);
    return 0;
}

SINGLE_TEST(slow_keys_earn_every_slot)
{
    simulate_with_and_without_group(use_free_slots);
}

static void expect_equal_time(const char *group, struct source late)
{
    struct source busy = {group, .takes = 20 * WEFT_MS};
    weft_queue *queue = sharing_queue(group);
    for (int i = 0; i < 3; i++)
        add(queue, i, &busy, 2000);
    weft_sleep(NULL, WEFT_SECOND);
    late.group = group;
    add(queue, 3, &late, 100);
    busy.held = 0;
    for (int i = 0; i < 50; i++) {
        weft_sleep(NULL, 100 * WEFT_MS);
        add(queue, 3, &late, 100 - (int)state_of(queue, "3").waiting);
    }
    weft_queue_free(queue);
    if (late.held < busy.held / 3 / 4 || late.held > busy.held / 3 * 2)
        FAIL("a key of %d ms held %d ms, and the others %d ms each", (int)(late.takes / WEFT_MS),
             (int)(late.held / WEFT_MS), (int)(busy.held / 3 / WEFT_MS));
}

TASK(join_busy_keys)
{
    expect_equal_time(arg, (struct source){.takes = 10 * WEFT_MS});
    expect_equal_time(arg, (struct source){.takes = 20 * WEFT_MS, .fails_every = 5});
    expect_equal_time(arg, (struct source){.takes = 300 * WEFT_MS});
    expect_equal_time(arg, (struct source){.takes = 1200 * WEFT_MS});
    return 0;
}

SINGLE_TEST(a_key_gets_its_share_among_keys_that_fill_every_slot)
{
    simulate_with_and_without_group(join_busy_keys);
}
