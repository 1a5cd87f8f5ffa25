/* Included ahead of each of the library's files, so that every lock that it takes is shown to counts.c first. */
#ifndef BENCH_COUNT_LOCKS_H
#define BENCH_COUNT_LOCKS_H

#include "sched/sched.h"

void count_lock(const void *lock, const void *procs, size_t procs_size);

#define COUNTED(take, lock) (count_lock(lock, weft__procs, sizeof weft__procs), take(lock))
#define weft__spin_lock(lock) COUNTED(weft__spin_lock, lock)
#define weft__spin_try_lock(lock) COUNTED(weft__spin_try_lock, lock)
#define weft__enter_and_lock(lock) COUNTED(weft__enter_and_lock, lock)
#define weft__acquire(lock) COUNTED(weft__acquire, lock) /* its name in 1.0, for --source */
#define weft__lock_scheduler() (count_lock(&weft__sched.lock, NULL, 0), weft__lock_scheduler())

#endif
