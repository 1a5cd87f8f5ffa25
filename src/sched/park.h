/* The one way to wait, for fibers and plain threads alike.
 *
 * A waiter is a record on the stack of its owner, the caller that waits. The owner enters the runtime, publishes the
 * waiter to everyone who might end the wait, and parks. They race to claim it. Exactly one wins, and must then wake it;
 * the others leave it alone. */
#ifndef WEFT_SCHED_PARK_H
#define WEFT_SCHED_PARK_H

#include "sched/thread.h"

/* The result of a wait that reached its own deadline, as opposed to its context's. Never shown to the user. */
#define WEFT__TIMED_OUT (-8192)

/* A select is PREPARING until it has queued on all its cases. A claim meanwhile does not win, and makes it start
 * again. */
enum { WEFT__UNCLAIMED, WEFT__CLAIMED, WEFT__PREPARING };

/* The result of a wait that a simulation has given up on. Its owner leaves all queues, and calls
 * weft__unless_abandoned(). */
#define WEFT__ABANDONED (-8193)

/* What a waiter waits for. inspect/wording.c has the words. */
typedef enum weft__reason {
    WEFT__TO_SEND = 1,
    WEFT__TO_RECEIVE,
    WEFT__TO_SELECT,
    WEFT__TO_LOCK,
    WEFT__TO_READ_LOCK,
    WEFT__TO_WRITE_LOCK,
    WEFT__TO_ACQUIRE,
    WEFT__TO_SUBMIT,
    WEFT__FOR_SIGNAL,
    WEFT__FOR_ZERO,
    WEFT__FOR_TOKENS,
    WEFT__FOR_RESULT,
    WEFT__FOR_FLIGHT,
    WEFT__FOR_RESOURCE,
    WEFT__FOR_LOANS,
    WEFT__FOR_TASKS,
    WEFT__FOR_CANCELLATION,
    WEFT__IN_SYSTEM_CALL,
    WEFT__IN_SYSTEM_SLEEP,
    WEFT__FOR_READABLE,
    WEFT__FOR_WRITABLE,
    WEFT__FOR_EITHER,
    WEFT__TO_POLL,
    WEFT__TO_DIAL,
    WEFT__FOR_PROCESS,
    WEFT__FOR_TASK,
    WEFT__FOR_TIME,
    WEFT__FOR_JOB,
    WEFT__REASONS
} weft__reason;

typedef struct weft__purpose {
    weft__reason reason;
    const void *object; /* tells one from another; for a descriptor, its number; set for a select with descriptors */
    const void *origin; /* the code that made the object, if known; for a select, its weft__origins */
} weft__purpose;

/* Where a select's first few channels were made. */
typedef struct weft__origins {
    size_t count;
    const void *at[4];
} weft__origins;

typedef struct weft__waiter {
    _Atomic int claimed;
    int result;
    weft__fiber *fiber; /* NULL if the owner keeps its thread, and sleeps on the event */
    const void *chosen; /* for the winner to say where it found the waiter */
    weft__event event;
    weft__purpose purpose;
    void **token; /* its owner's, under ThreadSanitizer; see os/race.h */
} weft__waiter;

WEFT__INLINE void weft__waiter_init_for(weft__waiter *waiter, weft__fiber *fiber, weft__purpose purpose)
{
    /* One at a time, or the compiler would clear them all first. */
    weft__store_relaxed(&waiter->claimed, WEFT__UNCLAIMED);
    waiter->result = 0;
    waiter->fiber = fiber;
    waiter->chosen = NULL;
    waiter->event = (weft__event){0};
    waiter->purpose = purpose;
}

WEFT__INLINE void weft__waiter_init(weft__waiter *waiter, weft__purpose purpose)
{
    weft__fiber *fiber = weft__current_fiber();
    weft__waiter_init_for(waiter, fiber && weft__can_move(fiber) ? fiber : NULL, purpose);
    if (weft__tsan_active())
        waiter->token = weft__race_own_token();
}

WEFT__INLINE bool weft__claim(weft__waiter *waiter)
{
    /* Acquire: pairs with the exchange to WEFT__UNCLAIMED in weft__select_wait(). The wake publishes the result. */
    return atomic_exchange_explicit(&waiter->claimed, WEFT__CLAIMED, memory_order_acquire) == WEFT__UNCLAIMED;
}

/* The same for a caller that nobody can be racing with. */
WEFT__INLINE bool weft__claim_alone(weft__waiter *waiter)
{
    bool won = weft__load_relaxed(&waiter->claimed) == WEFT__UNCLAIMED;
    weft__store_relaxed(&waiter->claimed, WEFT__CLAIMED);
    return won;
}

/* For the winner of the claim, inside the runtime. The waiter may be gone when this returns. */
WEFT__INLINE void weft__wake(weft__waiter *waiter, int result)
{
    waiter->result = result;
    if (weft__likely(waiter->fiber))
        weft__resume(waiter->fiber);
    else
        weft__event_set(&waiter->event);
}

/* With `next`, for which see weft__suspend_for(), that task runs in the fiber's place. */
WEFT__INLINE void weft__park_fiber_for(weft__thread *thread, weft__waiter *waiter, const weft__task *next)
{
    weft__fiber *fiber = waiter->fiber;
    fiber->waiter = waiter;
    fiber->waiting_since = weft__load_relaxed(thread->coarse_now);
    if (next)
        weft__suspend_for(thread, next);
    else
        weft__suspend(thread);
    fiber->waiter = NULL;
}

WEFT__INLINE void weft__park_fiber(weft__thread *thread, weft__waiter *waiter)
{
    weft__park_fiber_for(thread, waiter, NULL);
}

int weft__park_slowly(weft__waiter *waiter, weft_time deadline);

/* Waits for the wake, and returns its result or WEFT__TIMED_OUT. The caller is inside the runtime exactly once. */
WEFT__INLINE int weft__park(weft__waiter *waiter, weft_time deadline)
{
    if (weft__unlikely(!waiter->fiber || deadline != WEFT_FOREVER))
        return weft__park_slowly(waiter, deadline);
    weft__park_fiber(weft__self(), waiter);
    return waiter->result;
}

WEFT__INLINE int weft__unless_abandoned(int result)
{
    if (weft__unlikely(result == WEFT__ABANDONED))
        weft__abandon();
    return result;
}

/* A thread that sleeps in a wait: a plain one, or that of a fiber which keeps it. */
typedef struct weft__parked_thread {
    weft__link link;
    weft__waiter *waiter;
    weft__fiber *fiber;
    pid_t id;
    weft_time since, deadline;
    weft__registers at;
} weft__parked_thread;

/* All parked threads, for dumps. None of them can end its wait while the lock is held. */
typedef struct weft__parked_thread_list {
    weft__spinlock lock;
    weft__list all;
    _Atomic size_t count;
    uint64_t arrivals;
} weft__parked_thread_list;

extern weft__parked_thread_list weft__parked_threads WEFT__HIDDEN;

/* Both for inside the runtime. */
void weft__parked_thread_add(weft__parked_thread *parked);
void weft__parked_thread_remove(weft__parked_thread *parked);

#endif
