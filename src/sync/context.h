/* The inside of a context. context.c makes contexts and counts their references, and cancel.c cancels them.
 *
 * A program's contexts usually share one root, so a contended context spreads its listeners and its reference count
 * over shards. A cancellation holds the lock of the first shard from start to end. So whoever takes that lock after
 * seeing `err` knows that all descendants are cancelled too. */
#ifndef WEFT_SYNC_CONTEXT_H
#define WEFT_SYNC_CONTEXT_H

#include "sched/timers.h"
#include <weft/context.h>
#include <weft/error.h>

/* Shards take a cache line each, so a context gets them only after this many listeners or dropped references. */
enum { WEFT__CTX_SHARDS = 16, WEFT__CTX_CONTENDED_AT = 64 };

typedef struct weft__ctx_shard {
    weft__spinlock lock;
    unsigned uses;
    weft__list listeners;
    _Atomic long holds; /* 2 * (holds - drops); odd once weft_ctx_free() has moved that to `references` */
} weft__ctx_shard;

typedef struct weft__ctx_shards {
    struct {
        _Alignas(WEFT__CACHE_LINE) weft__ctx_shard shard;
    } at[WEFT__CTX_SHARDS];
} weft__ctx_shards;

/* Something that a cancellation must reach. */
typedef struct weft__listener {
    weft__link link;
    _Atomic(weft__ctx_shard *) shard; /* NULL once it is out of the list and notified */
    /* Runs inside the runtime, with contexts locked. NULL for a child context. */
    void (*notify)(struct weft__listener *listener, int err);
} weft__listener;

struct weft_ctx {
    _Atomic int err;
    int cause; /* set before `err` */
    _Atomic(weft__ctx_shards *) more;
    weft_ctx *parent; /* held */
    weft_time deadline;
    const void *key;
    void *value;
    void (*on_free)(weft_ctx *ctx);
    _Atomic bool contended; /* it should get more shards */
    unsigned walked;        /* shards that the cancellation has finished */
    _Atomic unsigned drops; /* of references, while it has no shards; a hint */
    _Atomic long references;
    weft__listener in_parent;
    weft__timer timer;
    weft__ctx_shard first;
};

/* weft__ctx_err() without telling ThreadSanitizer. If it gives an error, call that too. */
WEFT__INLINE int weft__ctx_err_raw(const weft_ctx *ctx)
{
    /* Acquire: the cause, and what the canceller did before. Pairs with mark() in cancel.c. */
    return weft__unlikely(ctx) ? atomic_load_explicit(&ctx->err, memory_order_acquire) : 0;
}

WEFT__INLINE int weft__ctx_err(const weft_ctx *ctx)
{
    int err = weft__ctx_err_raw(ctx);
    if (weft__unlikely(err))
        weft__race_acquire(&ctx->err);
    return err;
}

/* The shard that the calling thread should use. */
WEFT__INLINE weft__ctx_shard *weft__ctx_own_shard(weft_ctx *ctx)
{
    /* Acquire: pairs with weft__ctx_add_shards(). */
    weft__ctx_shards *more = atomic_load_explicit(&ctx->more, memory_order_acquire);
    weft__thread *thread = weft__self();
    return more && thread ? &more->at[thread->index % WEFT__CTX_SHARDS].shard : &ctx->first;
}

void weft__ctx_add_reference(weft_ctx *ctx);
void weft__ctx_remove_reference(weft_ctx *ctx);

/* Keeps the memory of `ctx`, which may be NULL, alive. The caller has a reference already. */
WEFT__INLINE void weft__ctx_hold(weft_ctx *ctx)
{
    if (ctx)
        weft__ctx_add_reference(ctx);
}

/* Undoes that, outside the runtime. */
WEFT__INLINE void weft__ctx_drop(weft_ctx *ctx)
{
    if (ctx)
        weft__ctx_remove_reference(ctx);
}

/* Outside the runtime, with a reference: gives a context its shards if it is contended. */
void weft__ctx_add_shards(weft_ctx *ctx);

/* weft_ctx_free() at the end of a simulated run, whose discarded fibers never drop what they hold. */
void weft__ctx_discard(weft_ctx *ctx);

/* The rest are for inside the runtime. */

/* Returns 0, or the context's error if it is too late: the listener then hears nothing. */
int weft__ctx_listen(weft_ctx *ctx, weft__listener *listener);

/* Returns true if the listener was not notified. Otherwise its `notify` has returned. */
bool weft__ctx_unlisten(weft__listener *listener);

void weft__ctx_cancel(weft_ctx *ctx, int err, int cause);

#endif
