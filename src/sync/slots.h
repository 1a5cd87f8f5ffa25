/* Slots that are given out first come, first served: the semaphore, and the read-write lock as a semaphore of which
 * a writer takes everything. Zeroed has none taken; the size comes with each call. */
#ifndef WEFT_SYNC_SLOTS_H
#define WEFT_SYNC_SLOTS_H

#include "sync/wait.h"

typedef struct weft__slots {
    weft__spinlock lock;
    uint32_t checksum; /* of a read-write lock's holders, which has no other room for it */
    size_t taken;
    weft__waitq waiters; /* `data` points to the number wanted */
} weft__slots;

/* Under the lock: takes them, if they are free and nobody is ahead. */
WEFT__INLINE bool weft__slots_try_take(weft__slots *slots, size_t size, size_t n)
{
    bool available = n <= size - slots->taken && !weft__waitq_has_waiter(&slots->waiters, NULL);
    if (available)
        slots->taken += n;
    return available;
}

/* Waits for them. Returns 0, the context's error or WEFT__ABANDONED. */
int weft__slots_take(weft_ctx *ctx, weft__slots *slots, size_t size, size_t n, weft__purpose purpose);

/* Gives back `n` that are taken, serves the waiters that then fit, and undoes weft__enter_and_lock(). */
void weft__slots_give_back(weft__slots *slots, size_t size, size_t n);

#endif
