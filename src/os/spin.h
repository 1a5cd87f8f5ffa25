/* The runtime's own lock, for short sections inside the runtime (see sched/thread.h). Zeroed is unlocked.
 *
 * Unlocking is one store, and the last access to the lock, so whoever takes it next may free it. Locks are taken in
 * this order: an object's (a parent context before its child), then the scheduler's, then a run queue's. */
#ifndef WEFT_OS_SPIN_H
#define WEFT_OS_SPIN_H

#include "os/cpu.h"
#include <stdbool.h>

typedef struct weft__spinlock {
    _Atomic int held;
} weft__spinlock;

/* How many locks have threads asleep on them. Every unlock reads it, so it has its cache line to itself. */
typedef struct weft__lock_count {
    _Alignas(WEFT__CACHE_LINE) _Atomic int count;
} weft__lock_count;

extern weft__lock_count weft__awaited_locks WEFT__HIDDEN;

/* Waits a little, and longer each time. `*attempt` starts at 0. */
void weft__back_off(unsigned *attempt);

/* Spins, and then sleeps until an unlock. */
void weft__spin_lock_contended(weft__spinlock *lock);

/* Uses only the lock's address. */
void weft__wake_lock_sleepers(const weft__spinlock *lock) WEFT__COLD;

/* Sequentially consistent: pairs with may_have_work() in sched/wake.c. */
WEFT__INLINE bool weft__spin_try_lock(weft__spinlock *lock)
{
    return !atomic_exchange(&lock->held, 1);
}

WEFT__INLINE void weft__spin_lock(weft__spinlock *lock)
{
    if (weft__unlikely(!weft__spin_try_lock(lock)))
        weft__spin_lock_contended(lock);
}

#ifdef __x86_64__
/* An ordinary call, however rare, gives each fast path a stack frame: a tenth more time for a channel's hand-over.
 * This one steps over the red zone, and keeps the general registers. */
#define WEFT__WAKE_LOCK_SLEEPERS(lock)                                                                                 \
    __asm__ volatile("lea -128(%%rsp), %%rsp\n\tpush %0\n\tcall weft__wake_keeping_registers\n\tlea 136(%%rsp), %%rsp" \
                     :                                                                                                 \
                     : "r"(lock)                                                                                       \
                     : "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10",        \
                       "xmm11", "xmm12", "xmm13", "xmm14", "xmm15", "cc", "memory")
#else
#define WEFT__WAKE_LOCK_SLEEPERS(lock) weft__wake_lock_sleepers(lock)
#endif

WEFT__INLINE void weft__spin_unlock(weft__spinlock *lock)
{
    /* Release: pairs with the exchange of the next holder. */
    atomic_store_explicit(&lock->held, 0, memory_order_release);
    atomic_signal_fence(memory_order_seq_cst); /* keeps the compiler from loading first; see spin.c */
    if (weft__unlikely(weft__load_relaxed(&weft__awaited_locks.count)))
        WEFT__WAKE_LOCK_SLEEPERS(lock);
}

#endif
