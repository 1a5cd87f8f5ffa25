#include "support/actor.h"

#include <stdatomic.h>

static weft_pool *pool;
static weft_waitgroup gate;

static weft_future *submit(weft_task *task, void *arg)
{
    weft_future *future;
    EXPECT_OK(weft_pool_submit_future(NULL, pool, task, arg, &future));
    return future;
}

static int take_result(weft_future *future)
{
    int result = weft_future_wait(NULL, future);
    EXPECT(weft_future_done(future));
    weft_future_free(future);
    return result;
}

TASK(wait_for_future)
{
    return weft_future_wait(ctx, arg);
}

TEST(gives_the_result_even_after_the_pool_is_gone)
{
    pool = weft_pool_new(NULL);
    weft_future *number = submit(return_int, &(int){12});
    weft_future *panic = submit(panic_now, NULL);
    weft_pool_free(pool);
    EXPECT_EQ(weft_future_wait(NULL, number), 12);
    EXPECT_EQ(take_result(number), 12);
    EXPECT_EQ(take_result(panic), WEFT_EPANIC);
    weft_future_free(NULL);
}

TEST(any_number_may_wait_or_give_up)
{
    close_gate(&gate);
    pool = weft_pool_new(&(weft_pool_options){.workers = 1, .queue = 1});
    weft_future_free(submit(wait_at_gate, &gate));
    weft_future *future = submit(return_int, &(int){4});
    actor *waiters[4];
    for (int i = 0; i < 4; i++)
        waiters[i] = on_either(i, NULL, wait_for_future, future);
    weft_ctx *ctx = brief_ctx();
    EXPECT_EQ(weft_future_wait(ctx, future), WEFT_EDEADLINE);
    EXPECT(!weft_future_done(future));
    weft_waitgroup_done(&gate);
    for (int i = 0; i < 4; i++)
        EXPECT_EQ(join(waiters[i]), 4);
    EXPECT_EQ(weft_future_wait(ctx, future), WEFT_EDEADLINE);
    weft_ctx_free(ctx);
    weft_future_free(future);
    weft_pool_free(pool);
}

TEST(refusal_gives_no_future)
{
    pool = weft_pool_new(NULL);
    weft_pool_close(pool);
    weft_future *future = (weft_future *)&gate;
    EXPECT_EQ(weft_pool_submit_future(NULL, pool, do_nothing, NULL, &future), WEFT_ECLOSED);
    EXPECT(!future);
    weft_pool_free(pool);
}

TEST(task_runs_though_its_future_is_given_up)
{
    atomic_int calls = 0;
    pool = weft_pool_new(&(weft_pool_options){.workers = 2, .queue = 8});
    for (int i = 0; i < 300; i++)
        weft_future_free(submit(count_call, &calls));
    weft_pool_free(pool);
    EXPECT_EQ(calls, 300);
}

TASK(fibonacci)
{
    int n = *(int *)arg;
    if (n < 2)
        return n;
    int smaller[] = {n - 1, n - 2};
    weft_future *first = submit(fibonacci, &smaller[0]);
    weft_future *second = submit(fibonacci, &smaller[1]);
    int sum = take_result(first);
    return sum + take_result(second);
}

TEST(recursion_runs_inline_on_a_full_pool)
{
    for (size_t workers = 1; workers <= 3; workers += 2) {
        pool = weft_pool_new(&(weft_pool_options){.workers = workers});
        EXPECT_EQ(take_result(submit(fibonacci, &(int){12})), 144);
        EXPECT_OK(weft_pool_wait(NULL, pool));
        weft_pool_counters counters;
        weft_pool_get_counters(pool, &counters);
        EXPECT(counters.accepted == 465 && counters.completed == 465);
        weft_pool_free(pool);
    }
}

static void set_flag(void *flag)
{
    *(bool *)flag = true;
}

TASK(survive_an_inline_panic)
{
    static const weft_local local;
    EXPECT_OK(weft_defer(set_flag, arg));
    EXPECT_OK(weft_local_set(&local, arg));
    EXPECT_EQ(take_result(submit(panic_now, NULL)), WEFT_EPANIC);
    EXPECT(!*(bool *)arg && weft_local_get(&local) == arg);
    return 1;
}

TEST(inline_panic_ends_only_the_inner_task)
{
    bool cleaned_up = false;
    pool = weft_pool_new(&(weft_pool_options){.workers = 1});
    EXPECT_EQ(take_result(submit(survive_an_inline_panic, &cleaned_up)), 1);
    EXPECT(cleaned_up);
    weft_pool_free(pool);
}

TASK(wait_for_own_future)
{
    EXPECT_OK(weft_waitgroup_wait(NULL, &gate));
    return weft_future_wait(NULL, *(weft_future **)arg);
}

TEST(waiting_for_ones_own_future_is_refused)
{
    close_gate(&gate);
    pool = weft_pool_new(NULL);
    weft_future *future = submit(wait_for_own_future, &future);
    weft_waitgroup_done(&gate);
    EXPECT_EQ(take_result(future), WEFT_EDEADLOCK);
    weft_pool_free(pool);
}

TASK(free_under_a_waiter)
{
    close_gate(&gate);
    pool = weft_pool_new(NULL);
    weft_future *future = submit(wait_at_gate, &gate);
    EXPECT_OK(weft_go(NULL, wait_for_future, future));
    settle();
    weft_future_free(future);
    return 0;
}

DEATH_TEST(free_with_a_waiter_aborts, "freed while a call was waiting")
{
    run_alone(free_under_a_waiter);
}
