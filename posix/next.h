/* Defining libc's functions ahead of libc, and finding the definitions that they hide. */
#ifndef WEFT_POSIX_NEXT_H
#define WEFT_POSIX_NEXT_H

#include <stdatomic.h>

#define WEFT__OVERRIDE __attribute__((visibility("default")))

/* clang-format off */
#define WEFT__EACH_FUNCTION(DO)                                                                                    \
    DO(read) DO(readv) DO(recv) DO(recvfrom) DO(recvmsg) DO(recvmmsg) DO(setsockopt)                               \
    DO(write) DO(writev) DO(send) DO(sendto) DO(sendmsg) DO(sendmmsg) DO(sendfile)                                 \
    DO(connect) DO(accept) DO(accept4)                                                                             \
    DO(poll) DO(ppoll) DO(select) DO(pselect) DO(epoll_wait) DO(epoll_pwait)                                       \
    DO(sleep) DO(usleep) DO(nanosleep) DO(clock_nanosleep) DO(thrd_sleep)                                          \
    DO(pthread_mutex_lock) DO(pthread_mutex_trylock) DO(pthread_mutex_timedlock) DO(pthread_mutex_clocklock)       \
    DO(pthread_rwlock_rdlock) DO(pthread_rwlock_tryrdlock) DO(pthread_rwlock_timedrdlock)                          \
    DO(pthread_rwlock_wrlock) DO(pthread_rwlock_trywrlock) DO(pthread_rwlock_timedwrlock)                          \
    DO(pthread_rwlock_clockrdlock) DO(pthread_rwlock_clockwrlock) DO(pthread_spin_lock) DO(pthread_spin_trylock)   \
    DO(pthread_mutex_unlock) DO(pthread_rwlock_unlock) DO(pthread_spin_unlock)                                     \
    DO(mtx_lock) DO(mtx_trylock) DO(mtx_timedlock) DO(mtx_unlock) DO(flockfile) DO(ftrylockfile) DO(funlockfile)
/* clang-format on */

#define WEFT__ENUMERATE(name) WEFT__NEXT_##name,
typedef enum weft__function { WEFT__EACH_FUNCTION(WEFT__ENUMERATE) WEFT__FUNCTIONS } weft__function;

extern _Atomic(void *) weft__posix_next_functions[WEFT__FUNCTIONS] __attribute__((visibility("hidden")));

/* Aborts if there is none. */
void *weft__posix_find_next(weft__function function);

static inline void *weft__next(weft__function function)
{
    /* Relaxed, with nothing to pair with: the pointer leads to code that was mapped before look_up() stored it. */
    void *known = atomic_load_explicit(&weft__posix_next_functions[function], memory_order_relaxed);
    return known ? known : weft__posix_find_next(function);
}

/* The function that the program would have called without this library. */
#define NEXT(name) ((__typeof__(name) *)weft__next(WEFT__NEXT_##name))

/* glibc's report of a fortified call whose buffer is too small. */
_Noreturn void __chk_fail(void);

#endif
