/* The inside of a resource pool.
 *
 * A slot is the right to have one value. A resource or an empty slot that is given back goes straight to the first in
 * line. So callers wait only while nothing is idle and every slot is taken, and a newcomer cannot overtake them. */
#ifndef WEFT_WORK_RESOURCE_H
#define WEFT_WORK_RESOURCE_H

#include "sync/wait.h"
#include <weft/resource.h>

struct weft_resource {
    weft__link link;
    weft_resource_pool *pool;
    void *value;
    weft_time idle_since;
    bool on_loan;
};

struct weft_resource_pool {
    weft_resource_pool_options options;
    const void *site;
    weft__spinlock lock; /* for the rest */
    bool closed;
    bool expiring; /* the timer is pending, or its task has yet to end */
    size_t slots;  /* that are taken */
    size_t idle_count;
    weft__list idle;     /* the longest idle first */
    weft__waitq waiters; /* `data` points to where the resource goes, or NULL for an empty slot */
    weft__waitq freeing; /* the caller of weft_resource_pool_free() */
    weft__timer timer;
    bool has_expiry_task; /* set by the timer without the lock, so stop that first */
};

static inline weft_resource *weft__resource_take_idle(weft_resource_pool *pool, weft__link *link)
{
    weft__list_remove(&pool->idle, link);
    pool->idle_count--;
    return WEFT__CONTAINER_OF(link, weft_resource, link);
}

/* Destroys the value, and gives back its slot. */
void weft__resource_destroy(weft_resource *resource);

/* Under the lock, when something is idle: starts the timer, unless that is taken care of. */
void weft__resource_pool_plan_expiry(weft_resource_pool *pool);

/* Undoes weft__enter_and_lock(), and lets the pool be freed if nothing is left in it. */
void weft__resource_pool_unlock(weft_resource_pool *pool);

#endif
