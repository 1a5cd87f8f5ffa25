/* The monitor: a thread that runs no fibers, and acts while every processor is busy. It fires timers, polls, and takes
 * processors from threads that block or spin. It must go on when every other thread is stuck, so it never calls malloc,
 * stdio or pthread_create. Waking it is safe anywhere, also in a signal handler. */
#ifndef WEFT_SCHED_MONITOR_H
#define WEFT_SCHED_MONITOR_H

#include <stdbool.h>
#include <weft/time.h>

/* Makes the timer on which the monitor sleeps, or aborts; and closes it, once no thread is left. */
void weft__monitor_start(void);
void weft__monitor_stop(void);

void *weft__monitor_main(void *unused);

/* After the last processor became busy, or anything else that the monitor's sleep depends on has changed. */
void weft__monitor_wake(void);

/* Has it wake after `delay`, which costs no switch of threads until then. 0 takes that back. */
void weft__monitor_wake_after(weft_duration delay);

/* Whether it has nothing to do until it is woken. */
bool weft__monitor_sleeps(void);

#endif
