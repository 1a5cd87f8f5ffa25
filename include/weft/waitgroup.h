/* Waiting for a count of things to finish. */
#ifndef WEFT_WAITGROUP_H
#define WEFT_WAITGROUP_H

#include <weft/error.h>

/** Zeroed is ready, and there is no destructor. It can be used again, but not copied while in use. */
typedef struct weft_waitgroup {
    uint64_t opaque[8];
} weft_waitgroup;

/** Adds `n`, which may be negative; at zero every waiter wakes. Never waits. Aborts if the count goes below zero. */
WEFT_API void weft_waitgroup_add(weft_waitgroup *wg, int n);

/** The same with -1. */
WEFT_API void weft_waitgroup_done(weft_waitgroup *wg);

/** Waits until the count is zero. Returns 0 or the context's error. */
WEFT_API int weft_waitgroup_wait(weft_ctx *ctx, weft_waitgroup *wg);

#endif
