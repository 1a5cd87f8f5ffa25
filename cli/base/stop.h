/* Stopping a run in stages, so that it loses little and is over within two seconds. */
#ifndef WEFT_CLI_BASE_STOP_H
#define WEFT_CLI_BASE_STOP_H

#include <stdatomic.h>
#include <weft/weft.h>

typedef struct {
    weft_ctx *work;      /**< Cancelled first, by a signal or stop_because(): nothing new starts. */
    weft_ctx *transfers; /**< Then the requests in flight are abandoned. */
    weft_ctx *output;    /**< And last, whatever is still being written. */
    weft_ctx *destroyed; /**< Cancelled by stopper_destroy(), to cut the stages short. */
    weft_hook *stages;
    atomic_bool faulted;
} stopper;

void stopper_init(stopper *stop);
void stopper_destroy(stopper *stop);

/** Stops the run because of a local failure, such as a full disk. Only the first `reason` is printed. */
void stop_because(stopper *stop, const char *reason);

#endif
