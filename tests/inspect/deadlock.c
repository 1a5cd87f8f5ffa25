/* Deadlock reports. The runtime looks once a second, so each case packs in as much as it can. */
#include "output.h"
#include "waits.h"
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <sys/timerfd.h>
#include <sys/wait.h>

static atomic_int reports;
static char *report;
static weft_waitgroup rescue;

/* In a forked process ThreadSanitizer has a second thread, which would pass for one of the program's. */
__attribute__((constructor)) static void stay_in_this_process(void)
{
    cases_stay_in_process = true;
}

static void note_and_rescue(const char *text, void *user)
{
    EXPECT(user == &rescue);
    free(report);
    report = strdup(text);
    reports++;
    weft_waitgroup_done(&rescue);
}

static void expect_report(void)
{
    int before = reports;
    weft_waitgroup_add(&rescue, 1);
    weft_on_deadlock(note_and_rescue, &rescue);
    EXPECT_OK(weft_waitgroup_wait(NULL, &rescue));
    EXPECT_EQ(reports, before + 1);
    weft_on_deadlock(NULL, NULL);
}

static weft_mutex taken_twice;

TASK(lock_twice_pinned)
{
    weft_pin();
    weft_mutex_lock(&taken_twice);
    weft_mutex_lock(&taken_twice);
    return 0;
}

SINGLE_TEST(the_hook_gets_a_report_for_each_standstill)
{
    start_waits();
    expect_report();
    if (missing_wait(report))
        FAIL("expected \"%s\" in: %s", missing_wait(report), report);
    EXPECT_CONTAINS(report, "weft: deadlock: 1 thread waits on the wait group rescue, and none is done\n");
    end_waits();

    weft_ctx *ctx = weft_ctx_new(NULL);
    actor *outside = on_thread(ctx, wait_for_cancel, NULL);
    start_named("greedy", lock_twice_pinned, NULL);
    expect_report();
    EXPECT_CONTAINS(report, "1 thread waits for a cancellation, and none cancels\n");
    expect_in_order(report, "a cycle of mutexes: ", "\"greedy\" waits for the mutex taken_twice, held by ", NULL);
    weft_mutex_unlock(&taken_twice);
    weft_ctx_cancel(ctx, 0);
    join(outside);
    weft_ctx_free(ctx);
}

/* Longer than the runtime needs to notice a real one. */
#define LATE (2200 * WEFT_MS)

static void nap(void)
{
    EXPECT_OK(nanosleep(&(struct timespec){LATE / WEFT_SECOND, LATE % WEFT_SECOND}, NULL));
}

TASK(wake_late)
{
    nap();
    weft_waitgroup_done(arg);
    return 0;
}

static void wait_for_an_outside_thread(void)
{
    close_gate(&rescue);
    actor *waker = on_thread(NULL, wake_late, &rescue);
    EXPECT_OK(weft_run(NULL, wait_at_gate, &rescue));
    join(waker);
}

static void wait_for_a_blocked_fiber(void)
{
    close_gate(&rescue);
    EXPECT_OK(weft_run(NULL, wake_late, &rescue));
}

TASK(block_openly)
{
    weft_blocking_begin();
    nap();
    weft_blocking_end();
    return 0;
}

static void wait_for_a_blocking_call(void)
{
    EXPECT_OK(weft_run(NULL, block_openly, NULL));
}

static void wait_for_a_deadline(void)
{
    weft_ctx *ctx = weft_ctx_with_timeout(NULL, LATE);
    EXPECT_EQ(weft_run(ctx, wait_for_cancel, NULL), WEFT_EDEADLINE);
    weft_ctx_free(ctx);
}

TASK(sleep_pinned)
{
    weft_pin();
    return weft_sleep(NULL, LATE);
}

static void wait_for_a_pinned_sleeper(void)
{
    EXPECT_OK(weft_run(NULL, sleep_pinned, NULL));
}

static const struct itimerspec late = {.it_value = {LATE / WEFT_SECOND, LATE % WEFT_SECOND}};

static void wait_for_a_descriptor(void)
{
    int fd = timerfd_create(CLOCK_MONOTONIC, 0);
    EXPECT_OK(timerfd_settime(fd, 0, &late, NULL));
    EXPECT_OK(weft_fd_wait(NULL, fd, WEFT_READABLE));
}

static void wait_for_a_signal(void)
{
    weft_ctx *ctx = weft_ctx_with_signals(NULL);
    timer_t timer;
    EXPECT_OK(timer_create(CLOCK_MONOTONIC, &(struct sigevent){.sigev_signo = SIGTERM}, &timer));
    EXPECT_OK(timer_settime(timer, 0, &late, NULL));
    EXPECT_EQ(weft_run(ctx, wait_for_cancel, NULL), WEFT_ECANCELED);
    weft_ctx_free(ctx);
}

static void wait_while_main_is_elsewhere(void)
{
    close_gate(&rescue);
    actor *waiter = on_fiber(NULL, wait_at_gate, &rescue);
    wake_late(NULL, &rescue);
    EXPECT_OK(join(waiter));
}

/* A process for each, since any one of them would excuse the rest. A report would abort it. */
SINGLE_TEST(a_program_that_can_go_on_gets_none)
{
    void (*const ways[])(void) = {wait_for_an_outside_thread, wait_for_a_blocked_fiber,    wait_for_a_blocking_call,
                                  wait_for_a_deadline,        wait_for_a_pinned_sleeper,   wait_for_a_descriptor,
                                  wait_for_a_signal,          wait_while_main_is_elsewhere};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        pid_t child = fork();
        EXPECT_GE(child, 0);
        if (child == 0) {
            ways[i]();
            _exit(EXIT_SUCCESS);
        }
    }
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        int status;
        EXPECT_GT(wait(&status), 0);
        EXPECT_OK(status);
    }
}

static void *linger(void *unused)
{
    EXPECT_OK(usleep(1200000));
    return unused;
}

SINGLE_TEST(the_exit_of_the_last_outside_thread_brings_one)
{
    pthread_t thread;
    weft_time start = weft_now();
    EXPECT_OK(pthread_create(&thread, NULL, linger, NULL));
    expect_report();
    EXPECT_GE(weft_now() - start, 1200 * WEFT_MS);
    EXPECT_OK(pthread_join(thread, NULL));
}

SINGLE_TEST(one_comes_with_no_descriptor_to_spare)
{
    struct rlimit usual;
    EXPECT_OK(weft_run(NULL, do_nothing, NULL));
    EXPECT_OK(getrlimit(RLIMIT_NOFILE, &usual));
    EXPECT_OK(setrlimit(RLIMIT_NOFILE, &(struct rlimit){STDERR_FILENO + 1, usual.rlim_max}));
    expect_report();
    EXPECT_OK(setrlimit(RLIMIT_NOFILE, &usual));
    EXPECT_CONTAINS(report, "1 thread waits on the wait group");
}
