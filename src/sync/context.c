/* Making contexts, and counting their references.
 *
 * Until its owner frees a context, holds and drops are counted only in the shards, and `references` stays at OWNED, far
 * from zero. weft_ctx_free() closes the shards' counts and moves them there. From then on it is an ordinary count. */
#include "sync/context.h"
#include "os/clock.h"
#include "sched/runtime.h"
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define OWNED (LONG_MAX / 2)

/* Shared by everyone who ran out of memory, and never freed. */
static weft_ctx out_of_memory = {.err = WEFT_ECANCELED, .cause = -ENOMEM, .deadline = WEFT_FOREVER};

/* False if the shard's count is closed, so that the caller must change `references`. */
static bool count_in_shard(weft_ctx *ctx, long change)
{
    /* Release: what a holder did comes before the free. Pairs with close_shard_count(). */
    return !(atomic_fetch_add_explicit(&weft__ctx_own_shard(ctx)->holds, 2 * change, memory_order_release) & 1);
}

static long close_shard_count(weft__ctx_shard *shard)
{
    /* Acquire: pairs with count_in_shard(). */
    return atomic_exchange_explicit(&shard->holds, 1, memory_order_acquire) / 2;
}

void weft__ctx_add_reference(weft_ctx *ctx)
{
    if (!count_in_shard(ctx, 1))
        ctx->references++;
}

/* Frees `ctx`, and each ancestor that only it kept alive. */
static void destroy(weft_ctx *ctx)
{
    do {
        weft_ctx *parent = ctx->parent;
        weft__enter();
        weft__ctx_unlisten(&ctx->in_parent);
        weft__timer_stop(&ctx->timer);
        weft__leave();
        free(weft__load_relaxed(&ctx->more));
        free(ctx);
        ctx = parent;
    } while (ctx && !count_in_shard(ctx, -1) && --ctx->references == 0);
}

/* Tasks can keep a context busy without ever waiting on it. This counts their ends, since a hold may not allocate. */
static void count_drop(weft_ctx *ctx)
{
    if (weft__load_relaxed(&ctx->more) || weft__load_relaxed(&ctx->err))
        return;
    unsigned drops = weft__load_relaxed(&ctx->drops) + 1;
    weft__store_relaxed(&ctx->drops, drops);
    if (drops == WEFT__CTX_CONTENDED_AT) {
        weft__store_relaxed(&ctx->contended, true);
        weft__ctx_add_shards(ctx);
    }
}

void weft__ctx_remove_reference(weft_ctx *ctx)
{
    count_drop(ctx);
    if (!count_in_shard(ctx, -1) && --ctx->references == 0)
        destroy(ctx);
}

/* A cancellation holds the lock from before it sets the error until it has reached all listeners. */
static bool is_wholly_cancelled(const weft_ctx *ctx)
{
    /* Acquire: pairs with that unlock. */
    return weft__ctx_err_raw(ctx) && !atomic_load_explicit(&ctx->first.lock.held, memory_order_acquire);
}

void weft_ctx_free(weft_ctx *ctx)
{
    if (!ctx || ctx == &out_of_memory)
        return;
    if (!is_wholly_cancelled(ctx))
        weft_ctx_cancel(ctx, 0);
    if (ctx->on_free)
        ctx->on_free(ctx);
    weft__ctx_shards *more = weft__load_relaxed(&ctx->more); /* final, now that it is cancelled */
    long holds = close_shard_count(&ctx->first);
    for (int i = 0; more && i < WEFT__CTX_SHARDS; i++)
        holds += close_shard_count(&more->at[i].shard);
    /* Mostly nobody else holds it, and then the load spares a locked instruction. */
    if (ctx->references == OWNED - holds || atomic_fetch_add(&ctx->references, holds - OWNED) == OWNED - holds)
        destroy(ctx);
}

/* It must stay if a child or a hook may still be freed. A cancelled context no longer lists those, so it stays too. */
void weft__ctx_discard(weft_ctx *ctx)
{
    weft__ctx_shards *more = weft__load_relaxed(&ctx->more);
    bool is_needed = weft__ctx_err(ctx) || ctx->first.listeners.first;
    for (int i = 0; more && i < WEFT__CTX_SHARDS; i++)
        is_needed |= more->at[i].shard.listeners.first != NULL;
    if (is_needed)
        weft_ctx_free(ctx);
    else
        destroy(ctx);
}

