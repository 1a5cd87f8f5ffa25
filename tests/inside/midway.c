/* Races too narrow to meet by chance. Each case stops a call midway, by holding a lock that it needs next. */
#include "inspect/output.h"
#include "sched/sched.h"
#include "sync/chan.h"
#include "sync/mutex.h"

TASK(select_among_two)
{
    return weft_select(NULL, arg, 2);
}

TASK(try_one_case)
{
    int result = weft_try_select(arg, 1);
    return result == WEFT_EAGAIN ? weft_select(NULL, arg, 1) : result;
}

/* If each try made a select start again, polling could keep a long one from ever getting through its cases. */
SINGLE_TEST(try_leaves_a_preparing_select_alone)
{
    weft_chan *first = weft_chan_new(0, 0);
    weft_chan *second = weft_chan_new(0, 0);
    weft_case cases[] = {weft_case_recv(first, NULL), weft_case_recv(second, NULL)};
    weft__spin_lock(&second->lock);
    actor *selector = on_thread(NULL, select_among_two, cases);
    EVENTUALLY(first->receivers.length == 1);

    EXPECT_EQ(weft_chan_try_send(first, NULL), WEFT_EAGAIN);
    weft_case offer = weft_case_send(first, NULL);
    actor *trier = on_thread(NULL, try_one_case, &offer);
    settle();
    EXPECT_EQ(first->receivers.length, 1);

    weft__spin_unlock(&second->lock);
    EXPECT_EQ(join(trier), 0);
    EXPECT_EQ(join(selector), 0);
    weft_chan_free(first);
    weft_chan_free(second);
}

TASK(pass_through_the_lock)
{
    weft__spin_lock(arg);
    weft__spin_unlock(arg);
    return 0;
}

/* The sleepers' time-out would hide a missing wake-up, but only a wake-up takes the lock out of the count. */
SINGLE_TEST(unlock_wakes_those_who_sleep_on_a_spin_lock)
{
    static weft__spinlock lock;
    weft__spin_lock(&lock);
    actor *waiters[] = {on_thread(NULL, pass_through_the_lock, &lock), on_thread(NULL, pass_through_the_lock, &lock)};
    EVENTUALLY(weft__awaited_locks.count == 1);
    weft__spin_unlock(&lock);
    EXPECT_OK(join(waiters[0]));
    EXPECT_OK(join(waiters[1]));
    EVENTUALLY(weft__awaited_locks.count == 0);
}

static weft_mutex mutex;

TASK(pass_through_the_mutex)
{
    weft_mutex_lock(&mutex);
    weft_mutex_unlock(&mutex);
    return 0;
}

TASK(wait_for_signal)
{
    static weft_cond never;
    int err = weft_cond_wait(ctx, &never, &mutex);
    weft_mutex_unlock(&mutex);
    return err;
}

/* The wait stops in its unlock, where it wakes the fiber that is next in line. */
SINGLE_TEST(cond_wait_holds_its_context_before_the_mutex_is_free)
{
    weft_ctx *ctx = weft_ctx_new(NULL);
    weft_mutex_lock(&mutex);
    actor *next_in_line = on_fiber(NULL, pass_through_the_mutex, NULL);
    EVENTUALLY(((weft__mutex *)&mutex)->waiters.length == 1);
    weft__spin_lock(&weft__sched.global.lock);
    actor *waiter = on_thread(ctx, wait_for_signal, NULL);
    EVENTUALLY(weft_mutex_try_lock(&mutex) == 0);

    EXPECT_NE(ctx->first.holds, 0);
    weft_ctx_free(ctx);

    weft__spin_unlock(&weft__sched.global.lock);
    weft_mutex_unlock(&mutex);
    EXPECT_EQ(join(waiter), WEFT_ECANCELED);
    EXPECT_OK(join(next_in_line));
}

static atomic_int spinners, refused_stops;
static atomic_bool spinners_may_end;

