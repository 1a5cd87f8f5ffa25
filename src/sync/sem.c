#include "os/report.h"
#include "sync/slots.h"
#include <stdlib.h>
#include <weft/sem.h>

struct weft_sem {
    weft__slots slots;
    size_t size;
    const void *site;
    weft__race_slots order;
};

weft_sem *weft_sem_new(size_t slots)
{
    weft_sem *sem = malloc(sizeof *sem);
    if (sem)
        *sem = (weft_sem){.size = slots, .site = __builtin_return_address(0)};
    return sem;
}

WEFT__INLINE int note_taking(weft_sem *sem, size_t n, int err)
{
    if (weft__tsan_active() && !err)
        weft__race_take_slots(&sem->order, n, sem->size);
    return err;
}

int weft_sem_acquire(weft_ctx *ctx, weft_sem *sem, size_t n)
{
    if (n > sem->size)
        return -EINVAL;
    int err = weft__ctx_err(ctx);
    weft__purpose purpose = {WEFT__TO_ACQUIRE, sem, sem->site};
    if (err)
        return err;
    return note_taking(sem, n, weft__unless_abandoned(weft__slots_take(ctx, &sem->slots, sem->size, n, purpose)));
}

int weft_sem_try_acquire(weft_sem *sem, size_t n)
{
    if (n > sem->size)
        return -EINVAL;
    weft__enter_and_lock(&sem->slots.lock);
    bool taken = weft__slots_try_take(&sem->slots, sem->size, n);
    weft__unlock_and_leave(&sem->slots.lock);
    return note_taking(sem, n, taken ? 0 : WEFT_EAGAIN);
}

void weft_sem_release(weft_sem *sem, size_t n)
{
    weft__enter_and_lock(&sem->slots.lock);
    if (n > sem->slots.taken)
        weft__fatal("a semaphore was released more than it was acquired");
    WEFT__IF_TSAN(weft__race_return_slots(&sem->order, n));
    weft__slots_give_back(&sem->slots, sem->size, n);
}

void weft_sem_free(weft_sem *sem)
{
    if (!sem)
        return;
    weft__waitq_drain(&sem->slots.waiters, &sem->slots.lock, "a semaphore");
    weft__race_free(sem);
}
