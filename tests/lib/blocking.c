/* Calls that block a thread, announced or not, and fibers that must stay on theirs. */
#include "support/actor.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

static int pipe_ends[2];
static gauge blocked;

TASK(read_a_byte)
{
    char byte;
    int thread = thread_id();
    gauge_enter(&blocked);
    EXPECT_EQ(read(pipe_ends[0], &byte, 1), 1);
    gauge_leave(&blocked);
    EXPECT_EQ(thread_id(), thread);
    return 0;
}

TASK(announce_and_read)
{
    int thread = thread_id();
    errno = EDOM;
    weft_blocking_begin();
    weft_blocking_begin();
    weft_blocking_end();
    EXPECT_EQ(errno, EDOM);
    EXPECT_EQ(thread_id(), thread);
    read_a_byte(NULL, NULL);
    errno = ERANGE;
    weft_blocking_end();
    EXPECT_EQ(errno, ERANGE);
    return 0;
}

static void start_readers(weft_task *task, int count)
{
    EXPECT_OK(pipe(pipe_ends));
    for (int i = 0; i < count; i++)
        EXPECT_OK(weft_go(NULL, task, NULL));
}

static void release_readers(int count)
{
    for (int i = 0; i < count; i++)
        EXPECT_EQ(write(pipe_ends[1], "x", 1), 1);
}

static void block_more_fibers_than_processors(weft_task *task)
{
    int count = weft_procs() + 4;
    start_readers(task, count);
    EVENTUALLY(gauge_now(&blocked) == count);
    EXPECT_OK(weft_run(NULL, do_nothing, NULL));
    weft_stats stats = stats_now();
    EXPECT_GE(stats.handoffs, 4);
    EXPECT_GE(stats.blocked_threads, 4);
    release_readers(count);
}

TEST(announced_call_gives_up_its_processor)
{
    block_more_fibers_than_processors(announce_and_read);
}

TEST(unannounced_read_loses_its_processor)
{
    block_more_fibers_than_processors(read_a_byte);
}

TEST(waits_work_inside_a_blocking_section)
{
    int thread = thread_id();
    weft_blocking_begin();
    EXPECT_OK(weft_run(NULL, do_nothing, NULL));
    settle();
    EXPECT_EQ(thread_id(), thread);
    weft_blocking_end();
}

static pthread_mutex_t foreign_mutex = PTHREAD_MUTEX_INITIALIZER;

TASK(take_the_foreign_mutex)
{
    gauge_enter(&blocked);
    EXPECT_OK(pthread_mutex_lock(&foreign_mutex));
    return pthread_mutex_unlock(&foreign_mutex);
}

THREAD_TEST(pthread_mutex_loses_its_processor)
{
    EXPECT_OK(pthread_mutex_lock(&foreign_mutex));
    int count = weft_procs() + 4;
    for (int i = 0; i < count; i++)
        EXPECT_OK(weft_go(NULL, take_the_foreign_mutex, NULL));
    EVENTUALLY(gauge_now(&blocked) == count);
    EXPECT_OK(pthread_mutex_unlock(&foreign_mutex));
}

/* Computes until it is due for preemption, with sleeps that any signal would cut short. */
TASK(compute_and_sleep)
{
    for (int i = 0; i < 30; i++) {
        for (weft_time until = weft_now() + 400 * WEFT_US; weft_now() < until;)
            continue;
        EXPECT_OK(usleep(i % 10 ? 50 : 3000));
    }
    return 0;
}

THREAD_TEST(sleeps_are_never_interrupted)
{
    run_crowd(weft_procs() + 6, compute_and_sleep, NULL);
}

SINGLE_TEST(extra_threads_are_capped_and_retire)
{
    EXPECT_OK(weft_configure(&(weft_config){.procs = 2, .max_threads = 6}));
    start_readers(read_a_byte, 20);
    EVENTUALLY(gauge_now(&blocked) == 8);
    EXPECT_OK(usleep(50000));
    EXPECT_EQ(stats_now().threads, 8);
    release_readers(20);
    EVENTUALLY(weft_fiber_count() == 0);
    EXPECT_EQ(blocked.peak, 8);
    EVENTUALLY(stats_now().threads <= 2);

    start_readers(announce_and_read, 8);
    EVENTUALLY(gauge_now(&blocked) == 8);
    release_readers(8);
}

static _Thread_local const void *thread_user;

/* Not inlined, so that the variable's address is looked up anew. */
__attribute__((noinline)) static const void *replace_thread_user(const void *user)
{
    const void *earlier = thread_user;
    thread_user = user;
    return earlier;
}

TASK(keep_the_thread)
{
    weft_pin();
    weft_pin();
    weft_unpin();
    int thread = thread_id();
    replace_thread_user(&thread);
    for (int i = 0; i < 10; i++) {
        weft_yield();
        EXPECT_OK(weft_sleep(NULL, 100 * WEFT_US));
        EXPECT_OK(weft_run(NULL, do_nothing, NULL));
        EXPECT_EQ(thread_id(), thread);
        EXPECT(replace_thread_user(&thread) == &thread);
    }
    if (arg)
        weft_unpin();
    return 0;
}

THREAD_TEST(pinned_fiber_has_its_thread_to_itself)
{
    run_crowd(10, keep_the_thread, "unpin");
    run_crowd(10, keep_the_thread, NULL);
    EVENTUALLY(stats_now().blocked_threads == 0);
}

TASK(end_without_a_beginning)
{
    weft_blocking_end();
    return 0;
}

DEATH_TEST(unmatched_end_aborts, "weft_blocking_end")
{
    weft_run(NULL, end_without_a_beginning, NULL);
}

static atomic_int calls_without_processor;

TASK(make_short_calls)
{
    for (int i = 0; i < 20; i++) {
        weft_stats stats = stats_now();
        /* With one processor, it can only be idle if this turn has given it up. */
        calls_without_processor += stats.idle_procs == 1;
        usleep(3000);
        weft_yield();
    }
    return 0;
}

TASK(keep_yielding_briefly)
{
    for (int i = 0; i < 20000; i++)
        weft_yield();
    return 0;
}

SINGLE_TEST(unannounced_calls_are_expected_while_they_last)
{
    EXPECT_OK(weft_configure(&(weft_config){.procs = 1}));
    for (int i = 0; i < 3; i++)
        EXPECT_OK(weft_go(NULL, make_short_calls, NULL));
    EVENTUALLY(weft_fiber_count() == 0);
    EXPECT_GT(calls_without_processor, 10);

    uint64_t before = stats_now().handoffs;
    EXPECT_OK(weft_run(NULL, keep_yielding_briefly, NULL));
    EXPECT_LT(stats_now().handoffs - before, 2000);
}