void weft__ctx_add_shards(weft_ctx *ctx)
{
    if (weft__likely(!weft__load_relaxed(&ctx->contended)) || !atomic_exchange(&ctx->contended, false))
        return;
    int saved = errno;
    weft__ctx_shards *more = aligned_alloc(_Alignof(weft__ctx_shards), sizeof *more);
    errno = saved;
    if (!more)
        return;
    WEFT__UNSEEN(memset(more, 0, sizeof *more));
    weft__enter_and_lock(&ctx->first.lock);
    bool wanted = !weft__load_relaxed(&ctx->err) && !weft__load_relaxed(&ctx->more);
    /* Release: pairs with weft__ctx_own_shard(). */
    if (wanted)
        atomic_store_explicit(&ctx->more, more, memory_order_release);
    weft__unlock_and_leave(&ctx->first.lock);
    if (!wanted)
        free(more);
}

static weft_ctx *allocate(weft_ctx *parent)
{
    weft_ctx *ctx = malloc(sizeof *ctx);
    if (!ctx)
        return NULL;
    /* Field by field: zeroing the whole costs more than the rest of the call. */
    atomic_init(&ctx->err, 0);
    atomic_init(&ctx->more, NULL);
    atomic_init(&ctx->contended, false);
    atomic_init(&ctx->drops, 0);
    atomic_init(&ctx->references, OWNED);
    ctx->parent = parent;
    ctx->deadline = WEFT_FOREVER;
    ctx->key = ctx->value = NULL;
    ctx->on_free = NULL;
    ctx->walked = 0;
    ctx->in_parent = (weft__listener){0};
    ctx->timer = (weft__timer){0};
    ctx->first = (weft__ctx_shard){0};
    weft__ctx_hold(parent);
    return ctx;
}

static weft_time expire(weft__timer *timer, weft_time now)
{
    (void)now;
    weft__ctx_cancel(WEFT__CONTAINER_OF(timer, weft_ctx, timer), WEFT_EDEADLINE, WEFT_EDEADLINE);
    return WEFT_FOREVER;
}

static weft_ctx *make_child(weft_ctx *parent, weft_time deadline, weft_time now)
{
    weft_ctx *ctx = allocate(parent);
    if (!ctx)
        return &out_of_memory;
    ctx->deadline = weft__earlier_of(deadline, weft_ctx_deadline(parent));
    bool needs_timer = deadline > now && deadline < weft_ctx_deadline(parent);
    if (needs_timer)
        weft__start();

    weft__enter();
    /* The timer first: once the parent can reach the child, it may cancel the timer. */
    if (needs_timer) {
        ctx->timer.fire = expire;
        weft__timer_start(&ctx->timer, deadline);
    }
    int err = parent ? weft__ctx_listen(parent, &ctx->in_parent) : 0;
    if (err)
        weft__ctx_cancel(ctx, err, parent->cause);
    else if (deadline <= now)
        expire(&ctx->timer, now);
    weft__leave();
    if (parent)
        weft__ctx_add_shards(parent);
    return ctx;
}

weft_ctx *weft_ctx_new(weft_ctx *parent)
{
    return make_child(parent, WEFT_FOREVER, 0);
}

weft_ctx *weft_ctx_with_deadline(weft_ctx *parent, weft_time deadline)
{
    return make_child(parent, deadline, weft_now());
}

weft_ctx *weft_ctx_with_timeout(weft_ctx *parent, weft_duration timeout)
{
    weft_time now = weft_now();
    return make_child(parent, weft__later(now, timeout), now);
}

weft_ctx *weft_ctx_without_cancel(weft_ctx *parent)
{
    weft_ctx *ctx = allocate(parent);
    return ctx ? ctx : &out_of_memory;
}

weft_ctx *weft_ctx_with_value(weft_ctx *parent, const void *key, void *value)
{
    weft_ctx *ctx = weft_ctx_new(parent);
    if (ctx != &out_of_memory) {
        ctx->key = key;
        ctx->value = value;
    }
    return ctx;
}

int weft_ctx_err(const weft_ctx *ctx)
{
    weft__sync_point();
    return weft__ctx_err(ctx);
}

int weft_ctx_cause(const weft_ctx *ctx)
{
    return weft__ctx_err(ctx) ? ctx->cause : 0;
}

weft_time weft_ctx_deadline(const weft_ctx *ctx)
{
    return ctx ? ctx->deadline : WEFT_FOREVER;
}

void *weft_ctx_value(const weft_ctx *ctx, const void *key)
{
    while (ctx && ctx->key != key)
        ctx = ctx->parent;
    return ctx ? ctx->value : NULL;
}
