#include "os/report.h"
#include "sync/holder.h"
#include "sync/slots.h"
#include <weft/lock.h>

#define EVERYTHING SIZE_MAX

/* There is no room to record every reader. `holder` is one of them, and `folded` is the exclusive or of all, which
 * equals the last one's identity once the others have left. If somebody has unlocked for another, the checksum no
 * longer matches, and the last holder is unknown. All of this changes under the lock of the slots. */
typedef struct rwlock {
    weft__slots slots;
    weft__holder holder;
    weft__identity folded; /* the exclusive or of all holders */
} rwlock;

_Static_assert(sizeof(rwlock) <= sizeof(weft_rwlock), "it fits in the public struct");

static uint32_t hash(weft__identity identity)
{
    return (uint32_t)((identity ^ identity >> 29) * UINT64_C(0x9e3779b97f4a7c15) >> 32);
}

static void add_holder(rwlock *self, weft__identity caller, const void *site)
{
    self->folded ^= caller;
    self->slots.checksum ^= hash(caller);
    if (!weft__load_relaxed(&self->holder.identity))
        weft__set_holder(&self->holder, caller, site);
}

/* `left` is how many will still hold the lock. */
static void remove_holder(rwlock *self, weft__identity caller, size_t left)
{
    self->folded = left ? self->folded ^ caller : 0;
    self->slots.checksum = left ? self->slots.checksum ^ hash(caller) : 0;
    weft__identity noted = weft__load_relaxed(&self->holder.identity);
    weft__identity next = noted == caller ? 0 : noted;
    if (left <= 1)
        next = self->slots.checksum == hash(self->folded) ? self->folded : 0;
    if (next != noted)
        weft__set_holder(&self->holder, next, NULL);
}

/* Readers follow writers, and writers follow both. */
WEFT__INLINE void follow_holders(rwlock *self, size_t n)
{
    weft__race_acquire(self);
    if (n == EVERYTHING)
        weft__race_acquire(&self->folded);
}

static bool try_take(rwlock *self, size_t n, const void *site)
{
    weft__identity caller = weft__own_identity(weft__self());
    weft__enter_and_lock(&self->slots.lock);
    bool taken = weft__slots_try_take(&self->slots, EVERYTHING, n);
    if (taken)
        add_holder(self, caller, site);
    weft__unlock_and_leave(&self->slots.lock);
    if (taken)
        follow_holders(self, n);
    return taken;
}

/* Inline, so that dumps show the public function. */
WEFT__INLINE void take(rwlock *self, size_t n, const void *site)
{
    if (weft__likely(try_take(self, n, site)))
        return;
    weft__lock_wait wait;
    weft__purpose purpose = {n == EVERYTHING ? WEFT__TO_WRITE_LOCK : WEFT__TO_READ_LOCK, self, NULL};
    weft__lock_wait_begin(&wait, purpose, &self->holder);
    int result = weft__slots_take(NULL, &self->slots, EVERYTHING, n, purpose);
    weft__lock_wait_end(&wait);
    weft__unless_abandoned(result);
    weft__enter_and_lock(&self->slots.lock);
    add_holder(self, wait.waiter, site);
    weft__unlock_and_leave(&self->slots.lock);
    follow_holders(self, n);
}

/* False if it is not held in that way. */
static bool give_back(rwlock *self, size_t n)
{
    weft__identity caller = weft__own_identity(weft__self());
    weft__race_release(n == EVERYTHING ? (void *)self : &self->folded);
    weft__enter_and_lock(&self->slots.lock);
    bool held = self->slots.taken && (self->slots.taken == EVERYTHING) == (n == EVERYTHING);
    if (held)
        remove_holder(self, caller, self->slots.taken - n);
    weft__slots_give_back(&self->slots, EVERYTHING, held ? n : 0);
    return held;
}

void weft_rwlock_read_lock(weft_rwlock *lock)
{
    take((rwlock *)lock, 1, __builtin_return_address(0));
}

void weft_rwlock_write_lock(weft_rwlock *lock)
{
    take((rwlock *)lock, EVERYTHING, __builtin_return_address(0));
}

int weft_rwlock_try_read_lock(weft_rwlock *lock)
{
    return try_take((rwlock *)lock, 1, __builtin_return_address(0)) ? 0 : WEFT_EAGAIN;
}

int weft_rwlock_try_write_lock(weft_rwlock *lock)
{
    return try_take((rwlock *)lock, EVERYTHING, __builtin_return_address(0)) ? 0 : WEFT_EAGAIN;
}

void weft_rwlock_read_unlock(weft_rwlock *lock)
{
    if (!give_back((rwlock *)lock, 1))
        weft__fatal("read-unlock of a read-write lock that is not locked for reading");
}

void weft_rwlock_write_unlock(weft_rwlock *lock)
{
    if (!give_back((rwlock *)lock, EVERYTHING))
        weft__fatal("write-unlock of a read-write lock that is not locked for writing");
}
