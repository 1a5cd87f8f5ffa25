/* How a cancellation travels down the tree of contexts. */
#include "sync/context.h"

int weft__ctx_listen(weft_ctx *ctx, weft__listener *listener)
{
    weft__ctx_shard *shard = weft__ctx_own_shard(ctx);
    weft__spin_lock(&shard->lock);
    int err = weft__ctx_err(ctx);
    if (!err) {
        weft__list_append(&shard->listeners, &listener->link);
        weft__store_relaxed(&listener->shard, shard);
        if (++shard->uses == WEFT__CTX_CONTENDED_AT && shard == &ctx->first)
            weft__store_relaxed(&ctx->contended, true);
    }
    weft__spin_unlock(&shard->lock);
    return err;
}

bool weft__ctx_unlisten(weft__listener *listener)
{
    /* Acquire: pairs with release_listener(). */
    weft__ctx_shard *shard = atomic_load_explicit(&listener->shard, memory_order_acquire);
    if (!shard)
        return false;
    weft__spin_lock(&shard->lock);
    bool listening = weft__load_relaxed(&listener->shard) != NULL;
    if (listening) {
        weft__list_remove(&shard->listeners, &listener->link);
        weft__store_relaxed(&listener->shard, NULL);
    }
    weft__spin_unlock(&shard->lock);
    return listening;
}

static void release_listener(weft__listener *listener)
{
    /* Release, and the last access: its owner may free it without the lock. Pairs with weft__ctx_unlisten(). */
    atomic_store_explicit(&listener->shard, NULL, memory_order_release);
}

/* Cancels this one context and leaves it locked, or returns false if it was cancelled already. */
static bool mark(weft_ctx *ctx, int err, int cause)
{
    weft__spin_lock(&ctx->first.lock);
    if (weft__load_relaxed(&ctx->err)) {
        weft__spin_unlock(&ctx->first.lock);
        return false;
    }
    ctx->cause = cause;
    weft__race_release(&ctx->err);
    /* Release: pairs with weft__ctx_err(). */
    atomic_store_explicit(&ctx->err, err, memory_order_release);
    weft__timer_cancel(&ctx->timer);
    return true;
}

/* Removes the next listener of a marked context, and keeps its shard locked. After the last, unlocks the context. */
static weft__listener *next_listener(weft_ctx *ctx)
{
    weft__ctx_shards *more = weft__load_relaxed(&ctx->more);
    for (;;) {
        weft__ctx_shard *shard = ctx->walked ? &more->at[ctx->walked - 1].shard : &ctx->first;
        weft__link *link = weft__list_pop(&shard->listeners);
        if (link)
            return WEFT__CONTAINER_OF(link, weft__listener, link);
        if (ctx->walked)
            weft__spin_unlock(&shard->lock);
        if (!more || ctx->walked == WEFT__CTX_SHARDS)
            break;
        weft__spin_lock(&more->at[ctx->walked++].shard.lock);
    }
    weft__spin_unlock(&ctx->first.lock);
    return NULL;
}

/* Depth first, and back up through the parent pointers. A child cannot be freed before release_listener() on it. */
void weft__ctx_cancel(weft_ctx *ctx, int err, int cause)
{
    if (!mark(ctx, err, cause))
        return;
    for (weft_ctx *at = ctx;;) {
        weft__listener *listener = next_listener(at);
        if (!listener) {
            if (at == ctx)
                return;
            listener = &at->in_parent;
            at = at->parent;
        } else if (listener->notify) {
            listener->notify(listener, err);
        } else if (mark(WEFT__CONTAINER_OF(listener, weft_ctx, in_parent), err, cause)) {
            at = WEFT__CONTAINER_OF(listener, weft_ctx, in_parent);
            continue;
        }
        release_listener(listener);
    }
}

void weft_ctx_cancel(weft_ctx *ctx, int cause)
{
    if (!ctx)
        return;
    weft__enter();
    weft__ctx_cancel(ctx, WEFT_ECANCELED, cause ? cause : WEFT_ECANCELED);
    weft__leave();
}
