/* When a sleeping thread is woken. idle.h has the terms and the rules. Call these inside the runtime. */
#ifndef WEFT_SCHED_WAKE_H
#define WEFT_SCHED_WAKE_H

#include "sched/sched.h"

/* Sets a thread searching on an idle processor, unless there is none or one searches already. */
void weft__wake_searcher(void);

/* For the monitor: does so now if it was put off (see deferral.h). */
void weft__wake_deferred_searcher(void);

/* Whether new work in `queue` needs a thread woken. A watcher is enough for a short queue that a running thread is
 * likely to get to. */
WEFT__INLINE bool weft__needs_searcher(const weft__run_queue *queue)
{
    return weft__lacks_searcher() &&
           (!weft__has_watcher() || !weft__busy_procs() || weft__run_queue_length(queue) >= WEFT__LONG_QUEUE);
}

/* After work was added to `queue`. */
WEFT__INLINE void weft__notify_work(const weft__run_queue *queue)
{
    if (weft__needs_searcher(queue))
        weft__wake_searcher();
}

/* After many fibers were added to `queue` at once: shares them out among the idle processors. */
void weft__spread_fibers(weft__run_queue *queue);

/* Makes sure that a thread wakes by `when`. Call it after setting a timer, or with WEFT_FOREVER after registering a
 * descriptor. */
void weft__wake_by(weft_time when);

/* After a processor became idle, or the last searcher stopped: wakes a thread if anything is unattended. */
void weft__wake_if_needed(void);

/* For a thread that has found work: ends its search, if any, and passes that on if more is unattended. */
void weft__stop_searching(weft__thread *thread);

/* Has every sleeping thread see whether it is still needed, after `stopping` was set or processors were retired. */
void weft__wake_all_sleepers(void);

/* Queued work, by whether its queue has a thread that may get to it. */
typedef enum weft__work { WEFT__NO_WORK, WEFT__OWNED_WORK, WEFT__UNOWNED_WORK } weft__work;

/* The last check for work, after a search has ended. It ignores one item in the queue of `except`, which may be
 * NULL. */
weft__work weft__look_for_work(const weft__thread *except);

/* Whether timers or descriptors wait, and there is no polling thread. */
bool weft__needs_polling_thread(void);

#endif
