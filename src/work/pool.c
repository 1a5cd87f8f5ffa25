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
    weft__crew_init(&pool->crew, &given, __builtin_return_address(0));
    return pool;
}

int weft_pool_submit(weft_ctx *ctx, weft_pool *pool, weft_task *task, void *arg)
{
    weft__job job = {task, ctx, arg, NULL};
    return weft__crew_submit(&pool->crew, &job, true);
}

int weft_pool_try_submit(weft_ctx *ctx, weft_pool *pool, weft_task *task, void *arg)
{
    weft__job job = {task, ctx, arg, NULL};
    return weft__crew_submit(&pool->crew, &job, false);
}

int weft_pool_resize(weft_pool *pool, size_t workers)
{
    if (!workers)
        return -EINVAL;
    weft__crew *crew = &pool->crew;
    weft__acquire(&crew->lock);
    crew->limit = workers;
    if (crew->workers > workers)
        weft__crew_wake_idle(crew, crew->workers - workers);
    weft__crew_admit(crew);
    weft__crew_recruit(crew, 1);
    weft__release(&crew->lock);
    return 0;
}

void weft_pool_close(weft_pool *pool)
{
    weft__crew_close(&pool->crew);
}

void weft_pool_reopen(weft_pool *pool)
{
    weft__acquire(&pool->crew.lock);
    pool->crew.closed = false;
    weft__release(&pool->crew.lock);
}

int weft_pool_wait(weft_ctx *ctx, weft_pool *pool)
{
    return weft__crew_wait(ctx, &pool->crew);
}

void weft_pool_free(weft_pool *pool)
{
    if (!pool)
        return;
    weft__crew_destroy(&pool->crew, "a pool");
    weft__race_free(pool);
}

void *weft_pool_worker_state(void)
{
    weft__scope *scope = weft__current_scope();
    return scope && scope->worker ? scope->worker->state : NULL;
}

void weft_pool_get_counters(weft_pool *pool, weft_pool_counters *counters)
{
    weft__crew *crew = &pool->crew;
    weft__acquire(&crew->lock);
    size_t blocked = weft__load_relaxed(&crew->submitters.length);
    *counters = (weft_pool_counters){
        .limit = crew->limit,
        .workers = crew->workers,
        .running = crew->running,
        .queued = crew->jobs.count,
        .blocked = blocked,
        .accepted = crew->completed + crew->running + crew->jobs.count,
        .refused = crew->refused - blocked,
        .completed = crew->completed,
        .failed = crew->failed,
        .panicked = crew->panicked,
    };
    weft__release(&crew->lock);
}
