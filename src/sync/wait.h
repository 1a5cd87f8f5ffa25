/* Waits that a context can end, and the queues in which objects keep their waiters.
 *
 * A queue is a list of nodes, guarded by its object's lock. A waker claims a node's waiter under that lock, completes
 * the operation, and wakes it afterwards. So the woken caller never touches the object again. A caller whose wait ended
 * otherwise comes back to remove its node, and weft__waitq_drain() waits for that before the object is freed. */
#ifndef WEFT_SYNC_WAIT_H
#define WEFT_SYNC_WAIT_H

#include "sched/park.h"
#include "sync/context.h"

typedef struct weft__wait_node {
    weft__link link;
    weft__waiter *waiter;
    void *data; /* for the object that owns the queue */
    bool skipped;
    bool uncontested; /* nothing but this queue can end the wait, so its lock settles the claim */
} weft__wait_node;

/* Zeroed is empty. */
typedef struct weft__waitq {
    weft__list nodes;
    _Atomic unsigned length;
    unsigned skipped; /* nodes that a waker removed but failed to claim, until their owners come back */
} weft__waitq;

WEFT__INLINE void weft__waitq_add(weft__waitq *queue, weft__wait_node *node, bool in_front)
{
    node->skipped = false;
    if (in_front)
        weft__list_prepend(&queue->nodes, &node->link);
    else
        weft__list_append(&queue->nodes, &node->link);
    weft__add_relaxed(&queue->length, 1);
}

/* The first node, whose wait may have ended already; or NULL. */
WEFT__INLINE weft__wait_node *weft__waitq_first(const weft__waitq *queue)
{
    return queue->nodes.first ? WEFT__CONTAINER_OF(queue->nodes.first, weft__wait_node, link) : NULL;
}

/* Removes the first node, and returns true if this won its claim. */
WEFT__INLINE bool weft__waitq_claim_first(weft__waitq *queue)
{
    weft__wait_node *node = WEFT__CONTAINER_OF(weft__list_pop(&queue->nodes), weft__wait_node, link);
    weft__add_relaxed(&queue->length, -1);
    bool won = weft__likely(node->uncontested) ? weft__claim_alone(node->waiter) : weft__claim(node->waiter);
    if (weft__likely(won)) {
        node->waiter->chosen = node;
        return true;
    }
    node->skipped = true;
    queue->skipped++;
    return false;
}

/* Claims the first node that still waits, or returns NULL. */
WEFT__INLINE weft__wait_node *weft__waitq_claim(weft__waitq *queue)
{
    for (weft__wait_node *node; (node = weft__waitq_first(queue));)
        if (weft__waitq_claim_first(queue))
            return node;
    return NULL;
}

/* Claims them all, and appends them to `chosen`. */
void weft__waitq_claim_all(weft__waitq *queue, weft__list *chosen);

/* For the owner of a node that was not chosen. */
void weft__waitq_remove(weft__waitq *queue, weft__wait_node *node);

/* Whether anyone but `except` still waits. */
bool weft__waitq_has_waiter(const weft__waitq *queue, const weft__waiter *except);

/* Whether there are nodes, and all of them belong to selects that are still preparing. */
bool weft__waitq_is_preparing(const weft__waitq *queue);

/* Before `what` is freed, without its lock: aborts if anyone still waits, and lets those who have stopped leave. */
void weft__waitq_drain(weft__waitq *queue, weft__spinlock *lock, const char *what);

/* These undo weft__enter_and_lock(), and wake `chosen`, if any. */
WEFT__INLINE void weft__unlock_and_wake(weft__spinlock *lock, weft__wait_node *chosen, int result)
{
    weft__spin_unlock(lock);
    if (chosen)
        weft__wake(chosen->waiter, result);
    weft__leave();
}

void weft__unlock_and_wake_all(weft__spinlock *lock, weft__list *chosen, int result);

int weft__wait_cancellably(weft_ctx *ctx, weft__waiter *waiter, weft_time deadline);

/* weft__park() that `ctx` can end too, with its error. It leaves the runtime, and drops a reference to `ctx`. Take that
 * reference before anyone can end the wait, since the context's owner may then free it. */
WEFT__INLINE int weft__wait(weft_ctx *ctx, weft__waiter *waiter, weft_time deadline)
{
    if (ctx)
        return weft__wait_cancellably(ctx, waiter, deadline);
    int result = weft__park(waiter, deadline);
    weft__leave();
    return result;
}

/* One wait in one queue. */
typedef struct weft__wait_request {
    weft__purpose purpose;
    weft__spinlock *lock;
    weft__waitq *queue;
    void *data;
    weft_time deadline; /* 0 is none */
    bool in_front;
} weft__wait_request;

/* weft__unlock_and_wait() for a caller with something to undo before it calls weft__unless_abandoned() itself. */
WEFT__INLINE int weft__unlock_and_wait_raw(weft_ctx *ctx, weft__wait_request request)
{
    weft__waiter waiter;
    weft__waiter_init(&waiter, request.purpose);
    weft__wait_node node = {.waiter = &waiter, .data = request.data, .uncontested = !ctx && !request.deadline};
    weft__waitq_add(request.queue, &node, request.in_front);
    weft__ctx_hold(ctx);
    weft__spin_unlock(request.lock);
    int result = weft__wait(ctx, &waiter, request.deadline ? request.deadline : WEFT_FOREVER);
    if (weft__unlikely(!waiter.chosen)) {
        weft__enter_and_lock(request.lock);
        weft__waitq_remove(request.queue, &node);
        weft__unlock_and_leave(request.lock);
    }
    return result;
}

/* Undoes weft__enter_and_lock(), and waits in the queue. Returns the waker's result, the context's error or
 * WEFT__TIMED_OUT.
 */
WEFT__INLINE int weft__unlock_and_wait(weft_ctx *ctx, weft__wait_request request)
{
    return weft__unless_abandoned(weft__unlock_and_wait_raw(ctx, request));
}

/* The same for a wait that only the queue can end: that of a fiber which can move, without a context, a deadline or a
 * simulation. */
WEFT__INLINE int weft__unlock_and_park(weft__thread *thread, weft__wait_request request)
{
    weft__waiter waiter;
    weft__waiter_init_for(&waiter, weft__load_relaxed(&thread->fiber), request.purpose);
    weft__wait_node node = {.waiter = &waiter, .data = request.data, .uncontested = true};
    weft__waitq_add(request.queue, &node, request.in_front);
    weft__spin_unlock(request.lock);
    weft__park_fiber(thread, &waiter);
    weft__leave_on(weft__self());
    return waiter.result;
}

#endif
