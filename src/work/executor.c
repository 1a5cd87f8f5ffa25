#include "work/executor.h"
#include "os/clock.h"
#include "os/report.h"
#include "sched/runtime.h"
#include "work/worker.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 16 }; /* small, since a group may have only a few tasks; it doubles */

void weft__executor_init(weft__executor *executor, const weft_pool_options *options, const void *site)
{
    static _Atomic uint64_t identities;
    *executor =
        (weft__executor){.limit = options->workers, .options = *options, .site = site, .ancestors = {++identities}};
    if (options->name) {
        (void)snprintf(executor->name, sizeof executor->name, "%s", options->name);
        executor->options.name = executor->name;
    }
}

/* With too many ancestors, the nearest ones and the outermost are kept, since tasks are likeliest to submit to
 * those. */
void weft__executor_inherit(weft__executor *executor)
{
    weft__scope *scope = weft__current_scope();
    if (!scope || !scope->worker)
        return;
    const uint64_t *outer = scope->worker->executor->ancestors;
    size_t dropped = outer[WEFT__MAX_ANCESTORS - 1] ? 1 : 0;
    executor->ancestors[1] = outer[0];
    memcpy(&executor->ancestors[2], &outer[1 + dropped], (WEFT__MAX_ANCESTORS - 2) * sizeof *outer);
}

static bool is_nested_call(const weft__executor *executor)
{
    weft__scope *scope = weft__current_scope();
    for (int i = 0; scope && scope->worker && i < WEFT__MAX_ANCESTORS; i++)
        if (scope->worker->executor->ancestors[i] == executor->ancestors[0])
            return true;
    return false;
}

/* Doubles the ring, dropping the lock to allocate. False without memory. */
static WEFT__COLD bool grow(weft__executor *executor)
{
    size_t capacity = executor->jobs.capacity ? 2 * executor->jobs.capacity : FIRST_CAPACITY;
    weft__unlock_and_leave(&executor->lock);
    weft__job *slots = malloc(capacity * sizeof *slots);
    bool allocated = slots != NULL;
    weft__enter_and_lock(&executor->lock);
    if (allocated && capacity > executor->jobs.capacity)
        slots = weft__job_ring_move(&executor->jobs, slots, capacity);
    weft__unlock_and_leave(&executor->lock);
    free(slots);
    weft__enter_and_lock(&executor->lock);
    return allocated;
}

/* Undoes weft__enter_and_lock(). Once a submitter has been woken the executor may be gone, so it counts as refused from
 * the start of its wait, and admission takes that back. */
static int unlock_and_wait_for_room(weft__executor *executor, weft__job *job)
{
    weft_duration timeout = executor->options.submit_timeout;
    weft__wait_request request = {{WEFT__TO_SUBMIT, executor, executor->site},
                                  &executor->lock,
                                  &executor->submitters,
                                  job,
                                  .deadline = timeout > 0 ? weft__later(weft_now(), timeout) : 0};
    executor->refused++;
    executor->unadmitted++;
    int err = weft__unlock_and_wait(job->ctx, request);
    return err == WEFT__TIMED_OUT ? WEFT_EFULL : err;
}

WEFT__INLINE int offer(weft__executor *executor, weft__job *job, bool waits)
{
    int err = 0;
    weft__enter_and_lock(&executor->lock);
    while (weft__unlikely(weft__job_ring_room(&executor->jobs) <= weft__load_relaxed(&executor->submitters.length)) &&
           !err)
        err = grow(executor) ? 0 : -ENOMEM;
    if (executor->closed)
        err = WEFT_ECLOSED;
    if (weft__ctx_err(job->ctx))
        err = weft__ctx_err(job->ctx);
    if (!err && !weft__executor_has_room(executor) && !is_nested_call(executor)) {
        size_t max_blocked = executor->options.max_blocked;
        if (waits && (!max_blocked || weft__load_relaxed(&executor->submitters.length) < max_blocked))
            return unlock_and_wait_for_room(executor, job);
        err = waits ? WEFT_EFULL : WEFT_EAGAIN;
    }
    if (weft__likely(!err)) {
        weft__executor_enqueue(executor, job);
        /* Without memory for another worker, one that exists will get to the job. */
        if (!executor->starting && weft__start_workers(executor, 1) != 0 && !executor->workers) {
            weft__job_ring_take(&executor->jobs, executor->jobs.tail - 1);
            weft__count_task(false);
            err = -ENOMEM;
        }
    }
    if (weft__unlikely(err)) {
        executor->refused++;
        if (!executor->first_refusal && err != WEFT_EAGAIN)
            executor->first_refusal = err;
    }
    weft__unlock_and_leave(&executor->lock);
    return err;
}

int weft__executor_submit_plain(weft__executor *executor, weft__job *job, bool waits)
{
    weft_ctx *held = executor->group_ctx ? NULL : job->ctx;
    weft__start();
    if (held)
        weft__ctx_hold(held);
    int err = offer(executor, job, waits);
    if (err && held)
        weft__ctx_drop(held);
    return err;
}

int weft__executor_submit_tsan(weft__executor *executor, weft__job *job, bool waits, const void *site)
{
    weft__submission *box = malloc(sizeof *box);
    if (!box)
        return -ENOMEM;
    *box = (weft__submission){job->arg, site};
    job->arg = box;
    weft__race_release(box);
    int err = weft__executor_submit_plain(executor, job, waits);
    size_t room;
    if (err)
        free(box);
    else if (!__builtin_add_overflow(executor->limit, executor->options.queue, &room))
        weft__race_take_slots(&executor->accepting_order, 1, room);
    return err;
}

int weft__executor_wait(weft_ctx *ctx, weft__executor *executor)
{
    if (weft__own_worker(executor))
        return WEFT_EDEADLOCK;
    int err = weft__ctx_err(ctx);
    if (err)
        return err;
    weft__enter_and_lock(&executor->lock);
    if (executor->running || executor->jobs.count) {
        err = weft__unlock_and_wait(ctx, (weft__wait_request){{WEFT__FOR_TASKS, executor, executor->site},
                                                              &executor->lock,
                                                              .queue = &executor->done_waiters});
    } else {
        err = weft__executor_outcome(executor);
        weft__unlock_and_leave(&executor->lock);
    }
    if (!err || !ctx) /* a wait with a context has no outcome of its own */
        weft__race_acquire(executor);
    return err;
}

void weft__executor_close(weft__executor *executor)
{
    weft__enter_and_lock(&executor->lock);
    executor->closed = true;
    weft__executor_wake_all(&executor->submitters, WEFT_ECLOSED);
    weft__wake_idle_workers(executor, SIZE_MAX);
    weft__unlock_and_leave(&executor->lock);
}

void weft__executor_destroy(weft__executor *executor, const char *what)
{
    if (weft__own_worker(executor))
        weft__fatal("%s was freed by one of its own tasks", what);
    weft__executor_close(executor);
    weft__enter_and_lock(&executor->lock);
    if (executor->workers)
        weft__unlock_and_wait(NULL, (weft__wait_request){{WEFT__FOR_TASKS, executor, executor->site},
                                                         &executor->lock,
                                                         .queue = &executor->exit_waiters});
    else
        weft__unlock_and_leave(&executor->lock);
    weft__waitq_drain(&executor->submitters, &executor->lock, what);
    weft__waitq_drain(&executor->done_waiters, &executor->lock, what);
    weft__race_acquire(executor);
    free(executor->jobs.slots);
}
