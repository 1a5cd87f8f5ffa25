/* Helpers that pool.c and pool_take.c share. All are called with the pool's lock held. */
#ifndef WEFT_HTTP_CLIENT_POOL_STEPS_H
#define WEFT_HTTP_CLIENT_POOL_STEPS_H

#include "client/pool_state.h"
#include <stdlib.h>

/* A request that waits for a slot. It is in the pool's wait queue and in its origin's. */
typedef struct weft__pool_waiter {
    weft__origin *origin; /* NULL once it has left both. */
    weft_cond woken;
    TAILQ_ENTRY(weft__pool_waiter) in_pool, in_origin;
} weft__pool_waiter;

static inline size_t capacity_of(const weft__pooled *pooled)
{
    size_t capacity = pooled->is_retired ? 0 : pooled->connection->ops->capacity(pooled->connection);
    size_t usual = pooled->origin->http2_capacity;
    return !pooled->has_served && usual && usual < capacity ? usual : capacity;
}

static inline void set_usable(weft__pooled *pooled, bool usable)
{
    if (usable && !pooled->is_usable)
        LIST_INSERT_HEAD(&pooled->origin->usable, pooled, in_origin);
    else if (!usable && pooled->is_usable)
        LIST_REMOVE(pooled, in_origin);
    pooled->is_usable = usable;
}

static inline void remove_idle(weft__pool *pool, weft__pooled *pooled)
{
    TAILQ_REMOVE(&pool->idle, pooled, in_idle);
    pool->idle_count--;
}

/* Removes a connection that has no streams and is not in the idle list. unlock_and_close() then frees it. */
static inline void discard(weft__pool *pool, weft__pooled *pooled, weft__pooled_list *closing)
{
    set_usable(pooled, false);
    weft__origins_drop(&pool->origins, pooled->origin);
    pool->count--;
    TAILQ_INSERT_TAIL(closing, pooled, in_idle);
}

static inline void discard_idle(weft__pool *pool, weft__pooled *pooled, weft__pooled_list *closing)
{
    remove_idle(pool, pooled);
    discard(pool, pooled, closing);
}

static inline bool has_free_slot(const weft__pool *pool)
{
    return pool->count < pool->limits.connections || pool->idle_count;
}

static inline void wake(weft__pool *pool, weft__pool_waiter *waiter)
{
    TAILQ_REMOVE(&pool->wait_queue, waiter, in_pool);
    TAILQ_REMOVE(&waiter->origin->wait_queue, waiter, in_origin);
    waiter->origin = NULL;
    weft_cond_signal(&waiter->woken);
}

/* Wakes one waiter if a slot is available. Every operation ends with this, so a wake-up that a waiter did not need is
 * passed on. */
static inline void offer_slot(weft__pool *pool)
{
    if (!TAILQ_EMPTY(&pool->wait_queue) && has_free_slot(pool))
        wake(pool, TAILQ_FIRST(&pool->wait_queue));
}

/* Likewise for room on a busy HTTP/2 connection, which only its own origin can use. */
static inline void offer_stream(weft__pool *pool, const weft__pooled *pooled)
{
    if (pooled->is_usable && pooled->streams && !TAILQ_EMPTY(&pooled->origin->wait_queue))
        wake(pool, TAILQ_FIRST(&pooled->origin->wait_queue));
}

static inline void unlock_and_close(weft__pool *pool, weft__pooled_list *closing)
{
    offer_slot(pool);
    weft_mutex_unlock(&pool->lock);
    for (weft__pooled *pooled = TAILQ_FIRST(closing), *next; pooled; pooled = next) {
        next = TAILQ_NEXT(pooled, in_idle);
        if (pooled->connection)
            (pooled->connection->ops->free)(pooled->connection);
        free(pooled);
    }
}

#endif
