/* The work queue always ends, with one final callback for each item. */
#include "support/actor.h"
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define HANDLER(name) \
    static int name(weft_ctx *ctx __attribute__((unused)), weft_item *item, void *user __attribute__((unused)))
#define HOUR (3600 * WEFT_SECOND)

/* The argument of an item, and what became of it. */
struct job {
    atomic_int runs, finishes;
    int result;
    unsigned attempts;
    char key[16];
};

static struct job *job_of(const weft_item *item)
{
    return item->arg;
}

static void record(const weft_item *item, int result, void *user)
{
    (void)user;
    struct job *job = job_of(item);
    job->result = result;
    job->attempts = item->attempts;
    (void)snprintf(job->key, sizeof job->key, "%s", item->key);
    atomic_fetch_add(&job->finishes, 1);
}

static int count_run(const weft_item *item)
{
    return atomic_fetch_add(&job_of(item)->runs, 1) + 1;
}

static weft_queue *new_queue(weft_ctx *ctx, weft_queue_options options)
{
    options.finish = options.finish ? options.finish : record;
    options.backoff = options.backoff ? options.backoff : WEFT_MS;
    weft_queue *queue = weft_queue_new(ctx, &options);
    EXPECT(queue);
    return queue;
}

/* Spreads the jobs over the keys "0", "1", ... */
static void add_all(weft_queue *queue, struct job *jobs, size_t count, size_t keys)
{
    for (size_t i = 0; i < count; i++) {
        char key[24];
        (void)snprintf(key, sizeof key, "%zu", i % keys);
        EXPECT_OK(weft_queue_add(NULL, queue, key, &jobs[i]));
    }
}

static void run_to_end(weft_queue *queue)
{
    weft_queue_close(queue);
    EXPECT_OK(weft_queue_wait(NULL, queue));
    weft_queue_free(queue);
}

static void expect_ended(struct job *jobs, size_t count, int result, int runs)
{
    for (size_t i = 0; i < count; i++) {
        EXPECT_EQ(jobs[i].finishes, 1);
        EXPECT_EQ(jobs[i].result, result);
        EXPECT_EQ(jobs[i].runs, runs);
    }
}

static weft_queue_counters counters_of(weft_queue *queue)
{
    weft_queue_counters counters;
    weft_queue_get_counters(queue, &counters);
    return counters;
}

static weft_key_state state_of(weft_queue *queue, const char *key)
{
    weft_key_state state;
    weft_queue_get_key(queue, key, &state);
    return state;
}

HANDLER(succeed)
{
    count_run(item);
    return 0;
}

HANDLER(always_retry)
{
    EXPECT_EQ(count_run(item), item->attempts);
    return weft_item_retry(item, 7);
}

HANDLER(pass_gate)
{
    count_run(item);
    return weft_waitgroup_wait(NULL, user);
}

TEST(bad_options_are_refused)
{
    EXPECT(!weft_queue_new(NULL, NULL));
    EXPECT(!weft_queue_new(NULL, &(weft_queue_options){.finish = record}));
    EXPECT(!weft_queue_new(NULL, &(weft_queue_options){.handle = succeed, .key_rate = -1}));
    EXPECT(!weft_queue_new(NULL, &(weft_queue_options){.handle = succeed, .backoff = -1}));
    EXPECT(!weft_queue_new(NULL, &(weft_queue_options){.handle = succeed, .stack_size = SIZE_MAX}));
    weft_queue_free(NULL);
}

TEST(all_items_fail_at_once)
{
    struct job jobs[300] = {0};
    weft_queue *queue = new_queue(NULL, (weft_queue_options){.handle = always_retry, .concurrency = 4, .capacity = 50});
    add_all(queue, jobs, COUNT_OF(jobs), 7);
    EXPECT_OK(weft_queue_wait(NULL, queue));
    expect_ended(jobs, COUNT_OF(jobs), 7, 4);
    EXPECT_EQ(jobs[0].attempts, 4);
    weft_queue_counters counters = counters_of(queue);
    EXPECT_EQ(counters.failed, 300);
    EXPECT_EQ(counters.retries, 900);
    EXPECT_EQ(counters.pending + counters.delayed + counters.running + counters.keys, 0);
    run_to_end(queue);
}

