/* The runtime's own lock, for short sections inside the runtime (see sched/thread.h). Zeroed is unlocked.
 *
 * Unlocking is one store, and the last access to the lock: whoever takes it next may free it.
 * The order is: an object's lock (a parent context before its child), then the scheduler's, then a run queue's. */
#ifndef WEFT_OS_SPIN_H
#define WEFT_OS_SPIN_H

#include "os/cpu.h"
#include <stdbool.h>

typedef struct weft__lock {
    _Atomic int held;
} weft__lock;

/* Waits a little, and longer each time. `*attempt` starts at 0. */
void weft__back_off(unsigned *attempt);

void weft__spin_lock_contended(weft__lock *lock);

/* Sequentially consistent: pairs with may_have_work() in sched/idle.c. */
WEFT__INLINE bool weft__spin_try_lock(weft__lock *lock)
{
    return !atomic_exchange(&lock->held, 1);
}

WEFT__INLINE void weft__spin_lock(weft__lock *lock)
{
    if (weft__unlikely(!weft__spin_try_lock(lock)))
        weft__spin_lock_contended(lock);
}

WEFT__INLINE void weft__spin_unlock(weft__lock *lock)
{
    /* Release: pairs with the exchange of the next holder. */
    atomic_store_explicit(&lock->held, 0, memory_order_release);
}

#endif
