/* Locks that belong to a thread. A fiber that holds one must stay on that thread. */
#include "next.h"
#include <pthread.h>
#include <stdio.h>
#include <threads.h>
#include <weft/blocking.h>

_Static_assert(thrd_success == 0, "every lock here reports success as 0");

/* A robust mutex whose owner has died is taken too. */
static int note_taken(int result)
{
    if (result == 0 || result == EOWNERDEAD)
        weft_thread_lock_taken();
    return result;
}

static int note_released(int result)
{
    if (result == 0)
        weft_thread_lock_released();
    return result;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `type` is a type */
#define PLAIN(note, name, type)         \
    WEFT__OVERRIDE int name(type *lock) \
    {                                   \
        return note(NEXT(name)(lock));  \
    }

#define TIMED(name, type)                                                \
    WEFT__OVERRIDE int name(type *lock, const struct timespec *deadline) \
    {                                                                    \
        return note_taken(NEXT(name)(lock, deadline));                   \
    }

#define CLOCKED(name, type)                                                               \
    WEFT__OVERRIDE int name(type *lock, clockid_t clock, const struct timespec *deadline) \
    {                                                                                     \
        return note_taken(NEXT(name)(lock, clock, deadline));                             \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

PLAIN(note_taken, pthread_mutex_lock, pthread_mutex_t)
PLAIN(note_taken, pthread_mutex_trylock, pthread_mutex_t)
TIMED(pthread_mutex_timedlock, pthread_mutex_t)
CLOCKED(pthread_mutex_clocklock, pthread_mutex_t)
PLAIN(note_released, pthread_mutex_unlock, pthread_mutex_t)

PLAIN(note_taken, pthread_rwlock_rdlock, pthread_rwlock_t)
PLAIN(note_taken, pthread_rwlock_tryrdlock, pthread_rwlock_t)
TIMED(pthread_rwlock_timedrdlock, pthread_rwlock_t)
CLOCKED(pthread_rwlock_clockrdlock, pthread_rwlock_t)
PLAIN(note_taken, pthread_rwlock_wrlock, pthread_rwlock_t)
PLAIN(note_taken, pthread_rwlock_trywrlock, pthread_rwlock_t)
TIMED(pthread_rwlock_timedwrlock, pthread_rwlock_t)
CLOCKED(pthread_rwlock_clockwrlock, pthread_rwlock_t)
PLAIN(note_released, pthread_rwlock_unlock, pthread_rwlock_t)

PLAIN(note_taken, pthread_spin_lock, pthread_spinlock_t)
PLAIN(note_taken, pthread_spin_trylock, pthread_spinlock_t)
PLAIN(note_released, pthread_spin_unlock, pthread_spinlock_t)

PLAIN(note_taken, mtx_lock, mtx_t)
PLAIN(note_taken, mtx_trylock, mtx_t)
TIMED(mtx_timedlock, mtx_t)
PLAIN(note_released, mtx_unlock, mtx_t)

PLAIN(note_taken, ftrylockfile, FILE)

WEFT__OVERRIDE void flockfile(FILE *file)
{
    NEXT(flockfile)(file);
    weft_thread_lock_taken();
}

WEFT__OVERRIDE void funlockfile(FILE *file)
{
    NEXT(funlockfile)(file);
    weft_thread_lock_released();
}
