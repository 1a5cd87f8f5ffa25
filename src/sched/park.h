/* The one way to wait, for fibers and plain threads alike.
 *
 * A waiter lies on its owner's stack. The owner enters the runtime, shows the waiter to everyone who might end the
 * wait, and parks. Exactly one of them wins the claim, and must then wake it; the rest leave it alone. */
#ifndef WEFT_SCHED_PARK_H
#define WEFT_SCHED_PARK_H

#include "sched/thread.h"

/* The result of a wait that reached its own deadline, as opposed to its context's. Never shown to the user. */
#define WEFT__TIMED_OUT (-8192)

/* A claim on a waiter that is still PREPARING is nobody's to act on: it only makes the owner start again. */
enum { WEFT__UNCLAIMED, WEFT__CLAIMED, WEFT__PREPARING };

typedef struct weft__waiter {
    _Atomic int claimed;
    int result;
    weft__fiber *fiber; /* NULL if the owner keeps its thread, and sleeps on the bell */
    const void *chosen; /* for the winner to say where it found the waiter */
    weft__bell bell;
    const char *reason; /* completes "waits to ..." */
    const void *object;
} weft__waiter;

WEFT__INLINE void weft__waiter_init(weft__waiter *waiter, const char *reason, const void *object)
{
    weft__fiber *fiber = weft__current_fiber();
    bool can_move = fiber && !(fiber->blocking | fiber->pins);
    *waiter = (weft__waiter){.fiber = can_move ? fiber : NULL, .reason = reason, .object = object};
}

WEFT__INLINE bool weft__claim(weft__waiter *waiter)
{
    /* Acquire: pairs with the end of a select's preparation. The result goes with the wake. */
    return atomic_exchange_explicit(&waiter->claimed, WEFT__CLAIMED, memory_order_acquire) == WEFT__UNCLAIMED;
}

/* For the winner of the claim, inside the runtime. The waiter may be gone when this returns. */
WEFT__INLINE void weft__wake(weft__waiter *waiter, int result)
{
    waiter->result = result;
    if (weft__likely(waiter->fiber))
        weft__resume(waiter->fiber);
    else
        weft__bell_ring(&waiter->bell);
}

int weft__park_slowly(weft__waiter *waiter, weft_time deadline);

/* Waits for the wake, and returns its result or WEFT__TIMED_OUT. The caller is inside the runtime exactly once. */
WEFT__INLINE int weft__park(weft__waiter *waiter, weft_time deadline)
{
    if (weft__unlikely(!waiter->fiber || deadline != WEFT_FOREVER))
        return weft__park_slowly(waiter, deadline);
    weft__suspend(weft__self());
    return waiter->result;
}

#endif
