/* A crew's workers: the fibers that run its jobs. */
#ifndef WEFT_WORK_WORKER_H
#define WEFT_WORK_WORKER_H

#include "work/executor_state.h"

/* Outside the lock: runs a job on the calling worker, and returns its result. */
int weft__worker_perform_unwatched(weft__worker *worker, const weft__job *job);
int weft__worker_perform_watched(weft__worker *worker, const weft__job *job) WEFT__COLD;

WEFT__INLINE int weft__worker_perform(weft__worker *worker, const weft__job *job)
{
    return weft__races_watched() ? weft__worker_perform_watched(worker, job)
                                 : weft__worker_perform_unwatched(worker, job);
}

/* The rest need the crew's lock. */

/* Has up to `most` workers coming for the queued jobs. Returns 0 or -ENOMEM. */
int weft__crew_recruit(weft__crew *crew, unsigned most);

/* Calls up to `most` idle workers, and returns how many. */
size_t weft__crew_wake_idle(weft__crew *crew, size_t most);

#endif
