#include "sync/wait.h"
#include "os/clock.h"
#include "os/report.h"
#include <weft/task.h>

void weft__waitq_claim_all(weft__waitq *queue, weft__list *chosen)
{
    for (weft__wait_node *node; (node = weft__waitq_claim(queue));)
        weft__list_append(chosen, &node->link);
}

void weft__waitq_remove(weft__waitq *queue, weft__wait_node *node)
{
    if (node->skipped) {
        queue->skipped--;
        return;
    }
    weft__list_remove(&queue->nodes, &node->link);
    weft__add_relaxed(&queue->length, -1);
}

bool weft__waitq_has_waiter(const weft__waitq *queue, const weft__waiter *except)
{
    WEFT__EACH (link, &queue->nodes) {
        const weft__waiter *waiter = WEFT__CONTAINER_OF(link, weft__wait_node, link)->waiter;
        if (waiter != except && weft__load_relaxed(&waiter->claimed) != WEFT__CLAIMED)
            return true;
    }
    return false;
}

bool weft__waitq_is_preparing(const weft__waitq *queue)
{
    WEFT__EACH (link, &queue->nodes)
        if (weft__load_relaxed(&WEFT__CONTAINER_OF(link, weft__wait_node, link)->waiter->claimed) != WEFT__PREPARING)
            return false;
    return queue->nodes.first != NULL;
}

void weft__waitq_drain(weft__waitq *queue, weft__spinlock *lock, const char *what)
{
    for (int attempt = 0;; attempt++) {
        weft__enter_and_lock(lock);
        bool empty = !queue->nodes.first && !queue->skipped;
        bool waited_on = !empty && weft__waitq_has_waiter(queue, NULL);
        weft__unlock_and_leave(lock);
        if (empty)
            return;
        if (waited_on)
            weft__fatal("%s was freed while a call was waiting on it", what);
        if (attempt < 3)
            weft_yield();
        else
            weft_sleep(NULL, 50 * WEFT_US);
    }
}

void weft__unlock_and_wake_all(weft__spinlock *lock, weft__list *chosen, int result)
{
    weft__spin_unlock(lock);
    for (weft__link *link; (link = weft__list_pop(chosen));)
        weft__wake(WEFT__CONTAINER_OF(link, weft__wait_node, link)->waiter, result);
    weft__leave();
}

typedef struct wait_listener {
    weft__listener listener;
    weft__waiter *waiter;
} wait_listener;

static void end_wait(weft__listener *listener, int err)
{
    weft__waiter *waiter = WEFT__CONTAINER_OF(listener, wait_listener, listener)->waiter;
    if (weft__claim(waiter))
        weft__wake(waiter, err);
}

int weft__wait_cancellably(weft_ctx *ctx, weft__waiter *waiter, weft_time deadline)
{
    wait_listener own = {.listener.notify = end_wait, .waiter = waiter};
    int result = weft__ctx_listen(ctx, &own.listener);
    if (!result || !weft__claim(waiter))
        result = weft__park(waiter, deadline);
    weft__ctx_unlisten(&own.listener);
    weft__leave();
    if (weft__unlikely(result) && result == weft__ctx_err_raw(ctx))
        weft__race_acquire(&ctx->err);
    weft__ctx_add_shards(ctx);
    weft__ctx_drop(ctx);
    return result;
}

static int wait_alone(weft_ctx *ctx, weft_time deadline, weft__purpose purpose)
{
    weft__waiter waiter;
    weft__waiter_init(&waiter, purpose);
    weft__ctx_hold(ctx);
    weft__enter();
    return weft__unless_abandoned(weft__wait(ctx, &waiter, deadline));
}

int weft_ctx_wait(weft_ctx *ctx)
{
    return wait_alone(ctx, WEFT_FOREVER, (weft__purpose){WEFT__FOR_CANCELLATION, ctx, NULL});
}

int weft_sleep(weft_ctx *ctx, weft_duration duration)
{
    int err = weft__ctx_err(ctx);
    if (err || duration <= 0)
        return err;
    weft_time end = weft__later(weft_now(), duration);
    /* An earlier deadline must win however late it is noticed, and the two may be on different threads' clocks. */
    if (weft_ctx_deadline(ctx) < end)
        end = WEFT_FOREVER;
    err = wait_alone(ctx, end, (weft__purpose){.reason = WEFT__FOR_TIME});
    return err == WEFT__TIMED_OUT ? 0 : err;
}
