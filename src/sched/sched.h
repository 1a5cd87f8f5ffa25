/* The state that the scheduler's files share: the processors, the global queue and the scheduler's lock.
 *
 * A processor is the right to run fibers, with a run queue and timers. A thread can lose its processor at any moment,
 * and finds out when it next locks that queue. idle.h says which thread is responsible for work that is waiting. */
#ifndef WEFT_SCHED_SCHED_H
#define WEFT_SCHED_SCHED_H

#include "sched/idle.h"
#include "sched/run_queue.h"
#include "sched/timers.h"

enum {
    WEFT__LONG_QUEUE = 64,    /* worth sharing, however fast it moves */
    WEFT__CHECKS_EVERY = 128, /* turns; spreads the cost of a switch to the scheduler stack and a clock read */
};

typedef struct weft__proc {
    _Alignas(WEFT__CACHE_LINE) weft__run_queue queue;
    _Atomic(weft__thread *) owner; /* changes under both the scheduler's lock and the queue's */
    _Atomic int until_checks;      /* turns until its thread checks timers, I/O and the global queue */
    weft_time fibers_due;          /* under the queue's lock; see keep_fair() */
    _Atomic int blocking_credit;   /* see blocking.h */
    _Atomic uint64_t steals;       /* by its owners */
    _Alignas(WEFT__CACHE_LINE) weft__timers timers;
    _Alignas(WEFT__CACHE_LINE) weft__link idle_link;
    _Atomic unsigned skipped_steals; /* searches that left its work alone since the last steal; a hint */
    _Atomic unsigned turns_seen;     /* its owner's, by the last search; a hint */
} weft__proc;

/* The bits of `tracing`: for a trace, and for a profile of waits. */
enum { WEFT__TRACE_TURNS = 1, WEFT__TRACE_WAITS = 2 };

typedef struct weft__scheduler {
    /* Read on fast paths, and written rarely. */
    _Alignas(WEFT__CACHE_LINE) _Atomic int procs; /* weft__procs[0 .. procs) may have an owner */
    _Atomic int procs_used;                       /* and those up to here may still have work or timers */
    _Atomic bool tasks_paused;                    /* see limits.h */
    _Atomic uint8_t tracing;                      /* unless 0, every turn begins and ends on the scheduler stack */
    _Atomic bool stopping;
    _Atomic weft_time coarse_now; /* at most a round of the keeper behind */

    weft__mask owned; /* the processors that have an owner */

    _Alignas(WEFT__CACHE_LINE) weft__futex_mutex lock;
    weft__list returning, held;
    _Atomic uint64_t preemptions, handoffs;

    /* Read at every visit to the scheduler stack, and so kept away from the lock. */
    _Alignas(WEFT__CACHE_LINE) _Atomic int threads, pinned, returning_count, held_count, forced_count;
    _Atomic bool thread_starting;
    _Atomic weft_time held_due; /* when a held thread goes ahead of other work */
    bool returning_goes_first;

    _Alignas(WEFT__CACHE_LINE) weft__run_queue global; /* from threads that have no processor */
} weft__scheduler;

extern weft__scheduler weft__sched WEFT__HIDDEN;
extern weft__proc weft__procs[WEFT__MAX_PROCS] WEFT__HIDDEN;

static inline void weft__lock_scheduler(void)
{
    weft__futex_lock(&weft__sched.lock);
}

static inline void weft__unlock_scheduler(void)
{
    weft__futex_unlock(&weft__sched.lock);
}

WEFT__INLINE bool weft__has_proc(const weft__thread *thread)
{
    return weft__load_relaxed(&thread->proc->owner) == thread;
}

/* Those that are not idle. */
static inline int weft__busy_procs(void)
{
    return weft__sched.procs - weft__idle_procs();
}

/* A hint: how much of the queue may run now. */
static inline size_t weft__runnable(const weft__run_queue *queue)
{
    return weft__load_relaxed(&weft__sched.tasks_paused) ? weft__load_relaxed(&queue->fiber_count)
                                                         : weft__run_queue_length(queue);
}

static inline void weft__note_time(weft_time now)
{
    if (now - weft__load_relaxed(&weft__sched.coarse_now) > WEFT_MS)
        weft__store_relaxed(&weft__sched.coarse_now, now);
}

/* Counts the end of a turn. False if the thread should go to the scheduler stack for its periodic checks first. */
WEFT__INLINE bool weft__next_turn(weft__thread *thread)
{
    int left = weft__load_relaxed(&thread->proc->until_checks) - 1;
    weft__store_relaxed(&thread->proc->until_checks, left);
    weft__add_relaxed(&thread->turns, 1);
    return weft__likely(left >= 0) && weft__likely(!weft__load_relaxed(&weft__sched.tracing));
}

#endif
