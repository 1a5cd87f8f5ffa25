/* The workloads of tasks, locks and contexts. */
#include "yardstick.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SPAWNS = 2000000,
    YIELDERS = 8,
    YIELDS = 1000000,
    LOCKERS = 64,
    LOCKS = 200000,
    LIMITED_TASKS = 1000000,
    LIMIT = 10,
    CRUNCHES = 300000,
    CRUNCH_LIMIT = 64,
    CANCELLERS = 8,
    CANCELS = 250000,
    MILLION = 1000000,
    NAPS = 200,
};

static _Atomic int64_t sum;
static weft_waitgroup finished;

static int add(weft_ctx *ctx, void *arg)
{
    (void)ctx;
    sum += AS_NUMBER(arg);
    return 0;
}

static int add_and_finish(weft_ctx *ctx, void *arg)
{
    add(ctx, arg);
    weft_waitgroup_done(&finished);
    return 0;
}

static int64_t spawn_all(void)
{
    for (int i = 0; i < SPAWNS * scale; i++) {
        weft_waitgroup_add(&finished, 1);
        must(weft_go(NULL, add_and_finish, AS_ARG(i)));
    }
    must(weft_waitgroup_wait(NULL, &finished));
    return sum;
}

result spawn(void)
{
    return per_op(SPAWNS, spawn_all);
}

static void keep_yielding(int index)
{
    (void)index;
    for (int i = 0; i < YIELDS * scale; i++)
        weft_yield();
    sum += (int64_t)YIELDS * scale;
}

static int64_t yield_all(void)
{
    parallel(YIELDERS, keep_yielding);
    return sum;
}

result yield(void)
{
    return per_op((int64_t)YIELDERS * YIELDS, yield_all);
}

static weft_mutex lock;
static int64_t count;

static void keep_locking(int index)
{
    (void)index;
    for (int i = 0; i < LOCKS * scale; i++) {
        weft_mutex_lock(&lock);
        count++;
        weft_mutex_unlock(&lock);
    }
}

static int64_t lock_all(void)
{
    parallel(LOCKERS, keep_locking);
    return count;
}

result mutex(void)
{
    return per_op((int64_t)LOCKERS * LOCKS, lock_all);
}

static int64_t run_in_group(int tasks, size_t limit, weft_task *task)
{
    weft_group *group = must_have(weft_group_new(NULL, limit));
    for (int i = 0; i < tasks * scale; i++)
        must(weft_group_go(group, task, AS_ARG(i)));
    must(weft_group_wait(group));
    weft_group_free(group);
    return sum;
}

static int64_t add_in_group(void)
{
    return run_in_group(LIMITED_TASKS, LIMIT, add);
}

result limited_group(void)
{
    return per_op(LIMITED_TASKS, add_in_group);
}

static int64_t add_in_pool(void)
{
    weft_pool *pool = must_have(weft_pool_new(&(weft_pool_options){.workers = LIMIT}));
    for (int i = 0; i < LIMITED_TASKS * scale; i++)
        must(weft_pool_submit(NULL, pool, add, AS_ARG(i)));
    must(weft_pool_wait(NULL, pool));
    weft_pool_free(pool);
    return sum;
}

result limited_pool(void)
{
    return per_op(LIMITED_TASKS, add_in_pool);
}

static int scramble(weft_ctx *ctx, void *arg)
{
    (void)ctx;
    uint64_t x = (uint64_t)AS_NUMBER(arg) + 1;
    for (int round = 0; round < 1000; round++) {
        x ^= x << 13;
        x ^= x >> 7;
        x ^= x << 17;
    }
    sum += (int64_t)(x & 0xffff);
    return 0;
}

static int64_t scramble_in_group(void)
{
    return run_in_group(CRUNCHES, CRUNCH_LIMIT, scramble);
}

result crunch(void)
{
    return per_op(CRUNCHES, scramble_in_group);
}

static weft_ctx *root;

static void keep_cancelling(int index)
{
    (void)index;
    int64_t cancelled = 0;
    for (int i = 0; i < CANCELS * scale; i++) {
        weft_ctx *ctx = weft_ctx_with_timeout(root, 60 * WEFT_SECOND);
        weft_ctx_cancel(ctx, 0);
        cancelled += weft_ctx_err(ctx) == WEFT_ECANCELED;
        weft_ctx_free(ctx);
    }
    sum += cancelled;
}

static int64_t cancel_all(void)
{
    root = weft_ctx_new(NULL);
    parallel(CANCELLERS, keep_cancelling);
    weft_ctx_free(root);
    return sum;
}

result deadlines(void)
{
    return per_op((int64_t)CANCELLERS * CANCELS, cancel_all);
}

/* Resident memory plus page tables. */
static int64_t memory_bytes(void)
{
    FILE *status = must_have(fopen("/proc/self/status", "r"));
    int64_t total = 0;
    for (char line[256]; fgets(line, sizeof line, status);)
        if (strncmp(line, "VmRSS:", 6) == 0 || strncmp(line, "VmPTE:", 6) == 0)
            total += strtoll(line + 6, NULL, 10) << 10;
    (void)fclose(status);
    return total;
}

static weft_waitgroup started;

static int wait_at_gate(weft_ctx *ctx, void *gate)
{
    weft_waitgroup_done(&started);
    weft_chan_recv(NULL, gate, NULL);
    return add_and_finish(ctx, AS_ARG(1));
}

result parked(void)
{
    int64_t before = memory_bytes();
    weft_chan *gate = must_have(weft_chan_new(0, 0));
    weft_waitgroup_add(&started, MILLION);
    weft_waitgroup_add(&finished, MILLION);
    for (int i = 0; i < MILLION; i++)
        must(weft_go(NULL, wait_at_gate, gate));
    must(weft_waitgroup_wait(NULL, &started));
    double each = (double)(memory_bytes() - before) / MILLION;
    must(weft_chan_close(gate));
    must(weft_waitgroup_wait(NULL, &finished));
    weft_chan_free(gate);
    return (result){each, "bytes/task", sum};
}

/* Go has no such workload: its tasks get their stacks at once. These wait behind one that is parked. */
result unstarted(void)
{
    weft_chan *gate = must_have(weft_chan_new(0, 0));
    weft_pool *pool = must_have(weft_pool_new(&(weft_pool_options){.workers = 1, .queue = SIZE_MAX}));
    int64_t before = memory_bytes();
    weft_waitgroup_add(&started, MILLION);
    weft_waitgroup_add(&finished, MILLION);
    for (int i = 0; i < MILLION; i++)
        must(weft_pool_submit(NULL, pool, wait_at_gate, gate));
    double each = (double)(memory_bytes() - before) / MILLION;
    must(weft_chan_close(gate));
    weft_pool_free(pool);
    weft_chan_free(gate);
    return (result){each, "bytes/task", sum};
}

static _Atomic bool stop;

static int hog(weft_ctx *ctx, void *arg)
{
    (void)ctx;
    (void)arg;
    while (!stop)
        continue;
    return 0;
}

result hogged(void)
{
    for (int i = 0; i < 4 * weft_procs(); i++)
        must(weft_go(NULL, hog, NULL));
    weft_duration late[NAPS * 10];
    for (int i = 0; i < NAPS * scale; i++) {
        weft_time start = weft_now();
        must(weft_sleep(NULL, WEFT_MS));
        late[i] = weft_now() - start - WEFT_MS;
    }
    stop = true;
    return percentile(late, NAPS * scale, 99, "us-late-p99");
}
