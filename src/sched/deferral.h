/* Deferring a wake-up that is likely to be needless.
 *
 * In a lightly loaded program one thread wakes, queues a little work, does it, and sleeps again. A second thread that
 * is woken for that work comes too late, and nearly doubles the cost. So after several such short bursts, the thread
 * claims the search but wakes nobody. It sets the monitor's timer instead. If it runs out of work in time, it does that
 * search itself. Otherwise the monitor wakes a searcher. To all other threads this looks like a searcher that is slow
 * to wake. */
#ifndef WEFT_SCHED_DEFERRAL_H
#define WEFT_SCHED_DEFERRAL_H

#include "sched/thread.h"

/* The evidence for the choice: how long a thread was awake before it slept, and that a second thread stole work. */
void weft__note_awake_time(weft_duration awake);
void weft__note_steal(void);

/* For the winner of weft__claim_search(). False if it must wake a searcher now. */
bool weft__defer_search(void);

/* For a thread without work: makes it the searcher, if a search was deferred. */
void weft__take_over_search(weft__thread *thread);

/* For the monitor. True if a search was deferred, and the caller now has its claim. */
bool weft__end_deferral(void);

/* At the shutdown. */
void weft__deferral_reset(void);

#endif
