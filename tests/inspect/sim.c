/* The simulator. */
#include "output.h"
#include "waits.h"
#include <stdio.h>

#define HOUR (3600 * WEFT_SECOND)

static int simulate(weft_task *task, void *arg, uint64_t seed, int runs)
{
    return weft_sim(task, arg, &(weft_sim_options){.seed = seed, .runs = (size_t)runs});
}

TASK(live_a_day)
{
    weft_time start = weft_now();
    weft_timer *ticker = weft_ticker_new(HOUR);
    for (int hour = 1; hour <= 24; hour++) {
        weft_ctx *brief = weft_ctx_with_timeout(NULL, 7);
        EXPECT_EQ(weft_run(brief, wait_for_cancel, NULL), WEFT_EDEADLINE);
        weft_ctx_free(brief);
        EXPECT_OK(weft_sleep(NULL, 1));
        EXPECT_EQ(weft_now() - start, (hour - 1) * HOUR + 8);
        weft_time tick;
        EXPECT_OK(weft_chan_recv(NULL, weft_timer_chan(ticker), &tick));
        EXPECT_EQ(tick - start, hour * HOUR);
    }
    weft_timer_free(ticker);
    return count_call(ctx, arg);
}

TEST(the_clock_jumps_exactly_to_each_deadline)
{
    _Atomic int days = 0;
    EXPECT_OK(simulate(live_a_day, &days, 0, 10));
    EXPECT_OK(weft_sim(live_a_day, &days, NULL));
    EXPECT_EQ(days, 11);
}

static weft_mutex account;

TASK(withdraw_carelessly)
{
    int *balance = arg;
    weft_mutex_lock(&account);
    bool enough = *balance >= 100;
    weft_mutex_unlock(&account);
    weft_mutex_lock(&account);
    *balance -= enough ? 100 : 0;
    weft_mutex_unlock(&account);
    return 0;
}

TASK(overdraw)
{
    int balance = 100;
    actor *other = on_fiber(NULL, withdraw_carelessly, &balance);
    withdraw_carelessly(NULL, &balance);
    join(other);
    ++*(int *)arg;
    return balance < 0 ? 7 : 0;
}

SINGLE_TEST(check_then_act_is_found_and_its_seed_replays_it)
{
    for (int first = 0; first < 5000; first += 1000) {
        int runs = 0, replays = 0;
        catch_errors();
        int result = simulate(overdraw, &runs, (uint64_t)first, 200);
        int replayed = simulate(overdraw, &replays, (uint64_t)(first + runs - 1), 1);
        char line[64];
        snprintf(line, sizeof line, "the simulation failed with seed %d:", first + runs - 1);
        EXPECT_EQ(occurrences(release_errors(), line), 2);
        EXPECT_EQ(result, 7);
        EXPECT_EQ(replayed, 7);
    }
}

/* A hash of everything that a run saw, in its order. */
static _Atomic uint64_t history;

static void witness(uint64_t event)
{
    history = (history ^ event ^ (uint64_t)weft_now()) * UINT64_C(0x100000001b3) + 1;
}

TASK(chatter)
{
    weft_ctx *brief = weft_ctx_with_timeout(ctx, WEFT_MS);
    for (int i = 0; i < 3; i++) {
        witness((uint64_t)weft_select(brief, (weft_case[]){weft_case_send(arg, NULL), weft_case_recv(arg, NULL)}, 2));
        weft_mutex_lock(&account);
        witness(weft_fiber_count());
        weft_mutex_unlock(&account);
    }
    weft_ctx_free(brief);
    return 0;
}

static int fail_twice(weft_ctx *ctx, weft_item *item, void *user)
{
    (void)ctx;
    (void)user;
    witness((uint64_t)item->key[0]);
    return item->attempts < 3 ? weft_item_retry(item, 1) : 0;
}

TASK(use_everything)
{
    history = 0;
    weft_chan *chan = weft_chan_new(0, 1);
    weft_pool *pool = weft_pool_new(NULL);
    weft_group *group = weft_group_new(NULL, 3);
    weft_queue *queue = weft_queue_new(NULL, &(weft_queue_options){.handle = fail_twice});
    for (int i = 0; i < 5; i++) {
        EXPECT_OK(weft_group_go(group, chatter, chan));
        EXPECT_OK(weft_pool_submit(weft_group_ctx(group), pool, chatter, chan));
        EXPECT_OK(weft_queue_add(NULL, queue, (char[]){(char)('a' + i), 0}, NULL));
    }
    witness((uint64_t)occurrences(dump(), "\n"));
    weft_group_free(group);
    weft_pool_free(pool);
    EXPECT_OK(weft_queue_wait(NULL, queue));
    weft_queue_free(queue);
    weft_chan_free(chan);
    uint64_t **next = arg;
    *(*next)++ = history;
    return 0;
}

