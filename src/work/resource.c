/* Lending resources, and taking them back. */
#include "work/resource.h"
#include "os/report.h"
#include "sched/runtime.h"
#include "sync/scope.h"
#include <stdlib.h>

/* A slot that the caller has. It is given back also if a callback panics. */
typedef struct slot {
    weft_resource_pool *pool;
    weft_resource *resource; /* or NULL while it is empty */
} slot;

static void empty_slot(slot *own)
{
    const weft_resource_pool_options *options = &own->pool->options;
    void *value = own->resource->value;
    weft__race_acquire(own->resource);
    free(own->resource);
    own->resource = NULL;
    if (options->destroy)
        options->destroy(value, options->user);
}

static void give_back_slot(void *arg)
{
    slot *own = arg;
    weft_resource_pool *pool = own->pool;
    if (own->resource)
        empty_slot(own);
    weft__race_release(pool);
    weft__enter_and_lock(&pool->lock);
    weft__wait_node *next = weft__waitq_claim(&pool->waiters);
    if (next) {
        weft__unlock_and_wake(&pool->lock, next, 0);
        return;
    }
    pool->slots--;
    weft__resource_pool_unlock(pool);
}

void weft__resource_destroy(weft_resource *resource)
{
    slot own = {resource->pool, resource};
    weft__cleanup on_panic = {.function = give_back_slot, .arg = &own};
    weft__cleanup_push(&on_panic);
    empty_slot(&own);
    weft__cleanup_remove(&on_panic);
    give_back_slot(&own);
}

static int take_slot(weft_ctx *ctx, slot *own)
{
    weft_resource_pool *pool = own->pool;
    int err = 0;
    weft__enter_and_lock(&pool->lock);
    if (pool->closed)
        err = WEFT_ECLOSED;
    else if (pool->idle.last)
        own->resource = weft__resource_take_idle(pool, pool->idle.last);
    else if (pool->slots < pool->options.limit)
        pool->slots++;
    else
        return weft__unlock_and_wait(ctx, (weft__wait_request){{WEFT__FOR_RESOURCE, pool, pool->site},
                                                               &pool->lock,
                                                               .queue = &pool->waiters,
                                                               .data = &own->resource});
    weft__unlock_and_leave(&pool->lock);
    return err;
}

/* Trades an empty slot for an idle resource, if there is one. */
static int trade_slot(slot *own)
{
    weft_resource_pool *pool = own->pool;
    weft__enter_and_lock(&pool->lock);
    int err = pool->closed ? WEFT_ECLOSED : 0;
    if (!err && pool->idle.last) {
        own->resource = weft__resource_take_idle(pool, pool->idle.last);
        pool->slots--;
    }
    weft__unlock_and_leave(&pool->lock);
    return err;
}

static bool is_usable(weft_ctx *ctx, const weft_resource *resource)
{
    const weft_resource_pool_options *options = &resource->pool->options;
    weft__race_acquire(resource);
    return !options->check || !options->check(ctx, resource->value, weft_now() - resource->idle_since, options->user);
}

static int create(weft_ctx *ctx, slot *own)
{
    weft_resource_pool *pool = own->pool;
    void *value = NULL;
    weft__race_acquire(pool); /* whoever emptied the slot */
    int err = pool->options.create(ctx, &value, pool->options.user);
    if (err)
        return err;
    own->resource = malloc(sizeof *own->resource);
    if (!own->resource) {
        if (pool->options.destroy)
            pool->options.destroy(value, pool->options.user);
        return -ENOMEM;
    }
    *own->resource = (weft_resource){.pool = pool, .value = value};
    weft__enter_and_lock(&pool->lock);
    err = pool->closed ? WEFT_ECLOSED : 0;
    weft__unlock_and_leave(&pool->lock);
    return err;
}

static int fill_slot(weft_ctx *ctx, slot *own)
{
    int err = 0;
    while (own->resource && !is_usable(ctx, own->resource)) {
        empty_slot(own);
        /* With a cancelled context, every other check would fail too. */
        err = weft__ctx_err(ctx);
        if (!err)
            err = trade_slot(own);
    }
    return err || own->resource ? err : create(ctx, own);
}

static void drop_context(void *ctx)
{
    weft__ctx_drop(ctx);
}

int weft_resource_acquire(weft_ctx *ctx, weft_resource_pool *pool, weft_resource **resource)
{
    *resource = NULL;
    int err = weft__ctx_err(ctx);
    if (err)
        return err;
    /* The context's owner may free it during the wait, and the callbacks need it afterwards. */
    weft__ctx_hold(ctx);
    slot own = {.pool = pool};
    err = take_slot(ctx, &own);
    if (!err) {
        weft__cleanup on_panic[] = {{.function = drop_context, .arg = ctx}, {.function = give_back_slot, .arg = &own}};
        weft__cleanup_push(&on_panic[0]);
        weft__cleanup_push(&on_panic[1]);
        err = fill_slot(ctx, &own);
        weft__cleanup_remove(&on_panic[1]);
        weft__cleanup_remove(&on_panic[0]);
        if (err)
            give_back_slot(&own);
    }
    weft__ctx_drop(ctx);
    if (err)
        return err;
    own.resource->on_loan = true;
    *resource = own.resource;
    return 0;
}

void *weft_resource_value(const weft_resource *resource)
{
    return resource->value;
}

static void end_loan(weft_resource *resource)
{
    if (!resource->on_loan)
        weft__fatal("a resource was given back twice");
    resource->on_loan = false;
}

void weft_resource_release(weft_resource *resource)
{
    if (!resource)
        return;
    weft_resource_pool *pool = resource->pool;
    end_loan(resource);
    weft__race_release(resource);
    weft__start();
    resource->idle_since = weft_now();
    weft__enter_and_lock(&pool->lock);
    if (pool->closed) {
        weft__unlock_and_leave(&pool->lock);
        weft__resource_destroy(resource);
        return;
    }
    weft__wait_node *next = weft__waitq_claim(&pool->waiters);
    if (next) {
        *(weft_resource **)next->data = resource;
    } else {
        weft__list_append(&pool->idle, &resource->link);
        pool->idle_count++;
        weft__resource_pool_plan_expiry(pool);
    }
    weft__unlock_and_wake(&pool->lock, next, 0);
}

void weft_resource_discard(weft_resource *resource)
{
    if (!resource)
        return;
    end_loan(resource);
    weft__resource_destroy(resource);
}
