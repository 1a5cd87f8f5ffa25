#include "sync/mutex.h"
#include "os/report.h"
#include "sched/sched.h"

enum {
    LOCKED = 1,
    QUEUED = 2, /* there are waiters */
    WOKEN = 4,  /* one is on its way to try again, so no other needs waking */
};
/* A few rounds of spinning cover a short section on another core. MAX_LOSSES bounds how often a waiter is overtaken. */
enum { SPINS = 4, MAX_LOSSES = 4 };
enum { TRY_AGAIN, HANDED_OVER };

WEFT__INLINE bool try_lock(weft__mutex *self)
{
    /* Acquire: pairs with the releases in the unlock. */
    return !(atomic_fetch_or_explicit(&self->state, LOCKED, memory_order_acquire) & LOCKED);
}

/* Worth it only if the holder may be running, and nobody has found the wait long enough to queue. */
static bool spin(weft__mutex *self)
{
    for (unsigned attempt = 0; attempt < SPINS && !(weft__load_relaxed(&self->state) & QUEUED) &&
                               weft__busy_procs() > (weft__self() != NULL);) {
        weft__back_off(&attempt);
        if (!(weft__load_relaxed(&self->state) & LOCKED) && try_lock(self))
            return true;
    }
    return false;
}

/* Returns with the mutex, or with WEFT__ABANDONED. */
static int wait_for(weft__mutex *self, weft__purpose purpose)
{
    for (unsigned losses = 0;; losses++) {
        weft__enter_and_lock(&self->lock);
        unsigned kept = losses ? ~(unsigned)WOKEN : ~0U;
        unsigned state = self->state;
        while (!atomic_compare_exchange_weak(&self->state, &state, (state & kept) | (state & LOCKED ? QUEUED : LOCKED)))
            continue;
        if (!(state & LOCKED)) {
            weft__unlock_and_leave(&self->lock);
            return 0;
        }
        weft__wait_request request = {purpose, &self->lock, &self->waiters, &losses, .in_front = losses};
        int result = weft__unlock_and_wait_raw(NULL, request);
        if (result != TRY_AGAIN)
            return result;
    }
}

/* weft_mutex_lock() jumps here and leaves no frame, so this carries its name in dumps. */
static void lock_slowly(weft__mutex *self, const void *site) __asm__("weft_mutex_lock.slowly");

static WEFT__NOINLINE void lock_slowly(weft__mutex *self, const void *site)
{
    weft__sync_point();
    bool taken = !(weft__load_relaxed(&self->state) & LOCKED) && try_lock(self);
    if (!taken && (weft__simulated() || !spin(self))) {
        weft__lock_wait wait;
        weft__lock_wait_begin(&wait, (weft__purpose){WEFT__TO_LOCK, self, NULL}, &self->holder);
        int result = wait_for(self, wait.purpose);
        weft__lock_wait_end(&wait);
        weft__unless_abandoned(result);
    }
    weft__set_holder(&self->holder, weft__own_identity(weft__self()), site);
    weft__race_acquire(self);
}

/* Whatever needs a call, and so a stack frame, is left to the slow path: a simulation, a sanitizer, or
 * a thread's first lock. */
void weft_mutex_lock(weft_mutex *mutex)
{
    weft__mutex *self = (weft__mutex *)mutex;
    weft__thread *thread = weft__self();
    weft__identity caller = 0;
    if (weft__likely(thread && !thread->takes_slow_paths))
        caller = weft__own_identity(thread);
    else if (!thread && !weft__tsan_active())
        caller = weft__known_thread_identity;
    if (weft__likely(caller && try_lock(self)))
        weft__set_holder(&self->holder, caller, __builtin_return_address(0));
    else
        lock_slowly(self, __builtin_return_address(0));
}

int weft_mutex_try_lock(weft_mutex *mutex)
{
    weft__mutex *self = (weft__mutex *)mutex;
    weft__identity caller = weft__own_identity(weft__sync_point());
    if (!try_lock(self))
        return WEFT_EAGAIN;
    weft__set_holder(&self->holder, caller, __builtin_return_address(0));
    weft__race_acquire(self);
    return 0;
}

static WEFT__NOINLINE void unlock_and_wake(weft__mutex *self)
{
    weft__enter_and_lock(&self->lock);
    weft__wait_node *next = weft__waitq_claim(&self->waiters);
    /* There is no waiter left if a simulation has abandoned them. */
    unsigned change = !next ? 0 : *(unsigned *)next->data >= MAX_LOSSES ? LOCKED : WOKEN;
    /* Release: pairs with try_lock(). Nobody else changes a state that is locked, without the inner lock. */
    atomic_store_explicit(&self->state, (self->waiters.nodes.first ? QUEUED : 0) | change, memory_order_release);
    weft__unlock_and_wake(&self->lock, next, change == LOCKED ? HANDED_OVER : TRY_AGAIN);
}

void weft_mutex_unlock(weft_mutex *mutex)
{
    weft__mutex *self = (weft__mutex *)mutex;
    weft__release_point(self);
    weft__store_relaxed(&self->holder.identity, 0);
    unsigned state = weft__load_relaxed(&self->state);
    do {
        if (weft__unlikely(!(state & LOCKED)))
            weft__fatal("unlock of a mutex that is not locked");
        if (weft__unlikely((state & (QUEUED | WOKEN)) == QUEUED)) {
            unlock_and_wake(self);
            return;
        }
        /* Release: pairs with try_lock(). */
    } while (!atomic_compare_exchange_weak_explicit(&self->state, &state, state & ~(unsigned)LOCKED,
                                                    memory_order_release, memory_order_relaxed));
}
