/* The only calls from the scheduler up into inspect/, which defines them. */
#ifndef WEFT_SCHED_OBSERVER_H
#define WEFT_SCHED_OBSERVER_H

#include "sched/park.h"
#include "sched/sched.h"
#include <weft/stats.h>

/* As the runtime starts. */
void weft__observer_start(void);

/* For the keeper: does what WEFT_DEBUG asked for, and returns when to be called again. */
weft_time weft__observe(weft_time now);

/* For the keeper's round: reports a deadlock of the whole program. True if one could still arise without the keeper
 * being woken. */
bool weft__look_for_deadlock(void);

/* For the keeper: says that work waits for the limit, and what the threads are doing. */
void weft__report_limit(weft_limit limit);

/* Like weft__look_for_deadlock(), for locks that are likely never to come free while the rest of the program runs
 * on. */
bool weft__review_lock_waits(weft_time now);

/* While `tracing` is set, inside the runtime. The second needs the lock of the processor's queue. */
void weft__trace_turn_begins(weft__thread *thread);
void weft__trace_turn_ends(weft__proc *proc);

/* While `tracing` is set, inside the runtime: for a fiber that is about to run, and for a parked thread that is still
 * listed. */
void weft__count_fiber_wait(const weft__thread *thread, weft__fiber *fiber);
void weft__count_thread_wait(weft__parked_thread *parked);

#endif
