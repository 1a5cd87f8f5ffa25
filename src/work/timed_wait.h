/* A wait on a condition variable that also ends at a given time. */
#ifndef WEFT_WORK_TIMED_WAIT_H
#define WEFT_WORK_TIMED_WAIT_H

#include <weft/context.h>
#include <weft/error.h>
#include <weft/lock.h>

/* It may return early, so callers look again. Without memory for the deadline, it lets a millisecond pass. */
static inline void weft__cond_wait_until(weft_ctx *ctx, weft_cond *cond, weft_mutex *mutex, weft_time until)
{
    weft_ctx *timed = until == WEFT_FOREVER ? NULL : weft_ctx_with_deadline(ctx, until);
    if (weft_ctx_cause(timed) == -ENOMEM) {
        weft_mutex_unlock(mutex);
        weft_sleep(ctx, WEFT_MS);
        weft_mutex_lock(mutex);
    } else {
        weft_cond_wait(timed ? timed : ctx, cond, mutex);
    }
    weft_ctx_free(timed);
}

#endif
