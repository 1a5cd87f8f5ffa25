#include "support/actor.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static atomic_bool stop;
static atomic_int started;

TASK(spin)
{
    int thread = thread_id();
    int mark = 1000 + started++;
    errno = mark;
    while (!stop)
        continue;
    EXPECT_EQ(errno, mark);
    EXPECT_EQ(thread_id(), thread);
    return 0;
}

TASK(sleep_and_stop)
{
    EXPECT_OK(weft_sleep(NULL, WEFT_MS));
    stop = true;
    return 0;
}

/* More hogs than processors can all start, and a sleeper then end them, only through preemption. */
static void overcome_hogs(weft_task *hog, uint64_t preemptions)
{
    int count = weft_procs() + 3;
    for (int i = 0; i < count; i++)
        EXPECT_OK(weft_go(NULL, hog, NULL));
    EVENTUALLY(started == count && stats_now().preemptions >= preemptions);
    /* The surplus is held still, and does not merely run on without a processor. */
    if (hog == spin)
        EVENTUALLY(stats_now().held_threads == 3);
    EXPECT_OK(weft_run(NULL, sleep_and_stop, NULL));
}

THREAD_TEST(spinning_fiber_is_stopped_and_keeps_its_thread)
{
    overcome_hogs(spin, 1);
}

static __attribute__((noinline)) void use_a_large_frame(int mark)
{
    volatile int frame[2000];
    frame[0] = frame[COUNT_OF(frame) - 1] = mark;
    EXPECT_EQ(frame[0] + frame[COUNT_OF(frame) - 1], 2 * mark);
}

TASK(spin_between_large_frames)
{
    for (int mark = started++; !stop; use_a_large_frame(mark))
        for (int i = 0; i < 1000 && !stop; i++)
            continue;
    return 0;
}

/* CI also runs this under Valgrind, which must not lose track of the fiber's stack. */
SINGLE_TEST(large_frames_follow_a_preemption)
{
    overcome_hogs(spin_between_large_frames, 20);
}

static FILE *shared_stream;

TASK(allocate_and_print)
{
    for (uint64_t seed = (uint64_t)started++; !stop;) {
        /* Too large for the allocator's per-thread cache, so that it takes its lock. */
        size_t size = 2000 + random_below(&seed, 20000);
        char *text = malloc(size);
        EXPECT(text);
        snprintf(text, size, "%zu", size);
        EXPECT_GT(fprintf(shared_stream, "%s %f\n", text, (double)size), 0);
        EXPECT_EQ(strtoul(text, NULL, 10), size);
        free(text);
    }
    return 0;
}

TASK(spin_or_use_libc)
{
    static atomic_int turn;
    return turn++ % 2 ? spin(ctx, arg) : allocate_and_print(ctx, arg);
}

THREAD_TEST(preemption_inside_malloc_and_stdio_is_safe)
{
    shared_stream = fopen("/dev/null", "w");
    EXPECT(shared_stream);
    overcome_hogs(spin_or_use_libc, 12);
    EXPECT_OK(weft_shutdown(NULL));
    EXPECT_OK(fclose(shared_stream));
}

TASK(use_weft_without_waiting)
{
    static weft_mutex mutex;
    weft_chan *chan = weft_chan_new(sizeof(int), 1);
    for (int sent = started++, got; !stop; sent++) {
        weft_ctx_free(weft_ctx_with_timeout(NULL, WEFT_SECOND));
        EXPECT_OK(weft_chan_try_send(chan, &sent));
        EXPECT_OK(weft_chan_try_recv(chan, &got));
        EXPECT_EQ(got, sent);
        if (weft_mutex_try_lock(&mutex) == 0)
            weft_mutex_unlock(&mutex);
    }
    weft_chan_free(chan);
    return 0;
}

THREAD_TEST(preemption_between_calls_of_the_library_is_safe)
{
    overcome_hogs(use_weft_without_waiting, 6);
}

SINGLE_TEST(preempted_fibers_are_capped)
{
    EXPECT_OK(weft_configure(&(weft_config){.procs = 1, .max_preempted = 2}));
    for (int i = 0; i < 10; i++)
        EXPECT_OK(weft_go(NULL, spin, NULL));
    EVENTUALLY(stats_now().preemptions >= 8);
    EXPECT_LE(started, 4);
    stop = true;
}

SINGLE_TEST(can_be_switched_off)
{
    EXPECT_OK(weft_configure(&(weft_config){.procs = 1, .no_preemption = true}));
    EXPECT_OK(weft_go(NULL, spin, NULL));
    EVENTUALLY(started == 1);
    EXPECT_OK(weft_go(NULL, spin, NULL));
    weft_duration until = cpu_time() + 60 * WEFT_MS;
    EVENTUALLY(cpu_time() >= until);
    EXPECT_EQ(stats_now().preemptions, 0);
    struct sigaction action;
    EXPECT_OK(sigaction(SIGURG, NULL, &action));
    EXPECT(action.sa_handler == SIG_DFL);
    stop = true;
}

static atomic_int host_signals;

static void count_signal(int number)
{
    (void)number;
    host_signals++;
}

static void count_signal_with_info(int number, siginfo_t *info, void *context)
{
    (void)context;
    host_signals += info->si_signo == number;
}

SINGLE_TEST(signal_can_be_chosen)
{
    EXPECT_OK(weft_configure(&(weft_config){.preempt_signal = SIGUSR2}));
    EXPECT_OK(weft_run(NULL, do_nothing, NULL));
    EXPECT_OK(sigaction(SIGURG, &(struct sigaction){.sa_handler = count_signal}, NULL));
    overcome_hogs(spin, 1);
    EXPECT_EQ(host_signals, 0);
}

TASK(raise_signal)
{
    return raise(*(int *)arg);
}

THREAD_TEST(handlers_of_the_host_get_their_signals_and_no_others)
{
    struct sigaction with_info = {.sa_sigaction = count_signal_with_info, .sa_flags = SA_SIGINFO};
    EXPECT_OK(sigaction(SIGURG, &with_info, NULL));
    EXPECT_OK(sigaction(SIGUSR1, &(struct sigaction){.sa_handler = count_signal}, NULL));
    overcome_hogs(spin, 1);
    EXPECT_EQ(host_signals, 0);
    EXPECT_OK(raise(SIGURG));
    EXPECT_OK(weft_run(NULL, raise_signal, &(int){SIGURG}));
    EXPECT_OK(weft_run(NULL, raise_signal, &(int){SIGUSR1}));
    EVENTUALLY(host_signals == 3);
}

TASK(queue_work_and_retire)
{
    EXPECT_OK(weft_go(NULL, sleep_and_stop, NULL));
    EXPECT_OK(weft_set_procs(1));
    return spin(ctx, arg);
}

/* The two hogs take turns on the processor that is left, and neither thread ever goes to look for work. */
SINGLE_TEST(work_of_a_retired_processor_gets_past_hogs)
{
    EXPECT_OK(weft_set_procs(1));
    EXPECT_OK(weft_go(NULL, spin, NULL));
    EVENTUALLY(started == 1);
    EXPECT_OK(weft_set_procs(2));
    EXPECT_OK(weft_go(NULL, queue_work_and_retire, NULL));
    EVENTUALLY(stop);
}
