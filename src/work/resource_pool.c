/* A resource pool's life, and the expiry of its idle values. */
#include "os/clock.h"
#include "os/report.h"
#include "sched/runtime.h"
#include "sync/scope.h"
#include "work/resource.h"
#include <stdlib.h>

/* The defaults that weft/resource.h promises. */
enum { DEFAULT_LIMIT = 16 };
#define DEFAULT_IDLE_TIMEOUT (60 * WEFT_SECOND)

#define RETRY_DELAY (10 * WEFT_MS) /* when there was no memory for the expiry's task, which is not urgent */

/* Under the lock. */
static weft_time next_expiry(const weft_resource_pool *pool)
{
    if (!pool->idle.first)
        return WEFT_FOREVER;
    return weft__later(WEFT__CONTAINER_OF(pool->idle.first, weft_resource, link)->idle_since,
                       pool->options.idle_timeout);
}

void weft__resource_pool_plan_expiry(weft_resource_pool *pool)
{
    if (pool->expiring || pool->closed || next_expiry(pool) == WEFT_FOREVER)
        return;
    pool->expiring = true;
    weft__timer_start(&pool->timer, next_expiry(pool));
}

static bool is_empty(const weft_resource_pool *pool)
{
    return !pool->slots && !pool->expiring;
}

void weft__resource_pool_unlock(weft_resource_pool *pool)
{
    weft__unlock_and_wake(&pool->lock, is_empty(pool) ? weft__waitq_claim(&pool->freeing) : NULL, 0);
}

static int destroy_expired(weft_ctx *ctx, void *arg)
{
    (void)ctx;
    weft_resource_pool *pool = arg;
    weft__enter_and_lock(&pool->lock);
    while (next_expiry(pool) <= weft_now()) {
        weft_resource *expired = weft__resource_take_idle(pool, pool->idle.first);
        weft__unlock_and_leave(&pool->lock);
        weft__resource_destroy(expired);
        weft__enter_and_lock(&pool->lock);
    }
    weft__timer_stop(&pool->timer); /* the firing that started this task may not have returned yet */
    pool->expiring = pool->has_expiry_task = false;
    weft__resource_pool_plan_expiry(pool);
    weft__resource_pool_unlock(pool);
    return 0;
}

static void expire(void *pool)
{
    weft__scope scope;
    weft__scope_init(&scope, NULL, NULL);
    weft__scope_run(&scope, destroy_expired, NULL, pool);
}

static void expiry_main(const weft__task *task)
{
    weft__race_run(task->site, expire, task->arg);
}

/* A timer cannot run the user's code, so it starts a task. */
static weft_time start_expiry(weft__timer *timer, weft_time now)
{
    weft_resource_pool *pool = WEFT__CONTAINER_OF(timer, weft_resource_pool, timer);
    weft__task task = {.main = expiry_main, .arg = pool, .site = pool->site, .stack_order = weft__default_stack_order};
    pool->has_expiry_task = weft__spawn(&task) == 0;
    return pool->has_expiry_task ? WEFT_FOREVER : now + RETRY_DELAY;
}

weft_resource_pool *weft_resource_pool_new(const weft_resource_pool_options *options)
{
    if (!options || !options->create || options->idle_timeout < 0)
        weft__fatal("a resource pool needs a `create` function, and an `idle_timeout` that is not negative");
    weft_resource_pool *pool = malloc(sizeof *pool);
    if (!pool)
        return NULL;
    *pool = (weft_resource_pool){.options = *options, .site = __builtin_return_address(0), .timer.fire = start_expiry};
    if (!options->limit)
        pool->options.limit = DEFAULT_LIMIT;
    if (!options->idle_timeout)
        pool->options.idle_timeout = DEFAULT_IDLE_TIMEOUT;
    return pool;
}

void weft_resource_pool_get_counters(weft_resource_pool *pool, weft_resource_pool_counters *counters)
{
    weft__enter_and_lock(&pool->lock);
    *counters = (weft_resource_pool_counters){
        .open = pool->slots, .idle = pool->idle_count, .waiting = weft__load_relaxed(&pool->waiters.length)};
    weft__unlock_and_leave(&pool->lock);
}

void weft_resource_pool_close(weft_resource_pool *pool)
{
    weft__list chosen = {0};
    weft__enter_and_lock(&pool->lock);
    pool->closed = true;
    weft__timer_stop(&pool->timer);
    pool->expiring = pool->has_expiry_task;
    /* Their slots keep the pool from being freed before the last is destroyed. */
    weft__list idle = pool->idle;
    pool->idle = (weft__list){0};
    pool->idle_count = 0;
    weft__waitq_claim_all(&pool->waiters, &chosen);
    weft__unlock_and_wake_all(&pool->lock, &chosen, WEFT_ECLOSED);
    for (weft__link *link; (link = weft__list_pop(&idle));)
        weft__resource_destroy(WEFT__CONTAINER_OF(link, weft_resource, link));
}

void weft_resource_pool_free(weft_resource_pool *pool)
{
    if (!pool)
        return;
    weft_resource_pool_close(pool);
    weft__purpose purpose = {WEFT__FOR_LOANS, pool, pool->site};
    weft__enter_and_lock(&pool->lock);
    if (is_empty(pool))
        weft__unlock_and_leave(&pool->lock);
    else
        weft__unlock_and_wait(NULL, (weft__wait_request){purpose, &pool->lock, .queue = &pool->freeing});
    weft__waitq_drain(&pool->waiters, &pool->lock, "a resource pool");
    weft__race_acquire(pool);
    free(pool);
}
