/* Expecting blocking calls that were not announced.
 *
 * The monitor needs about 100 µs to find a blocked thread, and its processor stands still meanwhile. That is too slow
 * for a program that makes thousands of short calls, as with a database client. So where a thread was found blocked,
 * the next turns give up the processor before they begin, as if they had announced a call. Such a turn that computes
 * instead is stopped by its thread's preemption timer, and waits for a processor.
 *
 * Each processor keeps a credit for this. An early hand-off costs one, and a turn that does block earns several. So it
 * goes on while more than a few turns block, and otherwise wastes a few hand-offs for each that the monitor found. */
#ifndef WEFT_SCHED_BLOCKING_H
#define WEFT_SCHED_BLOCKING_H

#include "sched/sched.h"

/* After a turn on `proc` has blocked. */
void weft__note_blocking(weft__proc *proc);

/* On the scheduler stack: weft__run_fiber(), after a hand-off if the turn is expected to block. */
void weft__run_turn(weft__thread *thread, weft__fiber *fiber);

#endif