TASK(spin)
{
    spinners++;
    while (!spinners_may_end)
        continue;
    return 0;
}

TASK(stop_trace)
{
    refused_stops += weft_trace_stop(*(int *)arg) == -EINVAL;
    return 0;
}

/* The stop halts at the first processor, while the turn on the second ends. */
SINGLE_TEST(trace_keeps_a_turn_that_ends_while_it_stops)
{
    EXPECT_OK(weft_configure(&(weft_config){.procs = 2, .no_preemption = true}));
    EXPECT_OK(weft_trace_start());
    start_named("spinner", spin, NULL);
    start_named("spinner", spin, NULL);
    EVENTUALLY(spinners == 2);
    weft__spin_lock(&weft__procs[0].queue.lock);
    int fd = new_file();
    actor *stoppers[] = {on_thread(NULL, stop_trace, &fd), on_thread(NULL, stop_trace, &fd)};
    EVENTUALLY(refused_stops == 1);
    settle();
    spinners_may_end = true;
    EVENTUALLY(weft_fiber_count() == 0);
    settle();

    weft__spin_unlock(&weft__procs[0].queue.lock);
    EXPECT_OK(join(stoppers[0]));
    EXPECT_OK(join(stoppers[1]));
    EXPECT_GE(occurrences(contents(fd), "spinner"), 2);
    close(fd);
}

TASK(receive_until_cancelled)
{
    weft_time tick;
    while (weft_chan_recv(ctx, arg, &tick) == 0)
        continue;
    return 0;
}

TASK(stop_timer)
{
    return weft_timer_stop(arg);
}

static bool lock_with_a_receiver(weft_chan *chan)
{
    weft__spin_lock(&chan->lock);
    if (chan->receivers.length == 1)
        return true;
    weft__spin_unlock(&chan->lock);
    return false;
}

/* The tick goes straight to the receiver, so the stop finds neither a pending timer nor a tick to take back. */
SINGLE_TEST(ticker_counts_as_running_while_it_fires)
{
    weft_timer *ticker = weft_ticker_new(WEFT_MS);
    weft_chan *ticks = weft_timer_chan(ticker);
    weft_ctx *ctx = weft_ctx_new(NULL);
    actor *receiver = on_thread(ctx, receive_until_cancelled, ticks);
    EVENTUALLY(lock_with_a_receiver(ticks));
    EVENTUALLY(weft__all_timers_next() == WEFT_FOREVER);
    actor *stopper = on_thread(NULL, stop_timer, ticker);
    settle();

    weft__spin_unlock(&ticks->lock);
    EXPECT(join(stopper));
    EXPECT(!weft_timer_stop(ticker));
    weft_ctx_cancel(ctx, 0);
    EXPECT_OK(join(receiver));
    weft_ctx_free(ctx);
    weft_timer_free(ticker);
}

TASK(spin_and_wait)
{
    spin(ctx, NULL);
    return wait_at_gate(ctx, arg);
}

/* The fiber stops between noting the time of its wait and leaving its thread. */
SINGLE_TEST(fiber_that_parks_late_is_reported_as_stuck)
{
    EXPECT_OK(weft_configure(&(weft_config){.procs = 1, .no_preemption = true}));
    EXPECT_OK(setenv("WEFT_DEBUG", "stuck=10ms", 1));
    catch_errors();
    weft_waitgroup gate;
    close_gate(&gate);
    start_named("latecomer", spin_and_wait, &gate);
    EVENTUALLY(spinners == 1);
    weft__spin_lock(&weft__procs[0].queue.lock);
    spinners_may_end = true;
    EXPECT_OK(weft_sleep(NULL, 50 * WEFT_MS));

    weft__spin_unlock(&weft__procs[0].queue.lock);
    EVENTUALLY(occurrences(errors(), "latecomer"));
    release_errors();
    weft_waitgroup_done(&gate);
    EVENTUALLY(weft_fiber_count() == 0);
}