TEST(the_end_waits_for_the_last_retry_and_its_backoff_doubles)
{
    struct job job = {0};
    weft_time start = weft_now();
    weft_queue *queue = new_queue(NULL, (weft_queue_options){.handle = always_retry, .backoff = 10 * WEFT_MS});
    EXPECT_OK(weft_queue_add(NULL, queue, NULL, &job));
    run_to_end(queue);
    expect_ended(&job, 1, 7, 4);
    EXPECT_GE(weft_now() - start, (10 + 20 + 40) / 2 * WEFT_MS);
}

enum { TREE = 255 };

struct tree {
    weft_waitgroup closed;
    struct job jobs[TREE];
};

TASK(add_right_child)
{
    const weft_item *item = arg;
    return weft_queue_add(ctx, item->queue, "right", item->arg);
}

HANDLER(add_children)
{
    struct tree *tree = user;
    count_run(item);
    weft_waitgroup_wait(NULL, &tree->closed);
    ptrdiff_t left = 2 * (job_of(item) - tree->jobs) + 1;
    if (left >= TREE)
        return 0;
    EXPECT_OK(weft_queue_add(NULL, item->queue, "left", &tree->jobs[left]));
    return weft_run(ctx, add_right_child, &(weft_item){.queue = item->queue, .arg = &tree->jobs[left + 1]});
}

TEST(handlers_and_their_tasks_add_to_a_full_and_closed_queue)
{
    struct tree tree = {0};
    close_gate(&tree.closed);
    weft_queue *queue =
        new_queue(NULL, (weft_queue_options){.handle = add_children, .user = &tree, .concurrency = 1, .capacity = 1});
    EXPECT_OK(weft_queue_add(NULL, queue, "root", tree.jobs));
    weft_queue_close(queue);
    EXPECT_EQ(weft_queue_add(NULL, queue, "late", NULL), WEFT_ECLOSED);
    weft_waitgroup_done(&tree.closed);
    run_to_end(queue);
    expect_ended(tree.jobs, TREE, 0, 1);
}

/* Leaves the item delayed, paused or running, by its key. */
HANDLER(get_stuck)
{
    count_run(item);
    if (item->key[0] == '0')
        return weft_item_retry(item, 7);
    if (item->key[0] == '1')
        return weft_item_throttled(item, 8, HOUR);
    return weft_item_retry(item, weft_ctx_wait(ctx));
}

static weft_queue *stuck_queue(weft_ctx *ctx, struct job jobs[30])
{
    weft_queue *queue = new_queue(
        ctx, (weft_queue_options){.handle = get_stuck, .key_concurrency = 1, .backoff = HOUR, .patience = 2 * HOUR});
    add_all(queue, jobs, 30, 3);
    EVENTUALLY(counters_of(queue).delayed == 10 && counters_of(queue).throttles == 1 && jobs[2].runs == 1);
    return queue;
}

static void expect_cancelled(struct job jobs[30])
{
    for (int i = 0; i < 30; i++)
        expect_ended(&jobs[i], 1, WEFT_ECANCELED, i < 3 || i % 3 == 0);
}

TEST(a_cancellation_ends_every_item)
{
    struct job jobs[30] = {0};
    weft_ctx *ctx = weft_ctx_new(NULL);
    weft_queue *queue = stuck_queue(ctx, jobs);
    weft_ctx *brief = brief_ctx();
    EXPECT_EQ(weft_queue_wait(brief, queue), WEFT_EDEADLINE);
    weft_ctx_cancel(ctx, 0);
    EXPECT_EQ(weft_queue_add(NULL, queue, "late", NULL), WEFT_ECANCELED);
    EXPECT_EQ(weft_queue_wait(NULL, queue), WEFT_ECANCELED);
    expect_cancelled(jobs);
    weft_queue_free(queue);
    weft_ctx_free(brief);
    weft_ctx_free(ctx);
}

TEST(freeing_ends_every_item)
{
    struct job jobs[30] = {0};
    weft_queue_free(stuck_queue(NULL, jobs));
    expect_cancelled(jobs);
}

