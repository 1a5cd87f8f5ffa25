/* More blocked and spinning fibers than is good, under the default configuration, a user's limit or the system's. */
#include "inspect/output.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>

static atomic_bool out_of_threads, out_of_timers, stop;
static atomic_int started;
static int pipe_ends[2];

__typeof__(pthread_create) __real_pthread_create, __wrap_pthread_create;
__typeof__(timer_create) __real_timer_create, __wrap_timer_create;

int __wrap_pthread_create(pthread_t *id, const pthread_attr_t *how, void *(*run)(void *), void *arg)
{
    return out_of_threads ? EAGAIN : __real_pthread_create(id, how, run, arg);
}

int __wrap_timer_create(clockid_t clock, struct sigevent *event, timer_t *id)
{
    return out_of_timers ? (errno = EAGAIN, -1) : __real_timer_create(clock, event, id);
}

TASK(read_to_the_end)
{
    char byte;
    started++;
    EXPECT_EQ(read(pipe_ends[0], &byte, 1), 0);
    return 0;
}

TASK(spin_until_stopped)
{
    started++;
    while (!stop)
        continue;
    return 0;
}

TASK(release_the_others)
{
    stop = true;
    return close(pipe_ends[1]);
}

/* A group starts its tasks in order, so the last one comes only after all the others have a thread. */
static weft_group *start_crowd(weft_task *task, int count)
{
    EXPECT_OK(pipe(pipe_ends));
    weft_group *group = weft_group_new(NULL, 0);
    for (int i = 0; i < count; i++)
        EXPECT_OK(weft_group_go(group, task, NULL));
    return group;
}

static void finish(weft_group *group)
{
    EXPECT_OK(weft_group_wait(group));
    weft_group_free(group);
}

static void get_past_a_crowd(weft_task *task, int count)
{
    if (scaled(count) != count)
        skip_test("too many threads for this build");
    weft_group *group = start_crowd(task, count);
    /* A loaded machine takes long over them all, so only a standstill fails. */
    for (int seen; (seen = started) < count;)
        EVENTUALLY(started > seen);
    EXPECT_EQ(stats_now().limit_hits, 0);
    EXPECT_OK(weft_group_go(group, release_the_others, NULL));
    finish(group);
}

SINGLE_TEST(thousands_of_blocked_fibers_stop_nothing)
{
    get_past_a_crowd(read_to_the_end, 2500);
}

SINGLE_TEST(hundreds_of_spinning_fibers_stop_nothing)
{
    get_past_a_crowd(spin_until_stopped, 270);
}

/* Expects the report, the statistics and the dump to show the limit, and then that it no longer applies. */
static void expect_limit(weft_group *group, weft_limit limit, const char *cause, const char *activity,
                         const char *label)
{
    EVENTUALLY(occurrences(errors(), cause) && occurrences(errors(), "  task "));
    EVENTUALLY(stats_now().limit == limit);
    EXPECT_GE(stats_now().limit_hits, 1);
    EXPECT_CONTAINS(dump_with(cause), activity);
    for (bool shown = false; !shown;) {
        char *metrics = weft_metrics_text();
        shown = occurrences(metrics, label);
        free(metrics);
    }

    release_the_others(NULL, NULL);
    finish(group);
    EXPECT_EQ(occurrences(release_errors(), cause), 1);
    EVENTUALLY(stats_now().limit == WEFT_LIMIT_NONE);
    EXPECT_LACKS(dump(), cause);
}

SINGLE_TEST(max_threads_is_reported)
{
    EXPECT_OK(weft_configure(&(weft_config){.max_threads = 3}));
    catch_errors();
    expect_limit(start_crowd(read_to_the_end, 20), WEFT_LIMIT_MAX_THREADS, "max_threads = 3 is reached",
                 "read_to_the_end", "{limit=\"max_threads\"} 1");
}

SINGLE_TEST(max_preempted_is_reported)
{
    EXPECT_OK(weft_configure(&(weft_config){.max_preempted = 3}));
    catch_errors();
    expect_limit(start_crowd(spin_until_stopped, 20), WEFT_LIMIT_MAX_PREEMPTED, "max_preempted = 3 is reached",
                 "spin_until_stopped", "{limit=\"max_preempted\"} 1");
}

SINGLE_TEST(refused_thread_is_reported)
{
    catch_errors();
    weft_group *group = start_crowd(read_to_the_end, 1);
    EVENTUALLY(started == 1);
    out_of_threads = true;
    for (int i = 0; i < 20; i++)
        EXPECT_OK(weft_group_go(group, read_to_the_end, NULL));
    EVENTUALLY(stats_now().thread_refusals > 0);
    expect_limit(group, WEFT_LIMIT_SYSTEM, "the system refuses", "read_to_the_end", "{limit=\"system\"} 1");
}

SINGLE_TEST(spinning_fibers_without_preemption_timers_stop_nothing)
{
    out_of_timers = true;
    catch_errors();
    weft_group *group = start_crowd(spin_until_stopped, 4);
    EVENTUALLY(started == 4);
    EXPECT_OK(weft_group_go(group, release_the_others, NULL));
    finish(group);
    EXPECT_EQ(occurrences(release_errors(), "ulimit -i"), 1);
}
