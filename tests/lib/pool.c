/* What a pool accepts and refuses. */
#include "support/actor.h"

#include <stdatomic.h>

static weft_pool *pool;
static weft_waitgroup gate;
static gauge running;
static atomic_int calls;

static weft_pool_counters counters(void)
{
    weft_pool_counters now;
    weft_pool_get_counters(pool, &now);
    return now;
}

/* Makes the pool, with every worker held at the gate. */
static void make_busy_pool(weft_pool_options options)
{
    close_gate(&gate);
    pool = weft_pool_new(&options);
    for (size_t i = 0; i < options.workers; i++)
        EXPECT_OK(weft_pool_submit(NULL, pool, wait_at_gate, &gate));
    EVENTUALLY(counters().running == options.workers);
}

static void finish_with_calls(int expected)
{
    weft_waitgroup_done(&gate);
    weft_pool_free(pool);
    EXPECT_EQ(calls, expected);
}

TASK(submit_a_count)
{
    return weft_pool_submit(ctx, pool, count_call, &calls);
}

TASK(run_a_moment)
{
    gauge_enter(&running);
    weft_yield();
    gauge_leave(&running);
    return 0;
}

TASK(submit_many)
{
    for (int i = 0; i < scaled(500); i++)
        EXPECT_OK(weft_pool_submit(NULL, pool, run_a_moment, NULL));
    return weft_pool_wait(NULL, pool);
}

THREAD_TEST(limit_holds_with_any_queue)
{
    static const size_t queues[] = {0, 5, SIZE_MAX};
    for (size_t i = 0; i < COUNT_OF(queues); i++) {
        running = (gauge){0};
        pool = weft_pool_new(&(weft_pool_options){.workers = 3, .queue = queues[i]});
        run_crowd(5, submit_many, NULL);
        EXPECT_EQ(running.total, 5 * scaled(500));
        EXPECT_LE(running.peak, 3);
        weft_pool_free(pool);
    }
}

TEST(defaults_and_bad_options)
{
    pool = weft_pool_new(NULL);
    EXPECT_EQ(counters().limit, weft_procs());
    EXPECT_EQ(counters().workers, 0);
    EXPECT_OK(weft_pool_wait(NULL, pool));
    EXPECT_EQ(weft_pool_resize(pool, 0), -EINVAL);
    weft_pool_free(pool);
    weft_pool_free(NULL);
    EXPECT(!weft_pool_new(&(weft_pool_options){.stack_size = SIZE_MAX}));
}

static int turns[200];

TASK(take_turn)
{
    EXPECT_EQ(weft_ctx_err(ctx), WEFT_ECANCELED);
    EXPECT_EQ((int *)arg - turns, calls++);
    return 0;
}

TEST(queued_tasks_run_in_order_after_a_cancellation)
{
    make_busy_pool((weft_pool_options){.workers = 1, .queue = SIZE_MAX});
    weft_ctx *ctx = weft_ctx_new(NULL);
    for (size_t i = 0; i < COUNT_OF(turns); i++)
        EXPECT_OK(weft_pool_submit(ctx, pool, take_turn, &turns[i]));
    weft_ctx_cancel(ctx, 0);
    EXPECT_EQ(submit_a_count(ctx, NULL), WEFT_ECANCELED);
    EXPECT_EQ(weft_pool_try_submit(ctx, pool, count_call, &calls), WEFT_ECANCELED);
    EXPECT_EQ(weft_pool_wait(ctx, pool), WEFT_ECANCELED);
    weft_ctx_free(ctx);
    finish_with_calls(COUNT_OF(turns));
}