TEST(dropping_a_key_ends_its_waiting_and_delayed_items_only)
{
    struct job jobs[30] = {0};
    weft_queue *queue = stuck_queue(NULL, jobs);
    weft_queue_drop_key(queue, "0", 50);
    weft_queue_drop_key(queue, "1", 51);
    weft_queue_drop_key(queue, "unknown", 52);
    EVENTUALLY(counters_of(queue).completed == 20);
    EXPECT_EQ(state_of(queue, "2").waiting, 9);
    EXPECT_GT(state_of(queue, "1").pause, HOUR / 2);
    weft_queue_free(queue);
    for (int i = 0; i < 30; i++)
        EXPECT_EQ(jobs[i].result, i % 3 == 2 ? WEFT_ECANCELED : 50 + i % 3);
}

HANDLER(drop_own_key)
{
    count_run(item);
    weft_queue_drop_key(item->queue, item->key, 50);
    return weft_item_retry(item, 7);
}

TEST(a_dropped_item_that_is_running_does_not_run_again)
{
    struct job job = {0};
    weft_queue *queue = new_queue(NULL, (weft_queue_options){.handle = drop_own_key});
    add_all(queue, &job, 1, 1);
    run_to_end(queue);
    expect_ended(&job, 1, 50, 1);
}

HANDLER(misbehave)
{
    count_run(item);
    EXPECT_EQ(weft_queue_wait(NULL, item->queue), WEFT_EDEADLOCK);
    weft_item_move(item, "elsewhere");
    weft_panic("on purpose");
}

static void record_and_panic(const weft_item *item, int result, void *user)
{
    record(item, result, user);
    weft_panic("on purpose");
}

TEST(a_panic_is_the_result_and_costs_no_slot)
{
    struct job jobs[3] = {0};
    weft_queue *queue =
        new_queue(NULL, (weft_queue_options){.handle = misbehave, .finish = record_and_panic, .concurrency = 1});
    add_all(queue, jobs, 3, 1);
    run_to_end(queue);
    expect_ended(jobs, 3, WEFT_EPANIC, 1);
}

HANDLER(free_own_queue)
{
    weft_queue_free(item->queue);
    return 0;
}

DEATH_TEST(a_handler_cannot_free_its_queue, "one of the queue's callbacks")
{
    weft_queue *queue = new_queue(NULL, (weft_queue_options){.handle = free_own_queue});
    weft_queue_add(NULL, queue, NULL, NULL);
    weft_queue_wait(NULL, queue);
}

TASK(add_one)
{
    static struct job job;
    return weft_queue_add(ctx, arg, "0", &job);
}

TEST(an_add_at_capacity_waits_until_it_is_cancelled_or_the_queue_closes)
{
    struct job jobs[2] = {0};
    weft_waitgroup gate = {0};
    close_gate(&gate);
    weft_queue *queue = new_queue(NULL, (weft_queue_options){.handle = pass_gate, .user = &gate, .capacity = 2});
    add_all(queue, jobs, 2, 1);
    EXPECT_EQ(weft_queue_try_add(queue, "0", NULL), WEFT_EAGAIN);
    weft_ctx *brief = brief_ctx();
    EXPECT_EQ(add_one(brief, queue), WEFT_EDEADLINE);
    weft_ctx_free(brief);

    actor *blocked[] = {on_fiber(NULL, add_one, queue), on_thread(NULL, add_one, queue)};
    settle();
    weft_queue_close(queue);
    EXPECT_EQ(join(blocked[0]), WEFT_ECLOSED);
    EXPECT_EQ(join(blocked[1]), WEFT_ECLOSED);
    weft_waitgroup_done(&gate);
    run_to_end(queue);
    expect_ended(jobs, 2, 0, 1);
}

TEST(both_limits_of_concurrency_are_reached_and_hold)
{
    struct job jobs[40] = {0};
    weft_waitgroup gate = {0};
    close_gate(&gate);
    weft_queue *queue = new_queue(
        NULL, (weft_queue_options){.handle = pass_gate, .user = &gate, .concurrency = 5, .key_concurrency = 3});
    add_all(queue, jobs, 20, 1);
    EVENTUALLY(counters_of(queue).running == 3);
    settle();
    EXPECT_EQ(counters_of(queue).running, 3);
    add_all(queue, jobs + 20, 20, 2);
    EVENTUALLY(counters_of(queue).running == 5);
    settle();
    EXPECT_EQ(state_of(queue, "1").running, 2);
    EXPECT_EQ(counters_of(queue).pending, 35);
    weft_waitgroup_done(&gate);
    run_to_end(queue);
    expect_ended(jobs, 40, 0, 1);
}

