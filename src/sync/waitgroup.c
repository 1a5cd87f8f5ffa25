/* `state` is twice the count, plus one while there may be waiters. That bit changes under the lock, and while it is
 * set, the count reaches zero only under the lock. A waiter always takes the lock, so it can free the group once it
 * sees zero. */
#include "os/report.h"
#include "sync/wait.h"
#include <weft/waitgroup.h>

enum { WAITERS = 1, ONE = 2 };

typedef struct waitgroup {
    _Atomic int64_t state;
    weft__spinlock lock;
    weft__waitq waiters;
} waitgroup;

_Static_assert(sizeof(waitgroup) < sizeof(weft_waitgroup), "the public struct has room to spare");

static int64_t changed(int64_t state, int n)
{
    int64_t next = state + (int64_t)n * ONE;
    if (next < 0)
        weft__fatal("a wait group's count became negative");
    return next;
}

static WEFT__COLD void subtract_and_wake(waitgroup *group, int n)
{
    weft__list chosen = {0};
    weft__enter_and_lock(&group->lock);
    int64_t state = group->state;
    while (!atomic_compare_exchange_weak(&group->state, &state, changed(state, n) == WAITERS ? 0 : changed(state, n)))
        continue;
    if (changed(state, n) == WAITERS)
        weft__waitq_claim_all(&group->waiters, &chosen);
    weft__unlock_and_wake_all(&group->lock, &chosen, 0);
}

void weft_waitgroup_add(weft_waitgroup *wg, int n)
{
    waitgroup *group = (waitgroup *)wg;
    weft__release_point(n < 0 ? wg : NULL);
    int64_t state = weft__load_relaxed(&group->state);
    for (unsigned attempt = 0;; state = weft__load_relaxed(&group->state)) {
        int64_t next = changed(state, n);
        if (next == WAITERS) {
            subtract_and_wake(group, n);
            return;
        }
        if (atomic_compare_exchange_strong(&group->state, &state, next))
            return;
        weft__back_off(&attempt);
    }
}

void weft_waitgroup_done(weft_waitgroup *wg)
{
    weft_waitgroup_add(wg, -1);
}

int weft_waitgroup_wait(weft_ctx *ctx, weft_waitgroup *wg)
{
    waitgroup *group = (waitgroup *)wg;
    int err = weft__ctx_err(ctx);
    if (err)
        return err;
    weft__enter_and_lock(&group->lock);
    int64_t state = group->state;
    while (state && !atomic_compare_exchange_weak(&group->state, &state, state | WAITERS))
        continue;
    if (state)
        err = weft__unlock_and_wait(
            ctx, (weft__wait_request){{WEFT__FOR_ZERO, wg, NULL}, &group->lock, .queue = &group->waiters});
    else
        weft__unlock_and_leave(&group->lock);
    if (!err)
        weft__race_acquire(wg);
    return err;
}
