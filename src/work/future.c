#include "work/executor.h"
#include "work/worker.h"
#include <stdlib.h>
#include <weft/future.h>

int weft_pool_submit_future(weft_ctx *ctx, weft_pool *pool, weft_task *task, void *arg, weft_future **future)
{
    *future = NULL;
    weft_future *made = malloc(sizeof *made);
    if (!made)
        return -ENOMEM;
    *made =
        (weft_future){.executor_id = pool->executor.ancestors[0], .references = 2, .site = __builtin_return_address(0)};
    /* Before the task can run, since it may look there. */
    *future = made;
    weft__job job = {task, ctx, arg, made};
    int err = weft__executor_submit(&pool->executor, &job, true);
    if (err) {
        *future = NULL;
        free(made);
    }
    return err;
}

/* Runs the future's job on the caller's worker, if it is still queued. */
static void run_inline(weft_future *future, weft__worker *worker)
{
    weft__executor *executor = worker->executor;
    weft__job_ring *jobs = &executor->jobs;
    weft__enter_and_lock(&executor->lock);
    size_t position = future->position;
    if (position - jobs->head >= jobs->tail - jobs->head || weft__job_at(jobs, position)->future != future) {
        weft__unlock_and_leave(&executor->lock);
        return;
    }
    weft__job job = weft__job_ring_take(jobs, position);
    weft__executor_admit(executor);
    weft__start_workers(executor, 1);
    weft__unlock_and_leave(&executor->lock);

    int result = weft__run_job(worker, &job);

    weft__enter_and_lock(&executor->lock);
    weft__executor_count(executor, result);
    weft__unlock_and_leave(&executor->lock);
}

int weft_future_wait(weft_ctx *ctx, weft_future *future)
{
    int err = weft__ctx_err(ctx);
    if (err)
        return err;
    weft__scope *scope = weft__current_scope();
    weft__worker *worker = scope ? scope->worker : NULL;
    if (worker && worker->executor->ancestors[0] == future->executor_id && !future->done) {
        if (future->worker == worker)
            return WEFT_EDEADLOCK;
        run_inline(future, worker);
    }
    weft__enter_and_lock(&future->lock);
    if (!future->done) {
        err = weft__unlock_and_wait(
            ctx,
            (weft__wait_request){{WEFT__FOR_RESULT, future, future->site}, &future->lock, .queue = &future->waiters});
    } else {
        err = future->result;
        weft__unlock_and_leave(&future->lock);
    }
    if (weft__tsan_active() && future->done)
        weft__race_acquire(future);
    return err;
}

bool weft_future_done(const weft_future *future)
{
    bool done = future->done;
    if (done)
        weft__race_acquire(future);
    return done;
}

void weft_future_free(weft_future *future)
{
    if (!future)
        return;
    weft__waitq_drain(&future->waiters, &future->lock, "a future");
    weft__future_drop(future);
}