struct trail {
    weft_waitgroup gate;
    char keys[16];
};

HANDLER(leave_trail)
{
    struct trail *trail = user;
    count_run(item);
    trail->keys[strlen(trail->keys)] = item->key[0];
    weft_waitgroup_wait(NULL, &trail->gate);
    return item->key[0] == 'r' ? weft_item_move(item, "a") : 0;
}

TEST(keys_take_turns_and_a_moved_item_goes_first_in_the_same_attempt)
{
    const char *const keys[] = {"gate", "a", "a", "a", "a", "b", "b", "redirect"};
    struct job jobs[COUNT_OF(keys)] = {0};
    struct trail trail = {0};
    close_gate(&trail.gate);
    weft_queue *queue =
        new_queue(NULL, (weft_queue_options){.handle = leave_trail, .user = &trail, .concurrency = 1, .attempts = 1});
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        EXPECT_OK(weft_queue_add(NULL, queue, keys[i], &jobs[i]));
    weft_waitgroup_done(&trail.gate);
    run_to_end(queue);
    EXPECT_STR(trail.keys, "gabrabaaa");
    expect_ended(&jobs[7], 1, 0, 2);
    EXPECT_STR(jobs[7].key, "a");
    EXPECT_EQ(jobs[7].attempts, 1);
}

TEST(both_rates_count_retries)
{
    for (int by_key = 0; by_key < 2; by_key++) {
        struct job jobs[5] = {0};
        weft_time start = weft_now();
        weft_queue *queue = new_queue(
            NULL, (weft_queue_options){.handle = always_retry, .rate = by_key ? 0 : 250, .key_rate = by_key ? 250 : 0});
        add_all(queue, jobs, 5, by_key ? 1 : 5);
        run_to_end(queue);
        EXPECT_GE(weft_now() - start, 19 * (4 * WEFT_MS));
    }
}

TEST(a_key_keeps_its_debt_while_it_is_empty_but_does_not_delay_the_end)
{
    struct job jobs[2] = {0};
    weft_queue *queue = new_queue(NULL, (weft_queue_options){.handle = succeed, .key_rate = 1.0 / 3600});
    add_all(queue, jobs, 1, 1);
    EXPECT_OK(weft_queue_wait(NULL, queue));
    add_all(queue, jobs + 1, 1, 1);
    settle();
    EXPECT_EQ(jobs[1].runs, 0);

    EXPECT_EQ(weft_queue_set_key_rate(queue, "0", -1), -EINVAL);
    EXPECT_OK(weft_queue_set_key_rate(queue, "0", 1000));
    EXPECT_OK(weft_queue_pause_key(queue, "other", HOUR));
    weft_queue_close(queue);
    EXPECT_OK(weft_queue_wait(NULL, queue));
    EXPECT_EQ(counters_of(queue).keys, 0);
    weft_queue_free(queue);
    expect_ended(jobs, 2, 0, 1);
}

TEST(a_finished_key_leaves_nothing_behind)
{
    size_t count = (size_t)scaled(20000);
    struct job *jobs = calloc(count, sizeof *jobs);
    weft_queue *queue = new_queue(NULL, (weft_queue_options){.handle = succeed, .key_rate = 100});
    add_all(queue, jobs, count, count);
    EXPECT_OK(weft_queue_wait(NULL, queue));
    EVENTUALLY(counters_of(queue).keys == 0);
    run_to_end(queue);
    expect_ended(jobs, count, 0, 1);
    free(jobs);
}

static bool note_key(const char *key, const weft_key_state *state, void *arg)
{
    EXPECT_GT(state->pause, 0);
    (void)snprintf(arg, 8, "%s", key);
    return true;
}

HANDLER(throttle_key_0)
{
    count_run(item);
    return item->key[0] == '0' ? weft_item_throttled(item, 8, HOUR) : 0;
}

TEST(a_throttled_key_delays_no_other)
{
    struct job jobs[200] = {0};
    weft_queue *queue =
        new_queue(NULL, (weft_queue_options){.handle = throttle_key_0, .concurrency = 1, .patience = 2 * HOUR});
    add_all(queue, jobs, 200, 2);
    EVENTUALLY(counters_of(queue).completed == 100);
    EXPECT_EQ(counters_of(queue).throttles, 1);
    EXPECT_EQ(counters_of(queue).throttled_keys, 1);
    char listed[8] = "";
    weft_queue_each_throttled(queue, note_key, listed);
    EXPECT_STR(listed, "0");
    weft_queue_free(queue);
}

