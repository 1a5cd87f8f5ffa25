/* Preemption: a signal whose handler gives up the processor and sleeps. The fiber keeps its thread, so errno,
 * thread-local state and libc's locks stay valid.
 *
 * The signal comes from a timer on the thread's own CPU time. The kernel raises that on the way back to user
 * code, so unlike a signal sent by another thread it interrupts no system call. */
#ifndef WEFT_SCHED_PREEMPT_H
#define WEFT_SCHED_PREEMPT_H

#include "sched/thread.h"

void weft__preemption_start(void);
void weft__preemption_stop(void);

/* For the thread itself, at its start and end. */
void weft__preempt_timer_create(weft__thread *thread);
void weft__preempt_timer_destroy(weft__thread *thread);

/* After the thread has used a little more CPU time, it waits for a processor if it has none, and gives up its own if it
 * is still in its `overdue_turn`. False if the thread has no preemption timer, as with preemption off. */
bool weft__arm_preempt_timer(weft__thread *thread);

#endif
