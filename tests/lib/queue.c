/* The work queue always ends, with one final callback for each item. */
#include "queue_jobs.h"
#include <stdlib.h>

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

HANDLER(retry_after_a_helpers_panic)
{
    count_run(item);
    return weft_item_retry(item, WEFT_EPANIC);
}

TEST(a_panic_that_is_only_passed_on_can_be_retried)
{
    struct job job = {0};
    weft_queue *queue = new_queue(NULL, (weft_queue_options){.handle = retry_after_a_helpers_panic});
    add_all(queue, &job, 1, 1);
    run_to_end(queue);
    expect_ended(&job, 1, WEFT_EPANIC, 4);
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
