/* The idle state: which processors have no thread, and which threads have no work. Only idle.c changes it.
 *
 *   sleeper          a thread without work or a processor
 *   searcher         has a processor, and looks for work on the others
 *   polling thread   the one sleeper that waits in the poller, until the next timer
 *   spare            any other sleeper, on its own event
 *   watcher          the one sleeper of either kind that wakes soon by itself, to check the busy threads' queues
 *
 *              start_searching                  add_sleeper
 *    running  ---------------->  searcher  ------------------->  polling thread or spare
 *             <----------------            <-------------------
 *               end_search                  assign_sleeper, or by itself: remove_sleeper and take_proc_to_search
 *
 * No work is left unattended. While a processor is idle:
 *  - queued work has a searcher or the watcher;
 *  - timers and descriptors have a searcher or the polling thread.
 * Whoever adds work checks this afterwards, and whoever stops searching or watching checks for work afterwards, both
 * with sequentially consistent accesses, so at least one of the two sees the other. With no idle processor and no
 * searcher, the monitor does this job. models/sleep.pml checks these rules. */
#ifndef WEFT_SCHED_IDLE_H
#define WEFT_SCHED_IDLE_H

#include "sched/thread.h"

typedef struct weft__idle_state {
    /* Read after every push. */
    _Alignas(WEFT__CACHE_LINE) _Atomic int proc_count;
    _Atomic int searchers; /* with those that have been claimed or assigned, and are not awake yet */
    _Atomic bool watched;
    _Atomic bool thread_wanted;
    _Atomic weft_time polling_until;

    /* Under the scheduler's lock. The latest to arrive is the first to leave, since its cache is warm. */
    _Alignas(WEFT__CACHE_LINE) weft__list procs, spares;
    weft__thread *polling_thread;
    _Atomic int spare_count;
} weft__idle_state;

extern weft__idle_state weft__idle WEFT__HIDDEN;

WEFT__INLINE int weft__idle_procs(void)
{
    return weft__idle.proc_count;
}

WEFT__INLINE int weft__searchers(void)
{
    return weft__idle.searchers;
}

WEFT__INLINE int weft__spare_threads(void)
{
    return weft__idle.spare_count;
}

WEFT__INLINE bool weft__has_watcher(void)
{
    return weft__idle.watched;
}

/* When the polling thread wakes by itself, or 0 without one. */
WEFT__INLINE weft_time weft__polling_until(void)
{
    return weft__idle.polling_until;
}

/* Whether there is work and a processor for a thread that does not exist. */
WEFT__INLINE bool weft__thread_is_wanted(void)
{
    return weft__idle.thread_wanted;
}

/* Whether a processor is idle, and nobody searches. */
WEFT__INLINE bool weft__lacks_searcher(void)
{
    return weft__idle_procs() && !weft__searchers();
}

/* Whether every processor runs fibers, so that only the monitor can notice what waits. */
WEFT__INLINE bool weft__all_procs_busy(void)
{
    return !weft__idle_procs() && !weft__searchers();
}

/* These need no lock. */

void weft__start_searching(weft__thread *thread);

/* True if the thread was searching, and so must now check for work that it leaves unattended. */
bool weft__end_search(weft__thread *thread);

/* Counts a searcher that is yet to be woken, unless there is one already. Of many threads that add work at once, only
 * the winner goes on to take the scheduler's lock. It must then call weft__assign_sleeper(). */
bool weft__claim_search(void);

/* The same, even if there are searchers. */
void weft__claim_extra_search(void);

/* False if another sleeper is the watcher. */
bool weft__start_watching(void);
void weft__stop_watching(void);

/* For the polling thread, before it sleeps. False if another thread has woken it meanwhile. */
bool weft__set_polling_until(weft_time until);

/* For a thread that is new or has run out of work: it satisfies a pending request for a thread. */
void weft__thread_is_available(void);

/* These need the scheduler's lock. */

void weft__add_idle_proc(struct weft__proc *proc);
void weft__remove_idle_proc(struct weft__proc *proc);

/* Gives the thread an idle processor, or returns NULL. */
struct weft__proc *weft__take_idle_proc(weft__thread *thread);

/* The same for the calling thread, which becomes a searcher. */
bool weft__take_proc_to_search(weft__thread *thread);

/* Makes the calling thread a sleeper, which ends its search. Returns WEFT__POLLING or WEFT__SPARE. */
weft__thread_state weft__add_sleeper(weft__thread *thread);

/* For that thread, once it has woken. True if another thread woke it, and false if it woke by itself. */
bool weft__remove_sleeper(weft__thread *thread);

/* A sleeper that is now counted as awake. The caller must wake it. */
typedef struct weft__wakeup {
    weft__thread *thread; /* NULL if there was none */
    weft__thread_state slept_as;
} weft__wakeup;

/* Hands an idle processor and the claimed search to a sleeper. Without either it gives the claim up, and if only the
 * sleeper was missing, a new thread is wanted. */
weft__wakeup weft__assign_sleeper(void);

/* Takes a sleeper to be woken, and hands it nothing. */
weft__wakeup weft__dismiss_sleeper(void);

/* At the shutdown, once all threads are gone. */
void weft__idle_reset(void);

#endif
