/* Running concurrent code under a scheduler that a seed controls, on a virtual clock. */
#ifndef WEFT_SIM_H
#define WEFT_SIM_H

#include <weft/error.h>

/** Zero means the default. */
typedef struct weft_sim_options {
    uint64_t seed; /**< Run k, counted from 0, uses seed + k. */
    size_t runs;   /**< Default 1. */
    int procs;     /**< What weft_procs() says inside, on any machine. Default 4. */
    uint64_t reserved[8];
} weft_sim_options;

/** Runs `task(NULL, arg)` and everything that it starts on one thread, and waits for that, once for each run. At each
 *  call that synchronises, even one that otherwise never waits, the seed chooses who goes on. When nobody can, the
 *  clock jumps to the next deadline; when there is none, the run is over. Sockets and weft_fd_wait() give -ENOTSUP.
 *  The simulated tasks must share no weft object with anything that runs outside.
 *
 *  Stops at the first run that fails, and writes its seed to standard error. Returns 0; that run's result from `task`,
 *  or WEFT_EPANIC; else WEFT_EDEADLOCK if it left fibers waiting, which are reported and discarded without their
 *  clean-ups; -EINVAL unless 0 <= procs <= 1024; or another -errno if it could not start. */
WEFT_API int weft_sim(weft_task *task, void *arg, const weft_sim_options *options);

#endif
