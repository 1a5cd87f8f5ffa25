/* A thread's life, from the keeper's pthread_create to its join. */
#include "os/clock.h"
#include "sched/keeper.h"
#include "sched/preempt.h"
#include "sched/runtime.h"
#include "sched/sched.h"
#include "sched/schedule.h"
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <weft/error.h>
#include <weft/task.h>

enum { SIGNAL_STACK_SIZE = 64 << 10 }; /* room for an overflow's report, and for the program's own handlers */

/* "used": only assembly reads it. */
_Thread_local weft__thread *weft__this_thread __attribute__((used));

static _Atomic(weft__thread *) newest, exited;
static weft__thread *unused; /* the keeper's */
static _Atomic size_t accepted_elsewhere, ended_elsewhere;

weft__thread *weft__threads(void)
{
    return newest;
}

void weft__thread_run(weft__thread *thread, void (*body)(weft__thread *thread))
{
    /* Signals get a stack of their own: a fiber's may be nearly full, or overflowing. */
    char signal_stack[SIGNAL_STACK_SIZE];
    stack_t earlier_stack;
    sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, &earlier_stack);
    thread->entries = 1;
    thread->id = gettid();
    thread->coarse_now = thread->simulation ? &thread->simulation->now : &weft__sched.coarse_now;
    thread->errno_location = &errno;
    weft__exceptions without_cxx = {0};
    thread->exceptions = &without_cxx;
    thread->get_exceptions = NULL;
    weft__coroutine_adopt_thread(&thread->scheduler);
    thread->takes_slow_paths = thread->simulation || weft__tsan_active();
    weft__this_thread = thread;
    /* For ThreadSanitizer: a simulation follows its caller, and the caller then follows all its tasks. weft_shutdown()
     * follows all other tasks. */
    if (thread->simulation)
        weft__race_release(thread->simulation);
    WEFT__IF_TSAN(weft__race_thread_begins(thread->simulation ? (void *)thread->simulation : &weft__sched));

    body(thread);

    weft__trim_fiber_cache(thread, 0);
    WEFT__IF_TSAN(weft__race_thread_ends());
    if (thread->simulation) {
        weft__race_acquire(thread->simulation);
        WEFT__IF_TSAN(weft__race_drop_retired());
    }
    weft__this_thread = NULL;
    sigaltstack(&earlier_stack, NULL);
    WEFT__IF_TSAN(weft__race_hide_exit());
}

static void serve_scheduler(weft__thread *thread)
{
    clockid_t cpu_clock = 0;
    pthread_getcpuclockid(pthread_self(), &cpu_clock);
    pthread_setname_np(pthread_self(), "weft");
    thread->cpu_clock = cpu_clock;
    weft__preempt_timer_create(thread);
    pthread_sigmask(SIG_SETMASK, &weft__signal_mask, NULL);
    weft__thread_is_available();
    weft__sched.thread_starting = false;
    weft__schedule(thread);
    weft__preempt_timer_destroy(thread);
}

static void *thread_main(void *arg)
{
    weft__thread *thread = arg;
    weft__thread_run(thread, serve_scheduler);
    thread->state = WEFT__EXITED;
    thread->next_unused = exited;
    while (!atomic_compare_exchange_weak(&exited, &thread->next_unused, thread))
        continue;
    weft__keeper_wake();
    return NULL;
}

static void keep_for_reuse(weft__thread *thread)
{
    thread->state = WEFT__ABSENT;
    thread->next_unused = unused;
    unused = thread;
}

static weft__thread *unused_record(void)
{
    weft__thread *thread = unused;
    if (thread) {
        unused = thread->next_unused;
        return thread;
    }
    thread = aligned_alloc(_Alignof(weft__thread), sizeof *thread);
    if (!thread)
        return NULL;
    memset(thread, 0, sizeof *thread);
    thread->proc = weft__procs;
    thread->older = newest;
    thread->index = thread->older ? thread->older->index + 1 : 0;
    thread->random = (uint64_t)weft__clock();
    newest = thread;
    return thread;
}

int weft__thread_start(void)
{
    weft__thread *thread = unused_record();
    if (!thread)
        return ENOMEM;
    thread->state = WEFT__AWAKE;
    weft__sched.thread_starting = true;
    weft__sched.threads++;
    int error = pthread_create(&thread->handle, NULL, thread_main, thread);
    if (error) {
        keep_for_reuse(thread);
        weft__sched.threads--;
        weft__sched.thread_starting = false;
    }
    return error;
}

void weft__threads_join_exited(void)
{
    for (weft__thread *thread = atomic_exchange(&exited, NULL), *next; thread; thread = next) {
        next = thread->next_unused;
        pthread_join(thread->handle, NULL);
        keep_for_reuse(thread);
    }
}

void weft__threads_free(void)
{
    /* Until its end, a thread may read any other's record. */
    for (weft__thread *thread = newest; thread; thread = thread->older)
        if (thread->state != WEFT__ABSENT)
            pthread_join(thread->handle, NULL);
    for (weft__thread *thread = atomic_exchange(&newest, NULL), *older; thread; thread = older) {
        older = thread->older;
        free(thread);
    }
    exited = unused = NULL;
    accepted_elsewhere = ended_elsewhere = 0;
}

void weft__count_on_plain_thread(bool accepted)
{
    atomic_fetch_add(accepted ? &accepted_elsewhere : &ended_elsewhere, 1);
}

size_t weft_fiber_count(void)
{
    if (weft__simulated())
        return weft__self()->accepted - weft__self()->ended;
    /* Ends first: each one seen has its acceptance seen too, so the difference is never negative. */
    size_t ended = ended_elsewhere;
    for (weft__thread *thread = newest; thread; thread = thread->older)
        ended += thread->ended;
    size_t accepted = accepted_elsewhere;
    for (weft__thread *thread = newest; thread; thread = thread->older)
        accepted += thread->accepted;
    return accepted - ended;
}

/* A Weyl sequence, scrambled by one wide multiplication. */
uint32_t weft__random_below(uint32_t bound)
{
    static _Atomic uint64_t shared;
    const uint64_t step = UINT64_C(0x9e3779b97f4a7c15);
    weft__thread *thread = weft__self();
    uint64_t state = thread ? (thread->random += step) : atomic_fetch_add(&shared, step);
    __extension__ unsigned __int128 product = (unsigned __int128)state * (state ^ UINT64_C(0xd1342543de82ef95));
    uint32_t bits = (uint32_t)((uint64_t)(product >> 64) ^ (uint64_t)product);
    return (uint32_t)(((uint64_t)bits * bound) >> 32);
}
