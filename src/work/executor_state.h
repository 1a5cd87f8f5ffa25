/* A crew is the engine of a pool or a group: a queue of accepted jobs, and the workers that drain it.
 *
 * A worker is a fiber that runs one job after another, and there are never more than `limit`. Under the lock: while a
 * job is queued and the limit allows, some worker is `coming`, and will call the next when it takes a job. So short
 * jobs run back to back on one fiber, and jobs that wait or last get as many as they need. */
#ifndef WEFT_WORK_EXECUTOR_STATE_H
#define WEFT_WORK_EXECUTOR_STATE_H

#include "sync/scope.h"
#include "sync/wait.h"
#include "work/future_state.h"
#include "work/job_ring.h"
#include <weft/pool.h>

enum { WEFT__MAX_LINEAGE = 8 };

typedef struct weft__crew {
    weft__lock lock;
    unsigned coming;     /* workers that were started or woken, and have not looked at the queue yet */
    weft__job_ring jobs; /* with room for the job of each blocked submitter */
    size_t running;
    size_t limit;
    size_t workers;
    size_t leaving; /* of those, the ones that are destroying their state */
    uint64_t completed;
    weft__waitq submitters; /* `data` points to the job */
    weft__waitq idle;       /* the latest first, so that the others expire */
    weft__waitq watchers;   /* wait until no job is left */
    weft__waitq buriers;    /* wait until no worker is left */
    bool closed;
    uint64_t refused;  /* with the blocked submitters */
    size_t unadmitted; /* submitters that began to wait and have not been accepted */
    int first_refusal; /* of a submitter that did not wait, other than WEFT_EAGAIN */
    uint64_t failed, panicked;
    _Atomic int first_error; /* of a group's jobs; needs no lock */

    /* Constant. */
    weft_pool_options options;
    char name[WEFT__NAME_SIZE];
    const void *site;
    weft_ctx *group_ctx; /* of all its jobs, which a failure cancels; NULL in a pool, whose jobs hold their own */
    /* Its own identity, then those of the crews whose tasks it works for, whose limits it must not wait on. */
    uint64_t lineage[WEFT__MAX_LINEAGE];

    weft__race_slots running_order, accepting_order; /* see perform() in worker.c */
} weft__crew;

typedef struct weft__worker {
    weft__crew *crew;
    void *state;
    bool has_state;
    bool woke_submitter; /* since it last yielded */
} weft__worker;

/* While races are watched, it stands in for a job's `arg`. */
typedef struct weft__submission {
    void *arg;
    const void *site;
} weft__submission;

struct weft_pool {
    weft__crew crew;
};

/* The worker of `crew` that the caller runs on, or NULL. */
WEFT__INLINE weft__worker *weft__own_worker(const weft__crew *crew)
{
    weft__scope *scope = weft__current_scope();
    return scope && scope->worker && scope->worker->crew == crew ? scope->worker : NULL;
}

/* The rest need the lock. */

WEFT__INLINE bool weft__crew_has_room(const weft__crew *crew)
{
    size_t unfinished = crew->running + crew->jobs.count;
    return unfinished < crew->limit || unfinished - crew->limit < crew->options.queue;
}

WEFT__INLINE void weft__crew_enqueue(weft__crew *crew, const weft__job *job)
{
    size_t position = weft__job_ring_push(&crew->jobs, job);
    if (job->future)
        weft__future_queued(job->future, position);
    weft__count_task(true);
}

/* Accepts the jobs of blocked submitters while there is room. */
void weft__crew_admit(weft__crew *crew);

/* Counts a job's result. */
WEFT__INLINE void weft__crew_count(weft__crew *crew, int result)
{
    crew->completed++;
    if (weft__unlikely(result)) {
        crew->failed++;
        crew->panicked += result == WEFT_EPANIC;
    }
}

/* What a wait for the crew returns once no job is left. */
WEFT__INLINE int weft__crew_outcome(const weft__crew *crew)
{
    if (!crew->group_ctx)
        return 0;
    if (crew->first_error)
        return crew->first_error;
    /* A submitter that waited cannot leave word of its refusal: the group may be gone by then. */
    return crew->first_refusal || !crew->unadmitted ? crew->first_refusal : weft__ctx_err(crew->group_ctx);
}

/* Wakes every waiter of one of its queues. */
void weft__crew_wake_all(weft__waitq *queue, int result);

#endif
