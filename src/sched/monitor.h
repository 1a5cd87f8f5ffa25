/* The two threads that run no fibers. Waking either is safe anywhere, also in a signal handler.
 *
 * The monitor acts while every processor is busy: it fires timers, polls, and takes processors from threads that block
 * or spin. It is the way out of every jam, so it never calls malloc, stdio or pthread_create.
 * The keeper does what needs those: it starts and joins threads, follows the CPU quota, and frees idle stacks. */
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

void *weft__keeper_main(void *unused);
void weft__keeper_wake(void);

/* The keeper's rounds stop in an idle program, until this is called. */
void weft__keeper_note_activity(void);

/* Something for the keeper to call soon, once for any number of requests. Define it statically. */
typedef struct weft__keeper_job {
    void (*function)(void);
    _Atomic bool requested;
    struct weft__keeper_job *next;
} weft__keeper_job;

void weft__keeper_request(weft__keeper_job *job);

#endif