TEST(queue_is_bounded_and_the_counters_say_so)
{
    make_busy_pool((weft_pool_options){.workers = 2, .queue = 3});
    turns[1] = 1;
    for (int i = 0; i < 3; i++)
        EXPECT_OK(weft_pool_try_submit(NULL, pool, return_int, &turns[i]));
    EXPECT_EQ(weft_pool_try_submit(NULL, pool, count_call, &calls), WEFT_EAGAIN);
    weft_pool_counters full = counters();
    EXPECT(full.limit == 2 && full.workers == 2 && full.queued == 3 && full.blocked == 0);
    EXPECT(full.accepted == 5 && full.refused == 1 && full.completed == 0);
    EXPECT_GE(weft_fiber_count(), 5);

    weft_waitgroup_done(&gate);
    EXPECT_OK(weft_pool_wait(NULL, pool));
    weft_pool_counters done = counters();
    EXPECT(done.running == 0 && done.queued == 0 && done.completed == 5 && done.failed == 1 && done.panicked == 0);
    weft_pool_free(pool);
}

TEST(blocked_submit_can_be_cancelled_or_time_out)
{
    make_busy_pool((weft_pool_options){.workers = 1});
    weft_ctx *ctx = brief_ctx();
    EXPECT_EQ(submit_a_count(ctx, NULL), WEFT_EDEADLINE);
    weft_ctx_free(ctx);
    ctx = brief_ctx();
    EXPECT_EQ(weft_pool_wait(ctx, pool), WEFT_EDEADLINE);
    weft_ctx_free(ctx);

    ctx = weft_ctx_new(NULL);
    actor *blocked = on_fiber(ctx, submit_a_count, NULL);
    EVENTUALLY(counters().blocked == 1);
    weft_ctx_cancel(ctx, 0);
    EXPECT_EQ(join(blocked), WEFT_ECANCELED);
    EXPECT(counters().blocked == 0 && counters().refused == 2);
    weft_ctx_free(ctx);
    finish_with_calls(0);
}

TEST(submit_timeout_gives_full)
{
    make_busy_pool((weft_pool_options){.workers = 1, .submit_timeout = 3 * WEFT_MS});
    weft_time start = weft_now();
    EXPECT_EQ(submit_a_count(NULL, NULL), WEFT_EFULL);
    EXPECT_GE(weft_now() - start, 3 * WEFT_MS);
    finish_with_calls(0);
}

TEST(blocked_submitters_are_capped_and_growing_admits_them)
{
    make_busy_pool((weft_pool_options){.workers = 1, .max_blocked = 2});
    actor *blocked[] = {on_fiber(NULL, submit_a_count, NULL), on_thread(NULL, submit_a_count, NULL)};
    EVENTUALLY(counters().blocked == 2);
    EXPECT_EQ(submit_a_count(NULL, NULL), WEFT_EFULL);
    EXPECT_OK(weft_pool_resize(pool, 2));
    EXPECT_OK(join(blocked[0]));
    EXPECT_OK(join(blocked[1]));
    EVENTUALLY(calls == 2);
    finish_with_calls(2);
}

TEST(shrinking_interrupts_nothing_and_then_holds)
{
    make_busy_pool((weft_pool_options){.workers = 4, .queue = SIZE_MAX});
    for (int i = 0; i < 100; i++)
        EXPECT_OK(weft_pool_submit(NULL, pool, run_a_moment, NULL));
    EXPECT_OK(weft_pool_resize(pool, 1));
    settle();
    EXPECT(counters().running == 4 && counters().limit == 1);
    weft_waitgroup_done(&gate);
    EXPECT_OK(weft_pool_wait(NULL, pool));
    EXPECT(running.total == 100 && running.peak == 1 && counters().failed == 0);
    weft_pool_free(pool);
}

TEST(close_wakes_submitters_and_reopen_accepts_again)
{
    make_busy_pool((weft_pool_options){.workers = 1, .queue = 1});
    EXPECT_OK(submit_a_count(NULL, NULL));
    actor *blocked[] = {on_fiber(NULL, submit_a_count, NULL), on_thread(NULL, submit_a_count, NULL)};
    EVENTUALLY(counters().blocked == 2);
    weft_pool_close(pool);
    weft_pool_close(pool);
    EXPECT_EQ(join(blocked[0]), WEFT_ECLOSED);
    EXPECT_EQ(join(blocked[1]), WEFT_ECLOSED);
    EXPECT_EQ(weft_pool_try_submit(NULL, pool, count_call, &calls), WEFT_ECLOSED);
    weft_waitgroup_done(&gate);
    EXPECT_OK(weft_pool_wait(NULL, pool));
    EXPECT_EQ(calls, 1);
    weft_pool_reopen(pool);
    EXPECT_OK(submit_a_count(NULL, NULL));
    weft_pool_free(pool);
    EXPECT_EQ(calls, 2);
}

