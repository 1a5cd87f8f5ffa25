/* Processors, and which thread has which. Call these inside the runtime.
 *
 * A processor is the right to run fibers, with a run queue and timers. A thread can lose its processor at any moment,
 * and finds out when it next locks that queue. idle.h says who looks after work that is waiting. */
#ifndef WEFT_SCHED_SCHED_H
#define WEFT_SCHED_SCHED_H

#include "sched/idle.h"
#include "sched/run_queue.h"
#include "sched/timers.h"

enum {
    WEFT__LONG_QUEUE = 64, /* worth sharing, however fast it moves */
    WEFT__CHORES_EVERY = 128,
};

typedef struct weft__proc {
    _Alignas(WEFT__CACHE_LINE) weft__run_queue queue;
    _Atomic(weft__thread *) owner; /* changes under both the scheduler's lock and the queue's */
    _Atomic int until_chores;      /* turns until its thread goes home to look at timers, I/O and the global queue */
    weft_time fibers_due;          /* under the queue's lock; see keep_fair() */
    _Atomic int blocking_credit;   /* see blocking.h */
    _Atomic uint64_t steals;       /* by its owners */
    _Alignas(WEFT__CACHE_LINE) weft__timers timers;
    _Alignas(WEFT__CACHE_LINE) weft__link idle_link;
    _Atomic unsigned spared;     /* searches that have left it its work since the last theft; a hint */
    _Atomic unsigned turns_seen; /* its owner's, by the last search; a hint */
} weft__proc;

/* The bits of `tracing`: for a trace, and for a profile of waits. */
enum { WEFT__TRACE_TURNS = 1, WEFT__TRACE_WAITS = 2 };

typedef struct weft__scheduler {
    /* Read on fast paths, and written rarely. */
    _Alignas(WEFT__CACHE_LINE) _Atomic int procs; /* weft__procs[0 .. procs) may have an owner */
    _Atomic int procs_used;                       /* and those up to here may still have work or timers */
    _Atomic bool tasks_paused;                    /* see limits.h */
    _Atomic uint8_t tracing;                      /* unless 0, every turn begins and ends at home */
    _Atomic bool stopping;
    _Atomic weft_time coarse_now; /* at most a round of the keeper behind */

    weft__mask owned; /* the processors that have an owner */

    _Alignas(WEFT__CACHE_LINE) weft__waking_lock lock;
    weft__list returning, held;
    _Atomic uint64_t preemptions, handoffs;

    /* Read at every visit home, and so kept away from the lock. */
    _Alignas(WEFT__CACHE_LINE) _Atomic int threads, pinned, returning_count, held_count, released_count;
    _Atomic bool thread_starting;
    _Atomic weft_time held_due; /* when a held thread goes ahead of other work */
    bool returning_goes_first;

    _Alignas(WEFT__CACHE_LINE) weft__run_queue global; /* from threads that have no processor */
} weft__scheduler;

extern weft__scheduler weft__sched WEFT__HIDDEN;
extern weft__proc weft__procs[WEFT__MAX_PROCS] WEFT__HIDDEN;

static inline void weft__lock_scheduler(void)
{
    weft__waking_lock_take(&weft__sched.lock);
}

static inline void weft__unlock_scheduler(void)
{
    weft__waking_lock_give_back(&weft__sched.lock);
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

/* Counts the end of a turn. False if the thread should go home for its chores first. */
WEFT__INLINE bool weft__next_turn(weft__thread *thread)
{
    int left = weft__load_relaxed(&thread->proc->until_chores) - 1;
    weft__store_relaxed(&thread->proc->until_chores, left);
    weft__add_relaxed(&thread->turns, 1);
    return weft__likely(left >= 0) && weft__likely(!weft__load_relaxed(&weft__sched.tracing));
}

/* wake.c */

/* Sets a thread searching on an idle processor, unless there is none or one searches already. */
void weft__wake_searcher(void);

/* For the monitor: does so now if it was put off (see deferral.h). */
void weft__wake_deferred_searcher(void);

/* A watcher is enough for a short queue that a running thread is likely to get to. */
WEFT__INLINE bool weft__needs_searcher(const weft__run_queue *queue)
{
    return weft__lacks_searcher() &&
           (!weft__has_watcher() || !weft__busy_procs() || weft__run_queue_length(queue) >= WEFT__LONG_QUEUE);
}

/* After work was added to `queue`. */
WEFT__INLINE void weft__announce(const weft__run_queue *queue)
{
    if (weft__needs_searcher(queue))
        weft__wake_searcher();
}

/* After many fibers were added to `queue` at once: shares them out among the idle processors. */
void weft__spread_fibers(weft__run_queue *queue);

/* After a timer was set for `when`, or with WEFT_FOREVER a descriptor was registered. */
void weft__wake_by(weft_time when);

/* After a processor became idle, or the last searcher stopped: wakes a thread if anything is unattended. */
void weft__attend(void);

/* For a thread that has found work: ends its search, if any, and passes that on if more is unattended. */
void weft__stop_searching(weft__thread *thread);

/* Has every sleeping thread see whether it is still needed, after `stopping` was set or processors were retired. */
void weft__wake_all_sleepers(void);

/* Queued work, by whether its queue has a thread that may get to it. */
typedef enum weft__work { WEFT__NO_WORK, WEFT__OWNED_WORK, WEFT__UNOWNED_WORK } weft__work;

/* The check after a search has ended. It passes over one item in the queue of `except`, which may be NULL. */
weft__work weft__look_for_work(const weft__thread *except);

/* Whether timers or descriptors wait, and there is no sentinel. */
bool weft__needs_sentinel(void);

/* sleep.c */

/* Gives up the thread's processor, and sleeps until it has one. With `watch` it looks again soon.
 * False if the thread should exit. */
bool weft__go_idle(weft__thread *thread, bool watch);

/* procs.c: ownership. These need the scheduler's lock. */

void weft__set_owner(weft__proc *proc, weft__thread *owner);

/* A thread that weft__serve_line() let run without a processor counts as preempted until this: until it is held
 * again, or its turn is over. */
void weft__end_release(weft__thread *thread);

/* These take it themselves. */

void weft__resize(int procs);

/* Takes `proc` from `owner`, if it still has it, and passes it on. */
bool weft__evict(weft__proc *proc, weft__thread *owner);

/* For a thread at home: passes its processor to a thread that waits with a fiber, if that one's turn has come. */
bool weft__make_way(weft__thread *thread, bool has_work, weft_time now);

/* For a thread with a fiber: gives up its processor if it has one, and waits in line for another.
 * `as` is WEFT__RETURNING or WEFT__HELD. */
void weft__wait_for_proc(weft__thread *thread, weft__thread_state as);

/* For the monitor: gives an idle processor to a waiting thread, or lets a held one that is long overdue run without. */
void weft__serve_line(weft_time now);

/* steal.c */

/* Moves a share of the global queue, and of a processor that has no thread, to the thread's own queue. */
bool weft__adopt_work(weft__thread *thread);

/* Looks for work on other processors for a short while. Sets `*watch` if it should look again soon. */
bool weft__steal_work(weft__thread *thread, bool *watch);

/* schedule.c */

/* Runs fibers until the thread is to exit. */
void weft__schedule(weft__thread *thread);

#endif
