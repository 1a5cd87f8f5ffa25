/* Locks that park the fiber and not its thread, so they may be held across any wait.
 *
 * For each type, zeroed is ready, there is no destructor, and it must not be copied while in use. No lock is
 * recursive, and anyone may unlock it. Unlocking never waits, and aborts if the lock is not held.
 *
 * A cycle of locks, or a wait for one whose holder has ended, is reported on standard error after three seconds or so,
 * and the program goes on. WEFT_DEBUG=locks=off turns that off. */
#ifndef WEFT_LOCK_H
#define WEFT_LOCK_H

#include <weft/error.h>

typedef struct weft_mutex {
    uint64_t opaque[8];
} weft_mutex;

/** Waits for the mutex. Newcomers may overtake a waiter, but cannot starve it. */
WEFT_API void weft_mutex_lock(weft_mutex *mutex);
/** Returns 0 with the mutex, or WEFT_EAGAIN. Never waits. */
WEFT_API int weft_mutex_try_lock(weft_mutex *mutex);
WEFT_API void weft_mutex_unlock(weft_mutex *mutex);

/** Many readers or one writer. A waiting writer keeps new readers out, so neither side starves. */
typedef struct weft_rwlock {
    uint64_t opaque[8];
} weft_rwlock;

/** These wait for the lock. */
WEFT_API void weft_rwlock_read_lock(weft_rwlock *lock);
WEFT_API void weft_rwlock_write_lock(weft_rwlock *lock);
/** These return 0 with the lock, or WEFT_EAGAIN. They never wait. */
WEFT_API int weft_rwlock_try_read_lock(weft_rwlock *lock);
WEFT_API int weft_rwlock_try_write_lock(weft_rwlock *lock);
WEFT_API void weft_rwlock_read_unlock(weft_rwlock *lock);
WEFT_API void weft_rwlock_write_unlock(weft_rwlock *lock);

/** A condition variable. */
typedef struct weft_cond {
    uint64_t opaque[8];
} weft_cond;

/** Unlocks `mutex`, waits for a signal, and returns with `mutex` locked in every case.
 *  Returns 0, or the context's error (no signal was used up). */
WEFT_API int weft_cond_wait(weft_ctx *ctx, weft_cond *cond, weft_mutex *mutex);
/** These wake one waiter, or all of them. They never wait. */
WEFT_API void weft_cond_signal(weft_cond *cond);
WEFT_API void weft_cond_broadcast(weft_cond *cond);

typedef struct weft_once {
    uint64_t opaque[10];
} weft_once;

/** The first caller runs `init(arg)`; the others wait until it has ended. A panic in `init` counts as its end. */
WEFT_API void weft_once_call(weft_once *once, void (*init)(void *arg), void *arg);

#endif
