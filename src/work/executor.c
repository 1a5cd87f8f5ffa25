#include "work/executor.h"
#include "os/clock.h"
#include "os/report.h"
#include "sched/runtime.h"
#include "work/worker.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 16 };

void weft__crew_init(weft__crew *crew, const weft_pool_options *options, const void *site)
{
    static _Atomic uint64_t identities;
    *crew = (weft__crew){.limit = options->workers, .options = *options, .site = site, .lineage = {++identities}};
    if (options->name) {
        (void)snprintf(crew->name, sizeof crew->name, "%s", options->name);
        crew->options.name = crew->name;
    }
}

/* When the lineage is too long, the nearest and the outermost are kept: those are the ones that tasks know. */
void weft__crew_inherit(weft__crew *crew)
{
    weft__scope *scope = weft__current_scope();
    if (!scope || !scope->worker)
        return;
    const uint64_t *outer = scope->worker->crew->lineage;
    size_t dropped = outer[WEFT__MAX_LINEAGE - 1] ? 1 : 0;
    crew->lineage[1] = outer[0];
    memcpy(&crew->lineage[2], &outer[1 + dropped], (WEFT__MAX_LINEAGE - 2) * sizeof *outer);
}

static bool is_nested_call(const weft__crew *crew)
{
    weft__scope *scope = weft__current_scope();
    for (int i = 0; scope && scope->worker && i < WEFT__MAX_LINEAGE; i++)
        if (scope->worker->crew->lineage[i] == crew->lineage[0])
            return true;
    return false;
}

/* Doubles the ring, dropping the lock to allocate. False without memory. */
static WEFT__COLD bool grow(weft__crew *crew)
{
    size_t capacity = crew->jobs.capacity ? 2 * crew->jobs.capacity : FIRST_CAPACITY;
    weft__release(&crew->lock);
    weft__job *slots = malloc(capacity * sizeof *slots);
    bool allocated = slots != NULL;
    weft__acquire(&crew->lock);
    if (allocated && capacity > crew->jobs.capacity)
        slots = weft__job_ring_move(&crew->jobs, slots, capacity);
    weft__release(&crew->lock);
    free(slots);
    weft__acquire(&crew->lock);
    return allocated;
}

/* Undoes weft__acquire(). Once a submitter has been woken the crew may be gone, so it counts as refused from the
 * start of its wait, and admission takes that back. */
static int release_and_wait_for_room(weft__crew *crew, weft__job *job)
{
    weft_duration timeout = crew->options.submit_timeout;
    weft__wait_request request = {{WEFT__TO_SUBMIT, crew, crew->site},
                                  &crew->lock,
                                  &crew->submitters,
                                  job,
                                  .deadline = timeout > 0 ? weft__later(weft_now(), timeout) : 0};
    crew->refused++;
    crew->unadmitted++;
    int err = weft__release_and_wait(job->ctx, request);
    return err == WEFT__TIMED_OUT ? WEFT_EFULL : err;
}

WEFT__INLINE int offer(weft__crew *crew, weft__job *job, bool waits)
{
    int err = 0;
    weft__acquire(&crew->lock);
    while (weft__unlikely(weft__job_ring_room(&crew->jobs) <= weft__load_relaxed(&crew->submitters.length)) && !err)
        err = grow(crew) ? 0 : -ENOMEM;
    if (crew->closed)
        err = WEFT_ECLOSED;
    if (weft__ctx_err(job->ctx))
        err = weft__ctx_err(job->ctx);
    if (!err && !weft__crew_has_room(crew) && !is_nested_call(crew)) {
        size_t max_blocked = crew->options.max_blocked;
        if (waits && (!max_blocked || weft__load_relaxed(&crew->submitters.length) < max_blocked))
            return release_and_wait_for_room(crew, job);
        err = waits ? WEFT_EFULL : WEFT_EAGAIN;
    }
    if (weft__likely(!err)) {
        weft__crew_enqueue(crew, job);
        /* Without memory for another worker, one that exists will get to the job. */
        if (!crew->coming && weft__crew_recruit(crew, 1) != 0 && !crew->workers) {
            weft__job_ring_take(&crew->jobs, crew->jobs.tail - 1);
            weft__count_task(false);
            err = -ENOMEM;
        }
    }
    if (weft__unlikely(err)) {
        crew->refused++;
        if (!crew->first_refusal && err != WEFT_EAGAIN)
            crew->first_refusal = err;
    }
    weft__release(&crew->lock);
    return err;
}

int weft__crew_submit_unwatched(weft__crew *crew, weft__job *job, bool waits)
{
    weft_ctx *held = crew->group_ctx ? NULL : job->ctx;
    weft__start();
    if (held)
        weft__ctx_hold(held);
    int err = offer(crew, job, waits);
    if (err && held)
        weft__ctx_drop(held);
    return err;
}

int weft__crew_submit_watched(weft__crew *crew, weft__job *job, bool waits, const void *site)
{
    weft__submission *box = malloc(sizeof *box);
    if (!box)
        return -ENOMEM;
    *box = (weft__submission){job->arg, site};
    job->arg = box;
    weft__race_release(box);
    int err = weft__crew_submit_unwatched(crew, job, waits);
    size_t room;
    if (err)
        free(box);
    else if (!__builtin_add_overflow(crew->limit, crew->options.queue, &room))
        weft__race_take_slots(&crew->accepting_order, 1, room);
    return err;
}

int weft__crew_wait(weft_ctx *ctx, weft__crew *crew)
{
    if (weft__own_worker(crew))
        return WEFT_EDEADLOCK;
    int err = weft__ctx_err(ctx);
    if (err)
        return err;
    weft__acquire(&crew->lock);
    if (crew->running || crew->jobs.count) {
        err = weft__release_and_wait(
            ctx, (weft__wait_request){{WEFT__FOR_CREW, crew, crew->site}, &crew->lock, .queue = &crew->watchers});
    } else {
        err = weft__crew_outcome(crew);
        weft__release(&crew->lock);
    }
    if (!err || !ctx) /* a wait with a context has no outcome of its own */
        weft__race_acquire(crew);
    return err;
}

void weft__crew_close(weft__crew *crew)
{
    weft__acquire(&crew->lock);
    crew->closed = true;
    weft__crew_wake_all(&crew->submitters, WEFT_ECLOSED);
    weft__crew_wake_idle(crew, SIZE_MAX);
    weft__release(&crew->lock);
}

void weft__crew_destroy(weft__crew *crew, const char *what)
{
    if (weft__own_worker(crew))
        weft__fatal("%s was freed by one of its own tasks", what);
    weft__crew_close(crew);
    weft__acquire(&crew->lock);
    if (crew->workers)
        weft__release_and_wait(
            NULL, (weft__wait_request){{WEFT__FOR_CREW, crew, crew->site}, &crew->lock, .queue = &crew->buriers});
    else
        weft__release(&crew->lock);
    weft__waitq_drain(&crew->submitters, &crew->lock, what);
    weft__waitq_drain(&crew->watchers, &crew->lock, what);
    weft__race_acquire(crew);
    free(crew->jobs.slots);
}
