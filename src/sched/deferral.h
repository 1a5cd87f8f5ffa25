/* Putting off a wake-up that is likely to be needless.
 *
 * In a lightly loaded program one thread wakes, queues a little work, does it, and sleeps again. A second thread that
 * is woken for that work comes too late, and nearly doubles the cost. So after several such spells the thread claims
 * the search, but calls nobody: it sets the monitor's timer instead. If it runs out of work in time, it does that
 * search itself. Otherwise the monitor calls the searcher. To everyone else this is only a searcher that is slow to
 * wake. */
#ifndef WEFT_SCHED_DEFERRAL_H
#define WEFT_SCHED_DEFERRAL_H

#include "sched/thread.h"

/* What the choice goes by: how long a thread was awake before it slept, and that a second thread was of use. */
void weft__note_awake_time(weft_duration awake);
void weft__note_steal(void);

/* For the winner of weft__claim_search(). False if it must call a searcher now. */
bool weft__defer_search(void);

/* For a thread without work: makes it the searcher, if one was put off. */
void weft__take_over_search(weft__thread *thread);

/* For the monitor. True if a search was put off, and the caller now has its claim. */
bool weft__end_deferral(void);

/* At the shutdown. */
void weft__deferral_reset(void);

#endif
