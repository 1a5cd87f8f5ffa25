/* An executor's workers: the fibers that run its jobs. */
#ifndef WEFT_WORK_WORKER_H
#define WEFT_WORK_WORKER_H

#include "work/executor_state.h"

/* Outside the lock: runs a job on the calling worker, and returns its result. */
int weft__run_job_plain(weft__worker *worker, const weft__job *job);
int weft__run_job_tsan(weft__worker *worker, const weft__job *job) WEFT__COLD;

WEFT__INLINE int weft__run_job(weft__worker *worker, const weft__job *job)
{
    return weft__tsan_active() ? weft__run_job_tsan(worker, job) : weft__run_job_plain(worker, job);
}

/* The rest need the executor's lock. */

/* Wakes or starts workers for the queued jobs, until `most` are starting. Returns 0 or -ENOMEM. */
int weft__start_workers(weft__executor *executor, unsigned most);

/* Wakes up to `most` idle workers, and returns how many. */
size_t weft__wake_idle_workers(weft__executor *executor, size_t most);

#endif
