#include "sync/wait.h"
#include <weft/lock.h>

typedef struct cond_state {
    weft__spinlock lock;
    weft__waitq waiters;
} cond_state;

_Static_assert(sizeof(cond_state) < sizeof(weft_cond), "the public struct has room to spare");

int weft_cond_wait(weft_ctx *ctx, weft_cond *cond, weft_mutex *mutex)
{
    cond_state *self = (cond_state *)cond;
    int err = weft__ctx_err(ctx);
    if (err)
        return err;
    /* Whoever gets the mutex takes this caller to be waiting. It may free the context; or signal, and then it finds the
     * caller queued, because it needs the inner lock too. */
    weft__ctx_hold(ctx);
    weft__enter_and_lock(&self->lock);
    weft_mutex_unlock(mutex);
    err = weft__unlock_and_wait(
        ctx, (weft__wait_request){{WEFT__FOR_SIGNAL, cond, NULL}, &self->lock, .queue = &self->waiters});
    if (!err)
        weft__race_acquire(cond);
    weft__ctx_drop(ctx);
    weft_mutex_lock(mutex);
    return err;
}

void weft_cond_signal(weft_cond *cond)
{
    cond_state *self = (cond_state *)cond;
    weft__enter_and_lock(&self->lock);
    weft__wait_node *chosen = weft__waitq_claim(&self->waiters);
    if (chosen)
        weft__race_release(cond);
    weft__unlock_and_wake(&self->lock, chosen, 0);
}

void weft_cond_broadcast(weft_cond *cond)
{
    cond_state *self = (cond_state *)cond;
    weft__list chosen = {0};
    weft__enter_and_lock(&self->lock);
    weft__waitq_claim_all(&self->waiters, &chosen);
    if (chosen.first)
        weft__race_release(cond);
    weft__unlock_and_wake_all(&self->lock, &chosen, 0);
}
