/* Predicting blocking calls that the program does not announce.
 *
 * The monitor needs about 100 µs to find a blocked thread, and the thread's processor is unused meanwhile. That is too
 * slow for a program that makes thousands of short calls, as with a database client. So once a thread was found
 * blocked, the next turns on that processor hand it off before they begin, as if they had announced a call. If such a
 * turn computes instead, the thread's preemption timer stops it, and it waits for a processor.
 *
 * Each processor keeps a credit for this. An early hand-off costs one, and a turn that does block earns several. So
 * early hand-offs go on while more than a few turns block, and otherwise end after a few wasted ones. */
#ifndef WEFT_SCHED_BLOCKING_H
#define WEFT_SCHED_BLOCKING_H

#include "sched/sched.h"

/* After a turn on `proc` has blocked. */
void weft__note_blocking(weft__proc *proc);

/* On the scheduler stack: weft__run_fiber(), after a hand-off if the turn is expected to block. */
void weft__run_turn(weft__thread *thread, weft__fiber *fiber);

#endif
