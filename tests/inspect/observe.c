/* WEFT_DEBUG, and the statistics as text. */
#include "output.h"
#include <pthread.h>
#include <regex.h>
#include <signal.h>

static weft_waitgroup gate;

static void debug_with(const char *settings)
{
    EXPECT_OK(setenv("WEFT_DEBUG", settings, 1));
    catch_errors();
    close_gate(&gate);
}

static bool matches(const char *text, const char *pattern)
{
    regex_t compiled;
    EXPECT_OK(regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB));
    bool found = regexec(&compiled, text, 0, NULL, 0) == 0;
    regfree(&compiled);
    return found;
}

SINGLE_TEST(schedtrace_prints_a_line_each_period)
{
    weft_time start = weft_now();
    debug_with("schedtrace=10");
    for (int i = 0; i < 3; i++)
        EXPECT_OK(weft_go(NULL, wait_at_gate, &gate));
    EVENTUALLY(occurrences(errors(), " fibers=3 ") >= 4);
    weft_waitgroup_done(&gate);
    EXPECT_OK(weft_shutdown(NULL));
    const char *text = release_errors();
    EXPECT_LE(occurrences(text, "\n"), (weft_now() - start) / (10 * WEFT_MS) + 1);
    EXPECT(matches(text, "^(weft [0-9]+ms: procs=2 idle_procs=[0-2] threads=[0-9]+ idle=[0-9]+ searching=[0-9]+ "
                         "blocked=[0-9]+ held=[0-9]+ global_queue=[0-3] local_queues=\\[[0-3] [0-3]\\] steals=[0-9]+ "
                         "preemptions=[0-9]+ fibers=[0-3] throttled_periods=[0-9]+\n)+$"));
}

SINGLE_TEST(bad_settings_are_named_and_good_ones_kept)
{
    debug_with("schedtrace=fast,stuck, stuck=-1s,dump=KILL,colour=red,dump=usr2");
    EXPECT_OK(weft_run(NULL, do_nothing, NULL));
    EXPECT_OK(raise(SIGUSR2));
    EVENTUALLY(occurrences(errors(), "unfinished tasks"));
    expect_in_order(release_errors(), "ignoring \"schedtrace=fast\" in WEFT_DEBUG", "\"stuck\"", "\"stuck=-1s\"",
                    "\"dump=KILL\"", "\"colour=red\"", NULL);
}

TASK(sleep_until_cancelled)
{
    return weft_sleep(ctx, 3600 * WEFT_SECOND);
}

SINGLE_TEST(stuck_fibers_are_reported_once_and_sleepers_never)
{
    debug_with("stuck=40ms");
    weft_ctx *ctx = weft_ctx_new(NULL);
    weft_pool *idle = weft_pool_new(&(weft_pool_options){.idle_timeout = WEFT_FOREVER});
    EXPECT_OK(weft_pool_submit(NULL, idle, do_nothing, NULL));
    EXPECT_OK(weft_go(ctx, sleep_until_cancelled, NULL));
    start_named("patient", wait_at_gate, &gate);
    EVENTUALLY(occurrences(errors(), "\"patient\""));
    EXPECT_OK(weft_sleep(NULL, 100 * WEFT_MS));
    const char *text = release_errors();
    expect_in_order(text, "weft: stuck: 1 fiber waits on the wait group gate", "started in start_named()", NULL);
    EXPECT_EQ(occurrences(text, "weft: stuck: "), 1);
    weft_waitgroup_done(&gate);
    weft_ctx_free(ctx);
    weft_pool_free(idle);
}

static pthread_mutex_t foreign_mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_rwlock_t foreign_rwlock = PTHREAD_RWLOCK_INITIALIZER;

TASK(pass_foreign_mutex)
{
    return pthread_mutex_lock(&foreign_mutex) || pthread_mutex_unlock(&foreign_mutex);
}

TASK(pass_foreign_rwlock_openly)
{
    weft_blocking_begin();
    int failed = pthread_rwlock_rdlock(&foreign_rwlock) || pthread_rwlock_unlock(&foreign_rwlock);
    weft_blocking_end();
    return failed;
}

TASK(doze)
{
    return usleep(300000);
}

