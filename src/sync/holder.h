/* Who holds a lock, and who waits for it. Only reports use this, since anyone may unlock.
 *
 * A lock notes its holder with plain stores. A caller that has to wait also joins a list, in which reports find it. */
#ifndef WEFT_SYNC_HOLDER_H
#define WEFT_SYNC_HOLDER_H

#include "sched/park.h"

/* Stands for a task or a plain thread, and stays safe to use after its end; 0 is nobody. A thread's is the kernel's id.
 * A task's is its fiber's address, above a few bits that tell it from the other tasks that have run there. Those are
 * zero for the fiber itself, as in a pool's worker_init(), whose locks may be held over many tasks. */
typedef uint64_t weft__identity;

enum { WEFT__TASK_BITS = 16 }; /* what a 48-bit address leaves of a word */

/* `fiber` may be a copy of what lies at `address`. */
WEFT__INLINE weft__identity weft__task_identity(const weft__fiber *address, const weft__fiber *fiber)
{
    /* The odd factor keeps apart fibers that follow one another on a stack. */
    uint16_t task = (uint16_t)(fiber->id * 40503 + fiber->tasks_ended);
    return (uintptr_t)address << WEFT__TASK_BITS | (weft__likely(fiber->runs_users_task) ? task : 0);
}

/* That of the fiber on which the task runs. */
static inline weft__identity weft__fiber_identity(weft__identity task)
{
    return task >> WEFT__TASK_BITS << WEFT__TASK_BITS;
}

/* A task's is larger, since no fiber lies in the first 64 KiB of memory. */
static inline bool weft__is_thread(weft__identity identity)
{
    return identity <= UINT32_MAX;
}

/* The kernel's id for that thread now, which differs if it has forked since it took the lock. */
pid_t weft__thread_id_of(weft__identity thread);

weft__identity weft__thread_identity(void);

/* The same for a plain thread that has asked before, and otherwise 0. */
extern _Thread_local weft__identity weft__known_thread_identity WEFT__HIDDEN __attribute__((tls_model("initial-exec")));

/* `self` is weft__self(). */
WEFT__INLINE weft__identity weft__own_identity(weft__thread *self)
{
    if (weft__unlikely(!self))
        return weft__known_thread_identity ? weft__known_thread_identity : weft__thread_identity();
    const weft__fiber *fiber = weft__load_relaxed(&self->fiber);
    return weft__task_identity(fiber, fiber);
}

typedef struct weft__holder {
    _Atomic weft__identity identity;
    _Atomic(const void *) site; /* the code that took the lock, or NULL */
} weft__holder;

WEFT__INLINE void weft__set_holder(weft__holder *holder, weft__identity identity, const void *site)
{
    weft__store_relaxed(&holder->site, site);
    weft__store_relaxed(&holder->identity, identity);
}

/* What inspect/lock_watch.c remembers of a wait from one round of the keeper to the next. */
typedef struct weft__suspicion {
    weft__identity holder;
    weft_time since; /* 0 while the wait seems sound */
    bool reported;
} weft__suspicion;

/* It lies on the waiter's stack. While it is listed the waiter's call has not returned, so the lock exists. */
typedef struct weft__lock_wait {
    weft__link link;
    weft__purpose purpose;
    const weft__holder *holder;
    weft__identity waiter;
    const weft__simulation *simulation;
    weft__suspicion suspicion;
} weft__lock_wait;

/* Call these three outside the runtime. */
void weft__lock_wait_begin(weft__lock_wait *wait, weft__purpose purpose, const weft__holder *holder);
void weft__lock_wait_end(weft__lock_wait *wait);

/* Visits the waits of the caller's simulation, or those outside any. `visit` runs under a spin lock. */
void weft__lock_waits_each(void (*visit)(weft__lock_wait *wait, void *arg), void *arg);

#endif
