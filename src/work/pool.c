#include "work/executor.h"
#include "work/worker.h"
#include <stdlib.h>
#include <weft/runtime.h>

weft_pool *weft_pool_new(const weft_pool_options *options)
{
    weft_pool_options given = options ? *options : (weft_pool_options){0};
    weft_pool *pool = weft__stack_order(given.stack_size) < 0 ? NULL : malloc(sizeof *pool);
    if (!pool)
        return NULL;
    if (!given.workers)
        given.workers = (size_t)weft_procs();
    weft__executor_init(&pool->executor, &given, __builtin_return_address(0));
    return pool;
}

int weft_pool_submit(weft_ctx *ctx, weft_pool *pool, weft_task *task, void *arg)
{
    weft__job job = {task, ctx, arg, NULL};
    return weft__executor_submit(&pool->executor, &job, true);
}

int weft_pool_try_submit(weft_ctx *ctx, weft_pool *pool, weft_task *task, void *arg)
{
    weft__job job = {task, ctx, arg, NULL};
    return weft__executor_submit(&pool->executor, &job, false);
}

int weft_pool_resize(weft_pool *pool, size_t workers)
{
    if (!workers)
        return -EINVAL;
    weft__executor *executor = &pool->executor;
    weft__enter_and_lock(&executor->lock);
    executor->limit = workers;
    if (executor->workers > workers)
        weft__wake_idle_workers(executor, executor->workers - workers);
    weft__executor_admit(executor);
    weft__start_workers(executor, 1);
    weft__unlock_and_leave(&executor->lock);
    return 0;
}

void weft_pool_close(weft_pool *pool)
{
    weft__executor_close(&pool->executor);
}

void weft_pool_reopen(weft_pool *pool)
{
    weft__enter_and_lock(&pool->executor.lock);
    pool->executor.closed = false;
    weft__unlock_and_leave(&pool->executor.lock);
}

int weft_pool_wait(weft_ctx *ctx, weft_pool *pool)
{
    return weft__executor_wait(ctx, &pool->executor);
}

void weft_pool_free(weft_pool *pool)
{
    if (!pool)
        return;
    weft__executor_destroy(&pool->executor, "a pool");
    weft__race_free(pool);
}

void *weft_pool_worker_state(void)
{
    weft__scope *scope = weft__current_scope();
    return scope && scope->worker ? scope->worker->state : NULL;
}

void weft_pool_get_counters(weft_pool *pool, weft_pool_counters *counters)
{
    weft__executor *executor = &pool->executor;
    weft__enter_and_lock(&executor->lock);
    size_t blocked = weft__load_relaxed(&executor->submitters.length);
    *counters = (weft_pool_counters){
        .limit = executor->limit,
        .workers = executor->workers,
        .running = executor->running,
        .queued = executor->jobs.count,
        .blocked = blocked,
        .accepted = executor->completed + executor->running + executor->jobs.count,
        .refused = executor->refused - blocked,
        .completed = executor->completed,
        .failed = executor->failed,
        .panicked = executor->panicked,
    };
    weft__unlock_and_leave(&executor->lock);
}
