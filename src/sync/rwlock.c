#include "os/report.h"
#include "sync/slots.h"
#include <weft/lock.h>

#define EVERYTHING SIZE_MAX

_Static_assert(sizeof(weft__slots) < sizeof(weft_rwlock), "the public struct has room to spare");

void weft_rwlock_read_lock(weft_rwlock *lock)
{
    weft__slots_take(NULL, (weft__slots *)lock, EVERYTHING, 1, &(weft__purpose){WEFT__TO_READ_LOCK, lock, NULL});
}

void weft_rwlock_write_lock(weft_rwlock *lock)
{
    weft__slots_take(NULL, (weft__slots *)lock, EVERYTHING, EVERYTHING,
                     &(weft__purpose){WEFT__TO_WRITE_LOCK, lock, NULL});
}

int weft_rwlock_try_read_lock(weft_rwlock *lock)
{
    return weft__slots_take(NULL, (weft__slots *)lock, EVERYTHING, 1, NULL);
}

int weft_rwlock_try_write_lock(weft_rwlock *lock)
{
    return weft__slots_take(NULL, (weft__slots *)lock, EVERYTHING, EVERYTHING, NULL);
}

void weft_rwlock_read_unlock(weft_rwlock *lock)
{
    if (!weft__slots_give_back((weft__slots *)lock, EVERYTHING, 1, EVERYTHING - 1))
        weft__fatal("read-unlock of a read-write lock that is not locked for reading");
}

void weft_rwlock_write_unlock(weft_rwlock *lock)
{
    if (!weft__slots_give_back((weft__slots *)lock, EVERYTHING, EVERYTHING, EVERYTHING))
        weft__fatal("write-unlock of a read-write lock that is not locked for writing");
}
