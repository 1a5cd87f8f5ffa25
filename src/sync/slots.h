/* Slots that are given out first come, first served: the semaphore, and the read-write lock as a semaphore of which
 * a writer takes everything. Zeroed has none taken; the size comes with each call. */
#ifndef WEFT_SYNC_SLOTS_H
#define WEFT_SYNC_SLOTS_H

#include "sync/wait.h"

typedef struct weft__slots {
    weft__lock lock;
    size_t taken;
    weft__waitq waiters; /* `data` points to the number wanted */
} weft__slots;

/* Returns 0 or the context's error. Without a `purpose` it does not wait, and may return WEFT_EAGAIN. */
int weft__slots_take(weft_ctx *ctx, weft__slots *slots, size_t size, size_t n, const weft__purpose *purpose);

/* False, and nothing done, unless between `n` and `most` are taken. */
bool weft__slots_give_back(weft__slots *slots, size_t size, size_t n, size_t most);

#endif
