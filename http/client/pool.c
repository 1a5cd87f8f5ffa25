/* Adding and releasing connections, and closing those that are no longer wanted. */
#include "client/pool.h"
#include "client/pool_steps.h"
#include <weft/task.h>

/* Closes the connections that have been idle since `time` or earlier. Returns the `idle_since` of the oldest that is
 * left, or WEFT_FOREVER. */
static weft_time close_older(weft__pool *pool, weft_time time)
{
    weft__pooled_list closing = TAILQ_HEAD_INITIALIZER(closing);
    weft_mutex_lock(&pool->lock);
    weft__pooled *oldest;
    while ((oldest = TAILQ_FIRST(&pool->idle)) && oldest->idle_since <= time)
        discard_idle(pool, oldest, &closing);
    weft_time next = oldest ? oldest->idle_since : WEFT_FOREVER;
    pool->is_sweeping = oldest != NULL;
    unlock_and_close(pool, &closing);
    return next;
}

static int sweep(weft_ctx *ctx, void *arg)
{
    weft__pool *pool = arg;
    weft_duration timeout = pool->limits.idle_timeout;
    /* It sleeps first, or a busy pool would start it for every request. */
    weft_time since = weft_now();
    while (since != WEFT_FOREVER && weft_sleep(ctx, timeout - (weft_now() - since)) == 0)
        since = close_older(pool, weft_now() - timeout);
    weft_waitgroup_done(&pool->tasks);
    return 0;
}

static void add_idle(weft__pool *pool, weft__pooled *pooled, weft_time now)
{
    pooled->idle_since = now;
    TAILQ_INSERT_TAIL(&pool->idle, pooled, in_idle);
    pool->idle_count++;
    if (pool->is_sweeping || pool->limits.idle_timeout == WEFT_FOREVER)
        return;
    weft_waitgroup_add(&pool->tasks, 1);
    pool->is_sweeping = weft_go_with(pool->ctx, sweep, pool, &(weft_task_options){.name = "http pool"}) == 0;
    if (!pool->is_sweeping) /* The next release tries again. */
        weft_waitgroup_done(&pool->tasks);
}

int weft__pool_init(weft__pool *pool, weft__pool_limits limits)
{
    pool->limits = limits;
    TAILQ_INIT(&pool->idle);
    TAILQ_INIT(&pool->wait_queue);
    pool->ctx = weft_ctx_new(NULL);
    return weft_ctx_cause(pool->ctx);
}

void weft__pool_free(weft__pool *pool)
{
    weft_ctx_free(pool->ctx);
    weft_waitgroup_wait(NULL, &pool->tasks);
    close_older(pool, WEFT_FOREVER);
    weft__origins_free(&pool->origins);
}

static void end_dialling(weft__pooled *pooled)
{
    weft__origin *origin = pooled->origin;
    origin->dials_at_once = !pooled->connection || !pooled->is_http2;
    origin->shared_dials -= pooled->is_shared_dial;
    if (pooled->offers_http2)
        weft_cond_broadcast(&origin->dial_ended);
}

void weft__pool_add(weft__pool *pool, weft__pooled *pooled)
{
    weft_mutex_lock(&pool->lock);
    end_dialling(pooled);
    set_usable(pooled, pooled->streams < capacity_of(pooled));
    offer_stream(pool, pooled);
    weft_mutex_unlock(&pool->lock);
}

void weft__pool_give_up(weft__pool *pool, weft__pooled *pooled)
{
    weft__pooled_list closing = TAILQ_HEAD_INITIALIZER(closing);
    weft_mutex_lock(&pool->lock);
    end_dialling(pooled);
    pool->releases++;
    discard(pool, pooled, &closing);
    unlock_and_close(pool, &closing);
}

void weft__pool_release(weft__pool *pool, weft__pooled *pooled, bool retire)
{
    weft__pooled_list closing = TAILQ_HEAD_INITIALIZER(closing);
    weft_time now = weft_now();
    weft_mutex_lock(&pool->lock);
    pool->releases++;
    pooled->streams--;
    pooled->is_retired |= retire;
    pooled->has_served = true;
    size_t capacity = capacity_of(pooled);
    if (pooled->is_http2 && capacity)
        pooled->origin->http2_capacity = capacity;
    set_usable(pooled, pooled->streams < capacity);
    offer_stream(pool, pooled);
    if (!pooled->streams && (!pooled->is_usable || !pool->limits.idle))
        discard(pool, pooled, &closing);
    else if (!pooled->streams)
        add_idle(pool, pooled, now);
    if (pool->idle_count > pool->limits.idle)
        discard_idle(pool, TAILQ_FIRST(&pool->idle), &closing);
    unlock_and_close(pool, &closing);
}

void weft__pool_avoid_http2(weft__pool *pool, const weft__pooled *pooled)
{
    weft_mutex_lock(&pool->lock);
    weft__origins_avoid_http2(&pool->origins, pooled->origin);
    weft_mutex_unlock(&pool->lock);
}

void weft__pool_close_idle(weft__pool *pool, const weft_url *url)
{
    weft__pooled_list closing = TAILQ_HEAD_INITIALIZER(closing);
    weft_mutex_lock(&pool->lock);
    while (!url && pool->idle_count)
        discard_idle(pool, TAILQ_FIRST(&pool->idle), &closing);
    weft__origin *origin = url ? weft__origins_hold(&pool->origins, url) : NULL;
    if (origin) {
        for (weft__pooled *at = LIST_FIRST(&origin->usable), *next; at; at = next) {
            next = LIST_NEXT(at, in_origin);
            if (!at->streams)
                discard_idle(pool, at, &closing);
        }
        weft__origins_drop(&pool->origins, origin);
    }
    unlock_and_close(pool, &closing);
}

bool weft__pool_close_one(weft__pool *pool)
{
    weft__pooled_list closing = TAILQ_HEAD_INITIALIZER(closing);
    weft_mutex_lock(&pool->lock);
    bool has_idle = pool->idle_count > 0;
    if (has_idle)
        discard_idle(pool, TAILQ_FIRST(&pool->idle), &closing);
    unlock_and_close(pool, &closing);
    return has_idle;
}
