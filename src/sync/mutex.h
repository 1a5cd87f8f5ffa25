/* The inside of a mutex.
 *
 * An unlock frees the mutex for anyone, and wakes one waiter to compete for it. So a running fiber can take it again
 * without a switch. A waiter that has lost several times is handed the mutex instead.
 *
 * QUEUED and WOKEN change under the inner lock. That is only touched while the mutex is held or somebody waits for it,
 * so the mutex may be freed as soon as its last user has unlocked it. */
#ifndef WEFT_SYNC_MUTEX_H
#define WEFT_SYNC_MUTEX_H

#include "sync/holder.h"
#include "sync/wait.h"
#include <weft/lock.h>

typedef struct weft__mutex {
    _Atomic unsigned state; /* 0 while nobody holds it or waits */
    weft__spinlock lock;
    weft__waitq waiters; /* `data` points to the waiter's count of losses */
    weft__holder holder;
} weft__mutex;

_Static_assert(sizeof(weft__mutex) < sizeof(weft_mutex), "the public struct has room to spare");

#endif