/* Returns how many were accepted. */
TASK(submit_until_closed)
{
    for (int accepted = 0;; accepted++) {
        int err = submit_a_count(NULL, NULL);
        if (err == WEFT_ECLOSED)
            return accepted;
        EXPECT_OK(err);
    }
}

/* A simulation's clock stands still while the submitters are busy. */
static void pause_up_to_100_us(uint64_t *seed)
{
    if (!is_simulated())
        EXPECT_OK(weft_sleep(NULL, random_below(seed, 100 * WEFT_US)));
    for (uint32_t yields = is_simulated() ? random_below(seed, 100) : 0; yields; yields--)
        weft_yield();
}

THREAD_TEST(close_races_with_submit_and_resize)
{
    uint64_t seed = 1;
    for (int round = 0; round < scaled(100); round++) {
        calls = 0;
        pool = weft_pool_new(&(weft_pool_options){.workers = 2, .queue = random_below(&seed, 3)});
        actor *submitters[5];
        for (int i = 0; i < 5; i++)
            submitters[i] = on_either(i == 0, NULL, submit_until_closed, NULL);
        for (int i = 0; i < 2; i++) {
            pause_up_to_100_us(&seed);
            EXPECT_OK(weft_pool_resize(pool, 1 + random_below(&seed, 4)));
        }
        weft_pool_close(pool);
        int accepted = 0;
        for (int i = 0; i < 5; i++)
            accepted += join(submitters[i]);
        weft_pool_free(pool);
        EXPECT_EQ(calls, accepted);
    }
}

TASK(branch)
{
    gauge_enter(&running);
    for (int i = 0; *(char *)arg && i < 2; i++)
        EXPECT_OK(weft_pool_submit(ctx, pool, branch, (char *)arg + 1));
    EXPECT_EQ(weft_pool_wait(NULL, pool), WEFT_EDEADLOCK);
    weft_yield();
    gauge_leave(&running);
    return 0;
}

TEST(tasks_submit_to_their_own_full_pool)
{
    pool = weft_pool_new(&(weft_pool_options){.workers = 2});
    EXPECT_OK(weft_pool_submit(NULL, pool, branch, "........."));
    EXPECT_OK(weft_pool_wait(NULL, pool));
    EXPECT_EQ(running.total, 1023);
    EXPECT_LE(running.peak, 2);
    weft_pool_free(pool);
}

TASK(submit_through_a_group)
{
    weft_group *inner = weft_group_new(ctx, 0);
    EXPECT_OK(weft_group_go(inner, submit_a_count, NULL));
    EXPECT_OK(weft_group_wait(inner));
    weft_group_free(inner);
    return 0;
}

TEST(task_of_an_inner_group_does_not_wait_either)
{
    pool = weft_pool_new(&(weft_pool_options){.workers = 1});
    EXPECT_OK(weft_pool_submit(NULL, pool, submit_through_a_group, NULL));
    EXPECT_OK(weft_pool_wait(NULL, pool));
    EXPECT_EQ(calls, 1);
    weft_pool_free(pool);
}

TASK(free_own_pool)
{
    weft_pool_free(pool);
    return 0;
}

DEATH_TEST(freeing_ones_own_pool_aborts, "freed by one of its own tasks")
{
    pool = weft_pool_new(NULL);
    EXPECT_OK(weft_pool_submit(NULL, pool, free_own_pool, NULL));
    weft_sleep(NULL, 30 * WEFT_SECOND);
}
