/* The inside of a future, and what an executor tells it about its job. future.c has the user's calls. */
#ifndef WEFT_WORK_FUTURE_STATE_H
#define WEFT_WORK_FUTURE_STATE_H

#include "sync/wait.h"
#include <weft/future.h>

struct weft_future {
    uint64_t executor_id; /* not its address: the pool may be gone */
    size_t position;      /* under the executor's lock */
    _Atomic(struct weft__worker *) worker;
    _Atomic int references; /* the caller's and the job's */
    weft__spinlock lock;
    _Atomic bool done;
    int result;
    const void *site;
    weft__waitq waiters;
};

/* The first is called under the executor's lock, as the job enters the queue. */
void weft__future_queued(weft_future *future, size_t position);
void weft__future_started(weft_future *future, struct weft__worker *worker);
void weft__future_ended(weft_future *future, int result);

/* Drops a reference, and frees the future with the last. */
void weft__future_drop(weft_future *future);

#endif
