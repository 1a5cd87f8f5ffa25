/* Waits that a context can end, and the queues in which objects keep their waiters.
 *
 * A queue is guarded by its object's lock. A waker claims a place under that lock and wakes it afterwards, and the
 * woken caller never touches the object again. A caller whose wait ended otherwise comes back to remove its place,
 * and weft__waitq_drain() waits for that before the object is freed. */
#ifndef WEFT_SYNC_WAIT_H
#define WEFT_SYNC_WAIT_H

#include "sched/park.h"
#include "sync/context.h"

typedef struct weft__place {
    weft__link link;
    weft__waiter *waiter;
    void *data; /* the object's business */
    bool passed_over;
    bool uncontested; /* nothing but this queue can end the wait, so its lock settles the claim */
} weft__place;

/* Zeroed is empty. */
typedef struct weft__waitq {
    weft__list places;
    _Atomic unsigned length;
    unsigned passed_over; /* taken out of the list, with their owners still to come back */
} weft__waitq;

WEFT__INLINE void weft__waitq_add(weft__waitq *queue, weft__place *place, bool in_front)
{
    place->passed_over = false;
    if (in_front)
        weft__list_prepend(&queue->places, &place->link);
    else
        weft__list_append(&queue->places, &place->link);
    weft__add_relaxed(&queue->length, 1);
}

/* The first place, whose wait may have ended already; or NULL. */
WEFT__INLINE weft__place *weft__waitq_first(const weft__waitq *queue)
{
    return queue->places.first ? WEFT__OWNER(queue->places.first, weft__place, link) : NULL;
}

/* Removes the first place, and returns true if this won its claim. */
WEFT__INLINE bool weft__waitq_claim_first(weft__waitq *queue)
{
    weft__place *place = WEFT__OWNER(weft__list_pop(&queue->places), weft__place, link);
    weft__add_relaxed(&queue->length, -1);
    bool won = weft__likely(place->uncontested) ? weft__claim_alone(place->waiter) : weft__claim(place->waiter);
    if (weft__likely(won)) {
        place->waiter->chosen = place;
        return true;
    }
    place->passed_over = true;
    queue->passed_over++;
    return false;
}

/* Claims the first place that still waits, or returns NULL. */
WEFT__INLINE weft__place *weft__waitq_claim(weft__waitq *queue)
{
    for (weft__place *place; (place = weft__waitq_first(queue));)
        if (weft__waitq_claim_first(queue))
            return place;
    return NULL;
}

/* Claims them all, and appends them to `chosen`. */
void weft__waitq_claim_all(weft__waitq *queue, weft__list *chosen);

/* For the owner of a place that was not chosen. */
void weft__waitq_remove(weft__waitq *queue, weft__place *place);

/* Whether anyone but `except` still waits. */
bool weft__waitq_has_waiter(const weft__waitq *queue, const weft__waiter *except);

/* Whether there are places, and all of them belong to selects that are still preparing. */
bool weft__waitq_is_preparing(const weft__waitq *queue);

/* Before `what` is freed, without its lock: aborts if anyone still waits, and lets those who have stopped leave. */
void weft__waitq_drain(weft__waitq *queue, weft__lock *lock, const char *what);

/* These undo weft__acquire(), and wake `chosen`, if any. */
WEFT__INLINE void weft__release_and_wake(weft__lock *lock, weft__place *chosen, int result)
{
    weft__spin_unlock(lock);
    if (chosen)
        weft__wake(chosen->waiter, result);
    weft__leave();
}

void weft__release_and_wake_all(weft__lock *lock, weft__list *chosen, int result);

int weft__wait_cancellably(weft_ctx *ctx, weft__waiter *waiter, weft_time deadline);

/* weft__park() that `ctx` can end too, with its error. It leaves the runtime, and drops the context. The caller holds
 * that before anyone can end the wait, which may lead the context's owner to free it. */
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
    weft__lock *lock;
    weft__waitq *queue;
    void *data;
    weft_time deadline; /* 0 is none */
    bool in_front;
} weft__wait_request;

/* weft__release_and_wait() for a caller with something to undo before it calls weft__unless_abandoned() itself. */
WEFT__INLINE int weft__release_and_wait_raw(weft_ctx *ctx, weft__wait_request request)
{
    weft__waiter waiter;
    weft__waiter_init(&waiter, request.purpose);
    weft__place place = {.waiter = &waiter, .data = request.data, .uncontested = !ctx && !request.deadline};
    weft__waitq_add(request.queue, &place, request.in_front);
    weft__ctx_hold(ctx);
    weft__spin_unlock(request.lock);
    int result = weft__wait(ctx, &waiter, request.deadline ? request.deadline : WEFT_FOREVER);
    if (weft__unlikely(!waiter.chosen)) {
        weft__acquire(request.lock);
        weft__waitq_remove(request.queue, &place);
        weft__release(request.lock);
    }
    return result;
}

/* Undoes weft__acquire(), and waits in the queue. Returns the waker's result, the context's error or WEFT__TIMED_OUT.
 */
WEFT__INLINE int weft__release_and_wait(weft_ctx *ctx, weft__wait_request request)
{
    return weft__unless_abandoned(weft__release_and_wait_raw(ctx, request));
}

/* The same for a wait that only the queue can end: that of a fiber which can move, without a context, a deadline or a
 * simulation. */
WEFT__INLINE int weft__release_and_park(weft__thread *thread, weft__wait_request request)
{
    weft__waiter waiter;
    weft__waiter_init_for(&waiter, weft__load_relaxed(&thread->fiber), request.purpose);
    weft__place place = {.waiter = &waiter, .data = request.data, .uncontested = true};
    weft__waitq_add(request.queue, &place, request.in_front);
    weft__spin_unlock(request.lock);
    weft__park_fiber(thread, &waiter);
    weft__leave_on(weft__self());
    return waiter.result;
}

#endif
