#include "sync/slots.h"

/* Serves waiters from the front while they fit, and undoes weft__acquire(). */
static void release_and_serve(weft__slots *slots, size_t size)
{
    weft__list chosen = {0};
    for (weft__place *first; (first = weft__waitq_first(&slots->waiters));) {
        size_t wanted = *(size_t *)first->data;
        if (wanted > size - slots->taken && !weft__load_relaxed(&first->waiter->claimed))
            break;
        if (weft__waitq_claim_first(&slots->waiters)) {
            slots->taken += wanted;
            weft__list_append(&chosen, &first->link);
        }
    }
    weft__release_and_wake_all(&slots->lock, &chosen, 0);
}

int weft__slots_take(weft_ctx *ctx, weft__slots *slots, size_t size, size_t n, const weft__purpose *purpose)
{
    weft__acquire(&slots->lock);
    bool available = n <= size - slots->taken && !weft__waitq_has_waiter(&slots->waiters, NULL);
    if (available)
        slots->taken += n;
    if (available || !purpose) {
        weft__release(&slots->lock);
        return available ? 0 : WEFT_EAGAIN;
    }
    weft__waiter waiter;
    weft__waiter_init(&waiter, *purpose);
    weft__place place = {.waiter = &waiter, .data = &n, .uncontested = !ctx};
    weft__waitq_add(&slots->waiters, &place, false);
    weft__ctx_hold(ctx);
    weft__spin_unlock(&slots->lock);
    int err = weft__wait(ctx, &waiter, WEFT_FOREVER);
    if (err) {
        /* Those behind a large request may fit now. */
        weft__acquire(&slots->lock);
        weft__waitq_remove(&slots->waiters, &place);
        release_and_serve(slots, size);
    }
    return weft__unless_abandoned(err);
}

bool weft__slots_give_back(weft__slots *slots, size_t size, size_t n, size_t most)
{
    weft__acquire(&slots->lock);
    bool valid = n <= slots->taken && slots->taken <= most;
    if (valid)
        slots->taken -= n;
    release_and_serve(slots, size);
    return valid;
}