TEST(a_pause_past_the_patience_ends_the_keys_items)
{
    struct job job = {0};
    weft_queue *queue = new_queue(NULL, (weft_queue_options){.handle = throttle_key_0});
    add_all(queue, &job, 1, 1);
    run_to_end(queue);
    expect_ended(&job, 1, 8, 1);
    EXPECT_EQ(job.attempts, 0);
}

HANDLER(throttle_thrice)
{
    return count_run(item) <= 3 ? weft_item_throttled(item, 8, 10 * WEFT_MS) : 0;
}

TEST(throttling_uses_no_attempt_and_an_empty_key_remembers_it)
{
    struct job job = {0};
    weft_time start = weft_now();
    weft_queue *queue = new_queue(NULL, (weft_queue_options){.handle = throttle_thrice, .attempts = 1});
    add_all(queue, &job, 1, 1);
    EXPECT_OK(weft_queue_wait(NULL, queue));
    EXPECT_GE(weft_now() - start, 30 * WEFT_MS);
    EXPECT(state_of(queue, "0").rate > 0);
    run_to_end(queue);
    expect_ended(&job, 1, 0, 4);
    EXPECT_EQ(job.attempts, 1);
}

struct storm {
    weft_queue *queue;
    weft_ctx *ctx;
    atomic_int accepted, finished, seeds;
};

static const char *random_key(uint64_t *seed)
{
    static const char *const keys[] = {"a", "b", "c", "d", "e", "f", "g", NULL};
    return keys[random_below(seed, COUNT_OF(keys))];
}

static void add_seed(struct storm *storm, uint64_t *seed)
{
    uint64_t *own = malloc(sizeof *own);
    EXPECT(own);
    *own = (uint64_t)atomic_fetch_add(&storm->seeds, 1);
    if (weft_queue_add(NULL, storm->queue, random_key(seed), own) == 0)
        atomic_fetch_add(&storm->accepted, 1);
    else
        free(own);
}

HANDLER(do_anything)
{
    uint64_t *seed = item->arg;
    switch (random_below(seed, 12)) {
    case 0:
        return weft_item_retry(item, 1);
    case 1:
        return weft_item_throttled(item, 2, random_below(seed, 2) * WEFT_MS);
    case 2:
        return weft_item_move(item, random_key(seed));
    case 3:
        add_seed(user, seed);
        return 0;
    case 4:
        weft_queue_drop_key(item->queue, random_key(seed), 3);
        return weft_item_move(item, random_key(seed));
    case 5:
        return weft_queue_pause_key(item->queue, random_key(seed), 100 * WEFT_US);
    default:
        weft_yield();
        return 0;
    }
}

static void free_seed(const weft_item *item, int result, void *user)
{
    (void)result;
    free(item->arg);
    atomic_fetch_add(&((struct storm *)user)->finished, 1);
}

TASK(add_then_stop)
{
    struct storm *storm = arg;
    uint64_t seed = (uint64_t)atomic_fetch_add(&storm->seeds, 1);
    for (int i = 0; i < 20; i++)
        add_seed(storm, &seed);
    if (random_below(&seed, 8))
        weft_queue_close(storm->queue);
    else
        weft_ctx_cancel(storm->ctx, 0);
    return 0;
}

TEST(adds_race_with_every_verdict_a_close_and_a_cancellation)
{
    for (int round = 0; round < scaled(30); round++) {
        struct storm storm = {.ctx = weft_ctx_with_timeout(NULL, 50 * WEFT_MS), .seeds = round * 10000};
        storm.queue = new_queue(
            storm.ctx,
            (weft_queue_options){
                .handle = do_anything, .finish = free_seed, .user = &storm, .concurrency = 6, .capacity = 16});
        run_crowd(6, add_then_stop, &storm);
        weft_queue_wait(NULL, storm.queue);
        EXPECT_EQ(storm.finished, storm.accepted);
        EVENTUALLY(counters_of(storm.queue).keys == 0);
        weft_queue_free(storm.queue);
        weft_ctx_free(storm.ctx);
    }
}
