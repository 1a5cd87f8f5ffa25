#include "support/actor.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

struct actor {
    weft_ctx *ctx;
    weft_task *task;
    void *arg;
    int result;
    bool has_thread;
    pthread_t thread;
    atomic_bool ended;
    weft_waitgroup running;
};

TASK(act)
{
    actor *self = arg;
    self->result = self->task(self->ctx, self->arg);
    self->ended = true;
    weft_waitgroup_done(&self->running);
    return 0;
}

static void *act_on_thread(void *arg)
{
    act(NULL, arg);
    return NULL;
}

actor *on_either(int index, weft_ctx *ctx, weft_task *task, void *arg)
{
    actor *self = malloc(sizeof *self);
    EXPECT(self);
    *self = (actor){.ctx = ctx, .task = task, .arg = arg, .has_thread = index % 2 != 0 && !is_simulated()};
    weft_waitgroup_add(&self->running, 1);
    EXPECT_OK(self->has_thread ? pthread_create(&self->thread, NULL, act_on_thread, self) : weft_go(NULL, act, self));
    return self;
}

actor *on_fiber(weft_ctx *ctx, weft_task *task, void *arg)
{
    return on_either(0, ctx, task, arg);
}

actor *on_thread(weft_ctx *ctx, weft_task *task, void *arg)
{
    return on_either(1, ctx, task, arg);
}

bool has_ended(actor *started)
{
    return started->ended;
}

int join(actor *started)
{
    EXPECT_OK(weft_waitgroup_wait(NULL, &started->running));
    if (started->has_thread)
        EXPECT_OK(pthread_join(started->thread, NULL));
    int result = started->result;
    free(started);
    return result;
}

void run_crowd(int count, weft_task *task, void *arg)
{
    actor **crowd = calloc((size_t)count, sizeof(actor *));
    EXPECT(crowd);
    for (int i = 0; i < count; i++)
        crowd[i] = on_either(i < 4 ? i : 0, NULL, task, arg);
    for (int i = 0; i < count; i++)
        EXPECT_OK(join(crowd[i]));
    free(crowd);
}

static bool runs_alone;

void settle(void)
{
    /* Even alone, a fiber that blocks on a page fault loses the processor, and goes on beside the others. */
    do {
        EXPECT_OK(weft_sleep(NULL, 3 * WEFT_MS));
        /* On a loaded machine the sleep can be over before anyone else has run. */
        for (int i = 0; i < 10; i++)
            weft_yield();
    } while (runs_alone && stats_now().blocked_threads);
}

void run_alone(weft_task *task)
{
    runs_alone = true;
    EXPECT_OK(weft_configure(&(weft_config){.procs = 1, .no_preemption = true}));
    EXPECT_OK(weft_run(NULL, task, NULL));
}

weft_ctx *cancelled_ctx(void)
{
    weft_ctx *ctx = weft_ctx_new(NULL);
    weft_ctx_cancel(ctx, 0);
    return ctx;
}

weft_ctx *brief_ctx(void)
{
    return weft_ctx_with_timeout(NULL, 2 * WEFT_MS);
}

weft_stats stats_now(void)
{
    weft_stats stats;
    weft_get_stats(&stats);
    return stats;
}

weft_duration cpu_time(void)
{
    struct timespec used;
    EXPECT_OK(clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used));
    return used.tv_sec * WEFT_SECOND + used.tv_nsec;
}

long resident_bytes(void)
{
    char line[128];
    FILE *file = fopen("/proc/self/statm", "r");
    EXPECT(file && fgets(line, sizeof line, file));
    fclose(file);
    char *second;
    EXPECT_GT(strtol(line, &second, 10), 0);
    return strtol(second, NULL, 10) * sysconf(_SC_PAGESIZE);
}

int thread_id(void)
{
    return gettid();
}

int do_nothing(weft_ctx *ctx, void *arg)
{
    (void)ctx;
    (void)arg;
    return 0;
}

int return_int(weft_ctx *ctx, void *arg)
{
    (void)ctx;
    return *(int *)arg;
}

int count_call(weft_ctx *ctx, void *arg)
{
    (void)ctx;
    ++*(atomic_int *)arg;
    return 0;
}

int wait_at_gate(weft_ctx *ctx, void *arg)
{
    (void)ctx;
    return weft_waitgroup_wait(NULL, arg);
}

int wait_for_cancel(weft_ctx *ctx, void *arg)
{
    (void)arg;
    return weft_ctx_wait(ctx);
}

int panic_now(weft_ctx *ctx, void *arg)
{
    (void)ctx;
    (void)arg;
    weft_panic("on purpose %d", 42);
}

int overflow_stack(weft_ctx *ctx, void *arg)
{
    /* Called through a volatile pointer and followed by a read, so that the compiler cannot make it a loop. */
    static weft_task *volatile deeper = overflow_stack;
    volatile char frame[256] = {1};
    return deeper(ctx, arg) + frame[0];
}

void close_gate(weft_waitgroup *gate)
{
    *gate = (weft_waitgroup){0};
    weft_waitgroup_add(gate, 1);
}

/* Relaxed, so that the gauge lends no ordering to the code that it watches. */
void gauge_enter(gauge *meter)
{
    __atomic_add_fetch(&meter->total, 1, __ATOMIC_RELAXED);
    int now = __atomic_add_fetch(&meter->now, 1, __ATOMIC_RELAXED);
    int peak = __atomic_load_n(&meter->peak, __ATOMIC_RELAXED);
    while (peak < now &&
           !__atomic_compare_exchange_n(&meter->peak, &peak, now, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        continue;
}

void gauge_leave(gauge *meter)
{
    __atomic_sub_fetch(&meter->now, 1, __ATOMIC_RELAXED);
}

int gauge_now(gauge *meter)
{
    return __atomic_load_n(&meter->now, __ATOMIC_RELAXED);
}