SINGLE_TEST(run_k_of_a_batch_equals_a_single_run_whatever_else_goes_on)
{
    uint64_t batch[40], single[COUNT_OF(batch)], *next = batch;
    int runs = 4 + scaled(COUNT_OF(batch) - 4);
    EXPECT_OK(simulate(use_everything, &next, 100, runs));

    weft_waitgroup gate;
    close_gate(&gate);
    for (int i = 0; i < 200; i++)
        EXPECT_OK(weft_go(NULL, wait_at_gate, &gate));
    for (int k = runs - 1; k >= 0; k--) {
        next = &single[k];
        EXPECT_OK(simulate(use_everything, &next, 100 + (uint64_t)k, 1));
        EXPECT_EQ(single[k], batch[k]);
        EXPECT(k == 0 || batch[k] != batch[k - 1]);
    }
    weft_waitgroup_done(&gate);
    EXPECT_EQ(weft_check_leaks(STDERR_FILENO, WEFT_FOREVER), 0);
}

TASK(leave_waits)
{
    start_waits();
    return 0;
}

static void abandon_waits(void)
{
    EXPECT_EQ(simulate(leave_waits, NULL, 5, 3), WEFT_EDEADLOCK);
    EXPECT_OK(simulate(do_nothing, NULL, 0, 1));
    EXPECT_EQ(stats_now().stacks, 0);
    _exit(42); /* what the discarded tasks owned is lost, as a leak checker would say */
}

SINGLE_TEST(every_way_of_waiting_is_reported_and_discarded)
{
    struct ending ending = run_in_child(abandon_waits);
    if (ending.status != 42 || missing_wait(ending.errors))
        FAIL("got signal %d, status %d: %s", ending.signal, ending.status, ending.errors);
    EXPECT_CONTAINS(ending.errors, "the simulation failed with seed 5:");
}

TASK(receive)
{
    return weft_chan_recv(NULL, arg, NULL);
}

TASK(leak_a_receiver)
{
    EXPECT_OK(weft_go(NULL, receive, arg));
    return 0;
}

TASK(meet_a_receiver)
{
    leak_a_receiver(ctx, arg);
    return weft_chan_send(NULL, arg, NULL);
}

TEST(after_a_deadlock_or_a_leak_the_process_and_its_objects_go_on)
{
    weft_chan *chan = weft_chan_new(0, 0);
    catch_errors();
    int deadlock = simulate(receive, chan, 0, 1);
    int leak = simulate(leak_a_receiver, chan, 0, 1);
    const char *text = release_errors();
    EXPECT_EQ(deadlock, WEFT_EDEADLOCK);
    EXPECT_EQ(leak, WEFT_EDEADLOCK);
    EXPECT_EQ(occurrences(text, "deadlock: 1 fiber waits to receive from the channel made in "), 2);
    EXPECT_CONTAINS(text, "task receive(), started in leak_a_receiver()");
    EXPECT_OK(simulate(meet_a_receiver, chan, 0, 10));
    EXPECT_OK(weft_run(NULL, meet_a_receiver, chan));
    weft_chan_free(chan);
}

TASK(start_ticker)
{
    *(weft_timer **)arg = weft_ticker_new(WEFT_MS);
    return weft_sleep(NULL, 24 * HOUR);
}

TEST(a_ticker_that_nobody_reads_keeps_no_run_alive)
{
    weft_timer *ticker = NULL;
    EXPECT_OK(simulate(start_ticker, &ticker, 0, 1));
    weft_timer_free(ticker);
}

TASK(try_the_outside_world)
{
    EXPECT_EQ(weft_fd_wait(NULL, STDERR_FILENO, WEFT_WRITABLE), -ENOTSUP);
    return weft_procs() == 3 ? 0 : 1;
}

TEST(descriptors_are_refused_and_the_processor_count_is_the_options)
{
    EXPECT_OK(weft_sim(try_the_outside_world, NULL, &(weft_sim_options){.procs = 3}));
    EXPECT_EQ(weft_sim(do_nothing, NULL, &(weft_sim_options){.procs = -1}), -EINVAL);
}

TASK(simulate_days)
{
    for (int i = 0; i < scaled(50); i++)
        EXPECT_OK(simulate(live_a_day, arg, (uint64_t)i, 1));
    return 0;
}

SINGLE_TEST(many_calls_at_once_leave_nothing_behind)
{
    _Atomic int days = 0;
    run_crowd(4, simulate_days, &days);
    EXPECT_EQ(days, 4 * scaled(50));
    EXPECT_OK(weft_shutdown(NULL));
    EXPECT_EQ(stats_now().stacks, 0);
}

TEST(a_panic_is_the_result)
{
    catch_errors();
    int result = simulate(panic_now, NULL, 9, 5);
    expect_in_order(release_errors(), "on purpose 42", "failed with seed 9:", NULL);
    EXPECT_EQ(result, WEFT_EPANIC);
}

TASK(abort_in_third_run)
{
    if (++*(int *)arg == 3)
        abort();
    return 0;
}

DEATH_TEST(a_failed_assertion_names_its_seed, "the simulation failed with seed 12\n")
{
    simulate(abort_in_third_run, &(int){0}, 10, 5);
}
