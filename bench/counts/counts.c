/* Usage: counts wake-up|search|io ROUNDS. Repeats one operation of the scheduler for measure.py to count under
 * Callgrind, and prints how many shared locks that took and how many processors were busy. */
#include "sched/thread.h"
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <weft/weft.h>

#if __has_include(<valgrind/callgrind.h>)
#include <valgrind/callgrind.h>
#else
#define CALLGRIND_START_INSTRUMENTATION abort()
#define CALLGRIND_STOP_INSTRUMENTATION abort()
#endif

enum { REST_US = 3000 }; /* after each round, for every thread to go back to sleep */

static _Atomic long shared_locks;
static pthread_barrier_t all_started;
static sem_t done;
static int pipe_ends[2];

void count_lock(const void *lock, const void *procs, size_t procs_size);

/* A shared lock is one that the whole process has once: it is static, and no processor's own. */
void count_lock(const void *lock, const void *procs, size_t procs_size)
{
    extern char etext, end;
    uintptr_t at = (uintptr_t)lock;
    if (at >= (uintptr_t)&etext && at < (uintptr_t)&end && at - (uintptr_t)procs >= procs_size)
        shared_locks++;
}

static void must(bool succeeded)
{
    if (!succeeded)
        abort();
}

static int hold_thread(weft_ctx *ctx, void *arg)
{
    (void)ctx;
    (void)arg;
    weft_blocking_begin();
    pthread_barrier_wait(&all_started);
    weft_blocking_end();
    return 0;
}

/* Gives its processor a distant timer. With `keeps` it then keeps the processor, and executes nothing. */
static int occupy(weft_ctx *ctx, void *keeps)
{
    weft_ctx_with_timeout(ctx, 3600 * WEFT_SECOND);
    if (keeps)
        weft__enter(); /* or the monitor would find it blocked */
    pthread_barrier_wait(&all_started);
    while (keeps)
        pause();
    return 0;
}

static int report_done(weft_ctx *ctx, void *arg)
{
    (void)ctx;
    (void)arg;
    return sem_post(&done);
}

static int keep_reading(weft_ctx *ctx, void *arg)
{
    for (char byte; weft_fd_wait(ctx, pipe_ends[0], WEFT_READABLE) == 0 && read(pipe_ends[0], &byte, 1) == 1;)
        report_done(ctx, arg);
    return 0;
}

/* One at a time, so that each finds a processor idle. With `keep_half`, every other one gets an argument. */
static void start_on_all(int procs, weft_task *task, bool keep_half)
{
    for (int i = 0; i < procs; i++) {
        usleep(3 * REST_US);
        must(weft_go(NULL, task, keep_half && i % 2 ? &done : NULL) == 0);
    }
    pthread_barrier_wait(&all_started);
    usleep(100 * REST_US);
}

static void play_rounds(long rounds, bool io)
{
    while (rounds--) {
        must(io ? write(pipe_ends[1], "x", 1) == 1 : weft_go(NULL, report_done, NULL) == 0);
        must(sem_wait(&done) == 0);
        usleep(REST_US);
    }
}

int main(int argc, char **argv)
{
    bool search = argc == 3 && strcmp(argv[1], "search") == 0;
    bool io = argc == 3 && strcmp(argv[1], "io") == 0;
    if (!search && !io && (argc != 3 || strcmp(argv[1], "wake-up") != 0)) {
        (void)fputs("usage: counts wake-up|search|io ROUNDS\n", stderr);
        return 2;
    }
    int procs = weft_procs();
    must(pipe(pipe_ends) == 0 && sem_init(&done, 0, 0) == 0);
    must(pthread_barrier_init(&all_started, NULL, (unsigned)procs + 1) == 0);
    /* Threads first: while one is missing, the monitor takes processors from those that block. */
    start_on_all(procs, hold_thread, false);
    start_on_all(procs, occupy, search);
    if (io)
        must(weft_go(NULL, keep_reading, NULL) == 0);
    play_rounds(50, io);

    CALLGRIND_START_INSTRUMENTATION;
    shared_locks = 0;
    play_rounds(strtol(argv[2], NULL, 10), io);
    long counted = shared_locks;
    CALLGRIND_STOP_INSTRUMENTATION;
    weft_stats stats;
    weft_get_stats(&stats);
    printf("%ld %zu\n", counted, (size_t)procs - stats.idle_procs);
    return 0;
}
