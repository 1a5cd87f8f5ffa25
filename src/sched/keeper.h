/* The keeper: the housekeeping thread. It runs no fibers, and does what needs malloc, stdio or pthread_create: it
 * starts and joins threads, follows the CPU quota, frees idle stacks and writes reports. Waking it is safe anywhere,
 * also in a signal handler. */
#ifndef WEFT_SCHED_KEEPER_H
#define WEFT_SCHED_KEEPER_H

#include <stdbool.h>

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
