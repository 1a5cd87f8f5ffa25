#include "sync/slots.h"

void weft__slots_give_back(weft__slots *slots, size_t size, size_t n)
{
    slots->taken -= n;
    weft__list chosen = {0};
    for (weft__wait_node *first; (first = weft__waitq_first(&slots->waiters));) {
        size_t wanted = *(size_t *)first->data;
        if (wanted > size - slots->taken && !weft__load_relaxed(&first->waiter->claimed))
            break;
        if (weft__waitq_claim_first(&slots->waiters)) {
            slots->taken += wanted;
            weft__list_append(&chosen, &first->link);
        }
    }
    weft__unlock_and_wake_all(&slots->lock, &chosen, 0);
}

int weft__slots_take(weft_ctx *ctx, weft__slots *slots, size_t size, size_t n, weft__purpose purpose)
{
    weft__enter_and_lock(&slots->lock);
    if (weft__slots_try_take(slots, size, n)) {
        weft__unlock_and_leave(&slots->lock);
        return 0;
    }
    weft__waiter waiter;
    weft__waiter_init(&waiter, purpose);
    weft__wait_node node = {.waiter = &waiter, .data = &n, .uncontested = !ctx};
    weft__waitq_add(&slots->waiters, &node, false);
    weft__ctx_hold(ctx);
    weft__spin_unlock(&slots->lock);
    int err = weft__wait(ctx, &waiter, WEFT_FOREVER);
    if (err) {
        /* Those behind a large request may fit now. */
        weft__enter_and_lock(&slots->lock);
        weft__waitq_remove(&slots->waiters, &node);
        weft__slots_give_back(slots, size, 0);
    }
    return err;
}
