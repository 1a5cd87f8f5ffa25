#include "support/actor.h"
#include <unistd.h>

#define HOURLY (1.0 / 3600)

TEST(a_full_bucket_gives_its_burst_and_no_more)
{
    EXPECT(!weft_limiter_new(0, 1));
    weft_limiter *limiter = weft_limiter_new(HOURLY, 3);
    EXPECT_EQ(weft_limiter_acquire(NULL, limiter, 4), -EINVAL);
    weft_ctx *cancelled = cancelled_ctx();
    EXPECT_EQ(weft_limiter_acquire(cancelled, limiter, 1), WEFT_ECANCELED);
    EXPECT_OK(weft_limiter_acquire(NULL, limiter, 2));
    weft_ctx *brief = brief_ctx();
    EXPECT_EQ(weft_limiter_acquire(brief, limiter, 2), WEFT_EDEADLINE);
    EXPECT_OK(weft_limiter_try_acquire(limiter, 1));
    EXPECT_EQ(weft_limiter_try_acquire(limiter, 1), WEFT_EAGAIN);
    weft_ctx_free(brief);
    weft_ctx_free(cancelled);
    weft_limiter_free(limiter);
}

TASK(take_five)
{
    return weft_limiter_acquire(ctx, arg, 5);
}

TEST(a_crowd_is_held_to_the_rate)
{
    weft_time start = weft_now();
    weft_limiter *limiter = weft_limiter_new(2000, 5);
    run_crowd(21, take_five, limiter);
    EXPECT_GE(weft_now() - start, 50 * WEFT_MS);
    weft_limiter_free(limiter);
}

TEST(a_large_request_is_not_overtaken)
{
    weft_limiter *limiter = weft_limiter_new(HOURLY, 5);
    EXPECT_OK(weft_limiter_try_acquire(limiter, 1));
    weft_ctx *ctx = weft_ctx_new(NULL);
    actor *large = on_fiber(ctx, take_five, limiter);
    EVENTUALLY(weft_limiter_try_acquire(limiter, 0) == WEFT_EAGAIN);
    EXPECT_EQ(weft_limiter_try_acquire(limiter, 1), WEFT_EAGAIN);
    weft_ctx_cancel(ctx, 0);
    EXPECT_EQ(join(large), WEFT_ECANCELED);
    EXPECT_OK(weft_limiter_try_acquire(limiter, 4));
    weft_ctx_free(ctx);
    weft_limiter_free(limiter);
}

TASK(take_four)
{
    return weft_limiter_acquire(ctx, arg, 4);
}

TEST(cancelling_the_first_waiter_serves_the_next)
{
    weft_limiter *limiter = weft_limiter_new(HOURLY, 5);
    EXPECT_OK(weft_limiter_try_acquire(limiter, 1));
    weft_ctx *ctx = weft_ctx_new(NULL);
    actor *first = on_fiber(ctx, take_five, limiter);
    EVENTUALLY(weft_limiter_try_acquire(limiter, 0) == WEFT_EAGAIN);
    actor *second = on_thread(NULL, take_four, limiter);
    settle();
    EXPECT(!has_ended(second));
    weft_ctx_cancel(ctx, 0);
    EXPECT_EQ(join(first), WEFT_ECANCELED);
    EXPECT_OK(join(second));
    weft_ctx_free(ctx);
    weft_limiter_free(limiter);
}

TASK(follow_a_waiter_at_once)
{
    weft_limiter *limiter = weft_limiter_new(HOURLY, 5);
    EXPECT_OK(weft_limiter_try_acquire(limiter, 1));
    actor *first = on_fiber(NULL, take_five, limiter);
    while (weft_limiter_try_acquire(limiter, 0) == 0)
        weft_yield();
    weft_ctx *brief = brief_ctx();
    EXPECT_EQ(take_four(brief, limiter), WEFT_EDEADLINE);
    EXPECT_OK(join(first));
    weft_ctx_free(brief);
    weft_limiter_free(limiter);
    return 0;
}

SINGLE_TEST(a_call_has_its_place_as_soon_as_it_is_seen_to_wait)
{
    EXPECT_OK(weft_sim(follow_a_waiter_at_once, NULL, &(weft_sim_options){.seed = 1, .runs = 200}));
}

DEATH_TEST(freeing_with_a_waiter_aborts, "limiter was freed")
{
    weft_limiter *limiter = weft_limiter_new(HOURLY, 5);
    EXPECT_OK(weft_limiter_try_acquire(limiter, 1));
    weft_go(NULL, take_five, limiter);
    EVENTUALLY(weft_limiter_try_acquire(limiter, 0) == WEFT_EAGAIN);
    weft_limiter_free(limiter);
}

TASK(take_five_twice)
{
    EXPECT_OK(take_five(ctx, arg));
    return take_five(ctx, arg);
}

DEATH_TEST(freeing_with_a_discarded_waiter_aborts_too, "limiter was freed")
{
    weft_limiter *limiter = weft_limiter_new(1e-12, 5);
    EXPECT_EQ(weft_sim(take_five_twice, limiter, NULL), WEFT_EDEADLOCK);
    weft_limiter_free(limiter);
}

TASK(try_often_on_one_thread)
{
    pid_t thread = gettid();
    for (int i = 0; i < 3000; i++)
        EXPECT_EQ(weft_limiter_try_acquire(arg, 1), WEFT_EAGAIN);
    EXPECT_EQ(gettid(), thread);
    return 0;
}

TEST(a_contended_try_keeps_the_thread)
{
    weft_limiter *limiter = weft_limiter_new(HOURLY, 1);
    EXPECT_OK(weft_limiter_try_acquire(limiter, 1));
    run_crowd(8, try_often_on_one_thread, limiter);
    weft_limiter_free(limiter);
}