SINGLE_TEST(fibers_in_pthread_locks_are_stuck_too)
{
    if (EMULATED)
        skip_test("the kernel knows only the emulator's system calls");
    skip_on_musl("without unwinding tables, a wait for its locks looks like any other system call");
    debug_with("stuck=40ms");
    EXPECT_OK(pthread_mutex_lock(&foreign_mutex));
    EXPECT_OK(pthread_rwlock_wrlock(&foreign_rwlock));
    start_named("dozer", doze, NULL);
    start_named("Ann", pass_foreign_mutex, NULL);
    start_named("Bob", pass_foreign_rwlock_openly, NULL);
    EVENTUALLY(occurrences(errors(), "\"Ann\"") && occurrences(errors(), "\"Bob\""));
    const char *text = release_errors();
    EXPECT(matches(text, "blocked in a pthread lock, for [^\n]+\n  fiber [0-9]+ \"Bob\""));
    EXPECT(matches(text, "blocked in a pthread lock, for [^\n]+\n  fiber [0-9]+ \"Ann\"\n"
                         "  the pthread mutex foreign_mutex is held by thread [0-9]+\n"));
    EXPECT_LACKS(text, "dozer");
    EXPECT_OK(pthread_mutex_unlock(&foreign_mutex));
    EXPECT_OK(pthread_rwlock_unlock(&foreign_rwlock));
}

TASK(await_input)
{
    return weft_fd_wait(ctx, *(int *)arg, WEFT_READABLE);
}

SINGLE_TEST(idle_readers_take_one_line)
{
    enum { READERS = 30 };
    static int pipes[READERS][2];
    debug_with("stuck=40ms");
    weft_ctx *ctx = weft_ctx_new(NULL);
    for (int i = 0; i < READERS; i++) {
        EXPECT_OK(pipe(pipes[i]));
        EXPECT_OK(weft_go(ctx, await_input, &pipes[i][0]));
    }
    const char *line =
        "weft: stuck: 30 wait to read from idle sockets or other descriptors: 30 in task await_input()\n";
    EVENTUALLY(occurrences(errors(), line));
    start_named("patient", wait_at_gate, &gate);
    EVENTUALLY(occurrences(errors(), "\"patient\""));
    const char *text = strstr(release_errors(), line);
    expect_in_order(text, line, line, "weft: stuck: 1 fiber waits on the wait group gate", NULL);
    EXPECT_EQ(occurrences(text, "descriptor"), 2);
    weft_waitgroup_done(&gate);
    weft_ctx_free(ctx);
}

static weft_mutex left, right;
static weft_waitgroup both_hold;

TASK(lock_crosswise)
{
    weft_mutex_lock(arg);
    weft_waitgroup_done(&both_hold);
    EXPECT_OK(weft_waitgroup_wait(NULL, &both_hold));
    weft_mutex_lock(arg == &left ? &right : &left);
    return 0;
}

SINGLE_TEST(a_cycle_of_mutexes_is_named)
{
    debug_with("stuck=20ms");
    weft_waitgroup_add(&both_hold, 2);
    start_named("Ann", lock_crosswise, &left);
    start_named("Bob", lock_crosswise, &right);
    EVENTUALLY(occurrences(errors(), "a cycle of mutexes: "));
    const char *text = release_errors();
    EXPECT(matches(text, "\"Ann\"(, which)? waits for the mutex right, held by fiber [0-9]+ \"Bob\""));
    EXPECT(matches(text, "\"Bob\"(, which)? waits for the mutex left, held by fiber [0-9]+ \"Ann\""));
    weft_mutex_unlock(&left);
    weft_mutex_unlock(&right);
}

SINGLE_TEST(queue_lengths_fill_no_more_than_they_are_given)
{
    size_t lengths[] = {SIZE_MAX, SIZE_MAX, SIZE_MAX};
    EXPECT_EQ(weft_get_queue_lengths(lengths, 1), 2);
    EXPECT(lengths[0] == 0 && lengths[1] == SIZE_MAX);
    EXPECT_EQ(weft_get_queue_lengths(lengths, 3), 2);
    EXPECT(lengths[1] == 0 && lengths[2] == SIZE_MAX);
}

SINGLE_TEST(metrics_are_in_prometheus_format)
{
    close_gate(&gate);
    for (int i = 0; i < 7; i++)
        EXPECT_OK(weft_go(NULL, wait_at_gate, &gate));
    char *text = weft_metrics_text();
    EXPECT(matches(text, "^(# HELP weft_[a-z_]+ [^\n]+\n# TYPE (weft_[a-z_]+ gauge|weft_[a-z_]+_total counter)\n"
                         "(weft_[a-z_]+(\\{[a-z]+=\"[a-z0-9_]+\"\\})? [0-9]+(\\.[0-9]{9})?\n)+)+$"));
    expect_in_order(text, "\nweft_procs 2\n", "\nweft_held_threads ", "\nweft_fibers 7\n",
                    "\nweft_local_queue{proc=\"1\"} ", "\nweft_steals_total ", "\nweft_preemptions_total ",
                    "\nweft_cpu_throttled_periods_total ", NULL);
    free(text);
    weft_waitgroup_done(&gate);
}
