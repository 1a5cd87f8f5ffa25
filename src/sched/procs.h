/* Passing processors between threads. Call these inside the runtime. */
#ifndef WEFT_SCHED_PROCS_H
#define WEFT_SCHED_PROCS_H

#include "sched/sched.h"

/* These need the scheduler's lock. */

void weft__set_owner(weft__proc *proc, weft__thread *owner);

/* A held thread that was forced to run without a processor still counts as preempted. This ends that, when it is held
 * again or its turn is over. */
void weft__end_forced_run(weft__thread *thread);

/* These take it themselves. */

void weft__resize(int procs);

/* Takes `proc` from `owner`, if it still has it, and passes it on. */
bool weft__hand_off(weft__proc *proc, weft__thread *owner);

/* On the scheduler stack: passes its processor to a thread that waits with a fiber, if that one's turn has come. */
bool weft__yield_proc(weft__thread *thread, bool has_work, weft_time now);

/* For a thread with a fiber: gives up its processor if it has one, and waits for another. `as` is WEFT__RETURNING or
 * WEFT__HELD. */
void weft__wait_for_proc(weft__thread *thread, weft__thread_state as);

/* For the monitor: gives an idle processor to a waiting thread, or forces a held thread that is long overdue to run
 * without one. */
void weft__resume_waiting_thread(weft_time now);

#endif
