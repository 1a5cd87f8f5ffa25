/* An executor is the inside of a pool or a group: a queue of accepted tasks, called jobs, and the workers that run
 * them.
 *
 * A worker is a fiber that runs one job after another, and there are never more than `limit`. This holds under the
 * lock: while a job is queued and the limit allows, some worker is `starting`, and it starts the next worker when it
 * takes a job. So short jobs run back to back on one fiber, and jobs that wait or run long get as many as they need. */
#ifndef WEFT_WORK_EXECUTOR_STATE_H
#define WEFT_WORK_EXECUTOR_STATE_H

#include "sync/scope.h"
#include "sync/wait.h"
#include "work/future_state.h"
#include "work/job_ring.h"
#include <weft/pool.h>

enum { WEFT__MAX_ANCESTORS = 8 }; /* one cache line of ids; see weft__executor_inherit() for deeper nesting */

typedef struct weft__executor {
    weft__spinlock lock;
    unsigned starting;   /* workers that were started or woken, and have not looked at the queue yet */
    weft__job_ring jobs; /* with room for the job of each blocked submitter */
    size_t running;
    size_t limit;
    size_t workers;
    size_t exiting; /* of those, the ones that are destroying their state */
    uint64_t completed;
    weft__waitq submitters;   /* `data` points to the job */
    weft__waitq idle;         /* the latest first, so that the others expire */
    weft__waitq done_waiters; /* wait until no job is left */
    weft__waitq exit_waiters; /* wait until no worker is left */
    bool closed;
    uint64_t refused;  /* includes the submitters that are blocked */
    size_t unadmitted; /* submitters that began to wait and have not been accepted */
    int first_refusal; /* of a submitter that did not wait, other than WEFT_EAGAIN */
    uint64_t failed, panicked;
    _Atomic int first_error; /* of a group's jobs; needs no lock */

    /* Constant. */
    weft_pool_options options;
    char name[WEFT__NAME_SIZE];
    const void *site;
    weft_ctx *group_ctx; /* of all its jobs, which a failure cancels; NULL in a pool, whose jobs hold their own */
    /* Its own id, then those of the executors whose tasks made it. Its tasks must not wait on their limits. */
    uint64_t ancestors[WEFT__MAX_ANCESTORS];

    weft__race_slots running_order, accepting_order; /* see run_job_as_tsan_thread() in worker.c */
} weft__executor;

typedef struct weft__worker {
    weft__executor *executor;
    void *state;
    bool has_state;
    bool woke_submitter; /* since it last yielded */
} weft__worker;

/* Under ThreadSanitizer, it stands in for a job's `arg`. */
typedef struct weft__submission {
    void *arg;
    const void *site;
} weft__submission;

struct weft_pool {
    weft__executor executor;
};

/* The worker of `executor` that the caller runs on, or NULL. */
WEFT__INLINE weft__worker *weft__own_worker(const weft__executor *executor)
{
    weft__scope *scope = weft__current_scope();
    return scope && scope->worker && scope->worker->executor == executor ? scope->worker : NULL;
}

/* The rest need the lock. */

WEFT__INLINE bool weft__executor_has_room(const weft__executor *executor)
{
    size_t unfinished = executor->running + executor->jobs.count;
    return unfinished < executor->limit || unfinished - executor->limit < executor->options.queue;
}

WEFT__INLINE void weft__executor_enqueue(weft__executor *executor, const weft__job *job)
{
    size_t position = weft__job_ring_push(&executor->jobs, job);
    if (job->future)
        weft__future_queued(job->future, position);
    weft__count_task(true);
}

/* Accepts the jobs of blocked submitters while there is room. */
void weft__executor_admit(weft__executor *executor);

/* Counts a job's result. */
WEFT__INLINE void weft__executor_count(weft__executor *executor, int result)
{
    executor->completed++;
    if (weft__unlikely(result)) {
        executor->failed++;
        executor->panicked += result == WEFT_EPANIC;
    }
}

/* What a wait for the executor returns once no job is left. */
WEFT__INLINE int weft__executor_outcome(const weft__executor *executor)
{
    if (!executor->group_ctx)
        return 0;
    if (executor->first_error)
        return executor->first_error;
    /* A submitter that waited cannot record its refusal, because the group may be gone by then. */
    return executor->first_refusal || !executor->unadmitted ? executor->first_refusal
                                                            : weft__ctx_err(executor->group_ctx);
}

/* Wakes every waiter of one of its queues. */
void weft__executor_wake_all(weft__waitq *queue, int result);

#endif
