#include "support/actor.h"

#include <stdatomic.h>

static weft_time next_firing(weft_timer *timer)
{
    weft_time fired = 0;
    EXPECT_OK(weft_chan_recv(NULL, weft_timer_chan(timer), &fired));
    EXPECT_LE(fired, weft_now());
    return fired;
}

static void expect_silence(weft_timer *timer)
{
    settle();
    EXPECT_EQ(weft_chan_try_recv(weft_timer_chan(timer), NULL), WEFT_EAGAIN);
}

TASK(sleep_a_random_while)
{
    uint64_t seed = (uint64_t)++ * (atomic_int *)arg;
    for (int i = 0; i < 4; i++) {
        weft_duration duration = random_below(&seed, 4 * WEFT_MS);
        weft_time start = weft_now();
        EXPECT_OK(weft_sleep(NULL, duration));
        EXPECT_GE(weft_now() - start, duration);
    }
    return 0;
}

THREAD_TEST(sleep_is_never_short)
{
    atomic_int seeds = 0;
    run_crowd(scaled(500), sleep_a_random_while, &seeds);
}

TASK(sleep_for_ever)
{
    return weft_sleep(ctx, WEFT_FOREVER);
}

TEST(sleep_ends_with_its_context)
{
    EXPECT_OK(weft_sleep(NULL, 0));
    EXPECT_OK(weft_sleep(NULL, INT64_MIN));
    weft_ctx *ctx = brief_ctx();
    EXPECT_EQ(weft_sleep(ctx, WEFT_FOREVER - 1), WEFT_EDEADLINE);
    EXPECT_EQ(weft_sleep(ctx, 0), WEFT_EDEADLINE);
    weft_ctx_free(ctx);

    ctx = weft_ctx_new(NULL);
    actor *sleepers[] = {on_fiber(ctx, sleep_for_ever, NULL), on_thread(ctx, sleep_for_ever, NULL)};
    settle();
    weft_ctx_cancel(ctx, 0);
    EXPECT_EQ(join(sleepers[0]), WEFT_ECANCELED);
    EXPECT_EQ(join(sleepers[1]), WEFT_ECANCELED);
    weft_ctx_free(ctx);
}

TEST(fires_once_and_not_early)
{
    weft_time start = weft_now();
    weft_timer *distant = weft_timer_new(1000 * WEFT_SECOND);
    weft_timer *timer = weft_timer_new(3 * WEFT_MS);
    weft_time fired = 0;
    weft_case cases[] = {weft_case_recv(weft_timer_chan(distant), NULL),
                         weft_case_recv(weft_timer_chan(timer), &fired)};
    EXPECT_EQ(weft_select(NULL, cases, 2), 1);
    EXPECT_GE(fired, start + 3 * WEFT_MS);
    expect_silence(timer);
    EXPECT(!weft_timer_stop(timer));
    weft_timer_free(timer);
    weft_timer_free(distant);
    weft_timer_free(NULL);
}

TEST(sleep_past_the_deadline_never_succeeds)
{
    for (int i = 0; i < 100; i++) {
        weft_ctx *ctx = weft_ctx_with_timeout(NULL, 100 * WEFT_US);
        EXPECT_EQ(weft_sleep(ctx, 101 * WEFT_US), WEFT_EDEADLINE);
        weft_ctx_free(ctx);
    }
}

TEST(earlier_timer_wakes_a_sleeping_runtime)
{
    weft_timer *distant = weft_timer_new(1000 * WEFT_SECOND);
    settle();
    EXPECT(weft_timer_reset(distant, WEFT_MS));
    next_firing(distant);
    EXPECT(!weft_timer_reset(distant, -1));
    next_firing(distant);
    weft_timer_free(distant);
}

TEST(stop_takes_back_an_unreceived_firing)
{
    weft_timer *timer = weft_timer_new(WEFT_FOREVER);
    EXPECT(!weft_timer_reset(timer, 0));
    EVENTUALLY(weft_chan_len(weft_timer_chan(timer)) == 1);
    EXPECT(weft_timer_stop(timer));
    EXPECT(!weft_timer_stop(timer));
    expect_silence(timer);
    weft_timer_free(timer);
}

TEST(no_stale_firing_after_a_reset)
{
    uint64_t seed = 1;
    weft_timer *timer = weft_timer_new(0);
    for (int i = 0; i < scaled(500); i++) {
        EXPECT(weft_timer_reset(timer, random_below(&seed, 30 * WEFT_US)));
        EXPECT_OK(weft_sleep(NULL, random_below(&seed, 30 * WEFT_US)));
        EXPECT(weft_timer_reset(timer, 1000 * WEFT_SECOND));
        EXPECT_EQ(weft_chan_try_recv(weft_timer_chan(timer), NULL), WEFT_EAGAIN);
    }
    weft_timer_free(timer);
}

TEST(free_races_with_the_firing)
{
    uint64_t seed = 2;
    for (int i = 0; i < scaled(500); i++) {
        weft_timer *timer = i % 2 ? weft_timer_new(random_below(&seed, 30 * WEFT_US)) : weft_ticker_new(10 * WEFT_US);
        EXPECT(timer);
        EXPECT_OK(weft_sleep(NULL, random_below(&seed, 30 * WEFT_US)));
        weft_timer_free(timer);
    }
}

TEST(stopping_some_of_many_leaves_the_rest)
{
    enum { COUNT = 300 };
    weft_timer *timers[COUNT];
    weft_time due[COUNT];
    uint64_t seed = 3;
    for (int i = 0; i < COUNT; i++) {
        weft_duration delay = random_below(&seed, 10 * WEFT_MS);
        due[i] = weft_now() + delay;
        timers[i] = weft_timer_new(delay);
    }
    for (int i = 0; i < COUNT; i += 3)
        EXPECT(weft_timer_stop(timers[i]));
    for (int i = 0; i < COUNT; i++)
        if (i % 3)
            EXPECT_GE(next_firing(timers[i]), due[i]);
    for (int i = 0; i < COUNT; i++) {
        EXPECT_EQ(weft_chan_len(weft_timer_chan(timers[i])), 0);
        weft_timer_free(timers[i]);
    }
}

TEST(ticker_repeats_and_drops_missed_ticks)
{
    weft_time start = weft_now();
    weft_timer *ticker = weft_ticker_new(WEFT_MS);
    for (int i = 1; i <= 5; i++)
        EXPECT_GE(next_firing(ticker), start + i * WEFT_MS);
    EXPECT_OK(weft_sleep(NULL, 10 * WEFT_MS));
    EXPECT_LE(weft_chan_len(weft_timer_chan(ticker)), 1);
    EXPECT(weft_timer_stop(ticker));
    expect_silence(ticker);

    start = weft_now();
    EXPECT(!weft_timer_reset(ticker, 3 * WEFT_MS));
    for (int i = 1; i <= 2; i++)
        EXPECT_GE(next_firing(ticker), start + 3 * WEFT_MS * i);
    weft_timer_free(ticker);
}

DEATH_TEST(ticker_without_a_period_aborts, "period")
{
    weft_ticker_new(0);
}
