/* Limits on the threads that blocked and preempted fibers keep.
 *
 * A limit that the user set is strict, and is reported when work waits for it. Without one there is a throttle: once
 * many fibers keep a thread, the start of tasks is paused, and resumes after a time that grows with their number. So a
 * flood of slow tasks cannot use up the system's threads in moments, and yet every task starts in the end. A throttle
 * never holds back a fiber that has started. */
#ifndef WEFT_SCHED_LIMITS_H
#define WEFT_SCHED_LIMITS_H

#include <weft/stats.h>

/* Resets everything, as the runtime starts. */
void weft__limits_start(void);

/* Sets weft__sched.tasks_paused after the count of held threads has changed. Needs the scheduler's lock. */
void weft__limits_update(void);

/* For the monitor, which keeps ticking while tasks are paused: moves the throttles. */
void weft__limits_tick(weft_time now);

/* For the keeper: starts a thread if one is wanted and allowed, and reports a limit that work has run into.
 * False if the system refused the thread, so that it should try again soon. */
bool weft__limits_provide_thread(void);

/* The limit that work is waiting for now. */
weft_limit weft__limit_reached(void);

/* The error number with which the system last refused a thread, or 0 if it has granted one since. */
int weft__thread_refusal(void);

/* Fills in the statistics about limits. */
void weft__limits_count(weft_stats *stats);

#endif
