/* Timers. Each processor has a heap of them, but any thread may fire or cancel any timer.
 * Call these inside the runtime. One timer is started and stopped by one caller at a time. */
#ifndef WEFT_SCHED_TIMERS_H
#define WEFT_SCHED_TIMERS_H

#include "sched/thread.h"
#include "util/heap.h"

/* Zeroed is stopped. */
typedef struct weft__timer {
    weft_time when;
    /* Runs inside the runtime with no lock held. Returns when to fire again, or WEFT_FOREVER. */
    weft_time (*fire)(struct weft__timer *timer, weft_time now);
    struct weft__timers *heap;
    bool (*is_futile)(struct weft__timer *timer); /* optional, for the simulator: firing now would change nothing */
    weft__deadline in_heap;
    _Atomic int state;
} weft__timer;

/* Zeroed is empty. */
typedef struct weft__timers {
    weft__spinlock lock;
    bool listed; /* among the heaps that may have timers */
    weft__heap pending;
    _Atomic weft_time before_forever; /* WEFT_FOREVER minus the earliest time, so that zero means no timer */
} weft__timers;

/* Starts a stopped timer whose `fire` is set. The runtime must have started. */
void weft__timer_start(weft__timer *timer, weft_time when);

/* Keeps the timer from firing again, but it may be firing now. True if it was still to fire. */
bool weft__timer_cancel(weft__timer *timer);

/* The same, and waits for a firing to end, so hold no lock that it takes. The timer is then stopped. */
bool weft__timer_stop(weft__timer *timer);

static inline weft_time weft__timers_next(const weft__timers *heap)
{
    return WEFT_FOREVER - atomic_load(&heap->before_forever);
}

void weft__timers_fire(weft__timers *heap, weft_time now);

/* The same two over all processors. */
weft_time weft__all_timers_next(void);
void weft__all_timers_fire(weft_time now);

/* When to call weft__all_timers_fire() next, from a single load. It is early if that timer has been cancelled. */
weft_time weft__timers_due(void);

/* At the shutdown, when there are none. */
void weft__all_timers_reset(void);

#endif
