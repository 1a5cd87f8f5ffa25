/* The calls that a work queue gets from its users. */
#include "queue/interval.h"
#include "queue/key.h"
#include "queue/run.h"

#include "os/report.h"
#include "sched/thread.h"
#include "sync/context.h"
#include <stdio.h>
#include <stdlib.h>
#include <weft/context.h>
#include <weft/error.h>
#include <weft/runtime.h>

weft_queue *weft_queue_new(weft_ctx *parent, const weft_queue_options *options)
{
    weft_queue *queue = options && options->handle ? calloc(1, sizeof *queue) : NULL;
    if (!queue)
        return NULL;
    (void)snprintf(queue->name, sizeof queue->name, "%s", options->name ? options->name : "queue");
    queue->site = __builtin_return_address(0);
    queue->ctx = weft_ctx_with_value(parent, queue, queue);
    bool lacks_memory = weft_ctx_cause(queue->ctx) == -ENOMEM && !weft_ctx_err(parent);
    /* The clock alone would give every run of a simulation the same jitter. */
    uint64_t seed = (uint64_t)weft_now() ^ (uint64_t)weft__random_below(UINT32_MAX) << 32;
    if (lacks_memory || weft__queue_state_init(&queue->state, options, seed) != 0 || weft__queue_start(queue) != 0) {
        weft_ctx_free(queue->ctx);
        free(queue);
        return NULL;
    }
    return queue;
}

static void lock(weft_queue *queue)
{
    weft__race_hide();
    weft_mutex_lock(&queue->mutex);
}

/* For calls that never wait, as their callers see it, and so must not move them to another thread. */
static void lock_on_this_thread(weft_queue *queue)
{
    weft__race_hide();
    if (weft_mutex_try_lock(&queue->mutex) == 0)
        return;
    weft_pin();
    weft_mutex_lock(&queue->mutex);
    weft_unpin();
}

/* Its callers hold `ctx`, whose owner may free it between two of their waits. */
static int wait_for(weft_ctx *ctx, weft_queue *queue, weft_cond *cond)
{
    queue->waiters++;
    int err = weft_cond_wait(ctx, cond, &queue->mutex);
    queue->waiters--;
    return err;
}

/* 0 if an item may be added now. */
static int refusal(const weft_queue *queue, bool from_inside)
{
    int err = weft_ctx_err(queue->ctx);
    /* A handler's context may outlive it, and must not revive a queue that has ended. */
    if (err || (from_inside && weft__queue_state_unfinished(&queue->state)))
        return err;
    if (queue->closed)
        return WEFT_ECLOSED;
    return weft__queue_state_unfinished(&queue->state) < queue->state.options.capacity ? 0 : WEFT_EAGAIN;
}

typedef enum { WAIT_BEHIND, TRY_BEHIND, TRY_AHEAD } add_mode;

/* For ThreadSanitizer: acquires a cancellation that the caller saw while it was hidden. */
static void follow_cancellation(weft_ctx *ctx, const weft_queue *queue, int err)
{
    weft__race_show();
    if (weft__ctx_err(ctx) != err)
        weft__ctx_err(queue->ctx);
    weft__race_hide();
}

static int add(weft_ctx *ctx, weft_queue *queue, const char *key, void *arg, add_mode mode)
{
    bool may_wait = mode == WAIT_BEHIND;
    bool from_inside = weft__queue_is_caller(queue) || weft_ctx_value(ctx, queue);
    if (may_wait)
        lock(queue);
    else
        lock_on_this_thread(queue);
    int err = refusal(queue, from_inside);
    while (err == WEFT_EAGAIN && may_wait) {
        err = wait_for(ctx, queue, &queue->room);
        if (!err)
            err = refusal(queue, from_inside);
    }
    if (!err)
        err = weft__queue_state_add(&queue->state, key, arg, mode == TRY_AHEAD, weft_now());
    if (err == -ENOMEM)
        weft_cond_signal(&queue->room); /* the room is still free */
    if (weft__tsan_active() && err)
        follow_cancellation(ctx, queue, err);
    weft__queue_unlock(queue);
    return err;
}

int weft_queue_add(weft_ctx *ctx, weft_queue *queue, const char *key, void *arg)
{
    int err = weft_ctx_err(ctx);
    if (err)
        return err;
    weft__ctx_hold(ctx);
    err = add(ctx, queue, key, arg, WAIT_BEHIND);
    weft__ctx_drop(ctx);
    return err;
}

int weft_queue_try_add(weft_queue *queue, const char *key, void *arg)
{
    return add(NULL, queue, key, arg, TRY_BEHIND);
}

int weft_queue_add_ahead(weft_queue *queue, const char *key, void *arg)
{
    return add(NULL, queue, key, arg, TRY_AHEAD);
}

void weft_queue_close(weft_queue *queue)
{
    lock_on_this_thread(queue);
    queue->closed = true;
    weft_cond_broadcast(&queue->room);
    weft__queue_unlock(queue);
}

int weft_queue_wait(weft_ctx *ctx, weft_queue *queue)
{
    if (weft__queue_is_caller(queue))
        return WEFT_EDEADLOCK;
    int err = weft_ctx_err(ctx);
    if (err)
        return err;
    weft__ctx_hold(ctx);
    lock(queue);
    while (!err && weft__queue_state_unfinished(&queue->state))
        err = wait_for(ctx, queue, &queue->empty);
    bool is_empty = !weft__queue_state_unfinished(&queue->state);
    weft__race_show();
    if (is_empty)
        weft__race_acquire(queue);
    err = weft_ctx_err(is_empty ? queue->ctx : ctx);
    weft__race_hide();
    weft__queue_unlock_only(queue);
    weft__ctx_drop(ctx);
    return err;
}

void weft_queue_free(weft_queue *queue)
{
    if (!queue)
        return;
    if (weft__queue_is_caller(queue))
        weft__fatal("weft_queue_free() was called by one of the queue's callbacks");
    weft_ctx_cancel(queue->ctx, 0);
    weft_waitgroup_wait(NULL, &queue->fibers);

    /* The queue's end has woken every waiter, but some may not have left yet. */
    lock(queue);
    while (queue->waiters) {
        weft__queue_unlock_only(queue);
        weft_sleep(NULL, 50 * WEFT_US);
        lock(queue);
    }
    weft__keys_clear(&queue->state);
    weft__queue_unlock_only(queue);
    weft__race_acquire(queue);
    weft_ctx_free(queue->ctx);
    free(queue);
}

void weft_queue_drop_key(weft_queue *queue, const char *key, int error)
{
    lock_on_this_thread(queue);
    weft__key *found = weft__key_find(&queue->state, key);
    if (found)
        weft__key_drop(&queue->state, found, error, weft_now());
    weft__queue_unlock(queue);
}

/* Locks the queue, and finds or makes the key. NULL without memory. */
static weft__key *lock_key(weft_queue *queue, const char *key)
{
    lock_on_this_thread(queue);
    return weft__key_get(&queue->state, key);
}

static int update_and_unlock(weft_queue *queue, weft__key *key)
{
    if (key)
        weft__key_update(&queue->state, key, weft_now());
    weft__queue_unlock(queue);
    return key ? 0 : -ENOMEM;
}

int weft_queue_pause_key(weft_queue *queue, const char *key, weft_duration pause)
{
    weft__key *found = lock_key(queue, key);
    if (found)
        weft__key_pause(found, pause, weft_now());
    return update_and_unlock(queue, found);
}

int weft_queue_set_key_rate(weft_queue *queue, const char *key, double rate)
{
    if (!(rate >= 0))
        return -EINVAL;
    weft__key *found = lock_key(queue, key);
    if (found) {
        found->own_rate = rate > 0;
        found->pace.min_interval = rate > 0 ? weft__interval_of(rate) : queue->state.key_interval;
    }
    return update_and_unlock(queue, found);
}

int weft_queue_set_key_concurrency(weft_queue *queue, const char *key, size_t concurrency)
{
    weft__key *found = lock_key(queue, key);
    if (found)
        found->own_concurrency = concurrency;
    return update_and_unlock(queue, found);
}

int weft_queue_set_key_group(weft_queue *queue, const char *key, const char *group)
{
    weft__key *found = lock_key(queue, key);
    int err = found ? weft__key_set_group(&queue->state, found, group, weft_now()) : -ENOMEM;
    update_and_unlock(queue, found);
    return err;
}

int weft_queue_set_rate(weft_queue *queue, double rate)
{
    if (!(rate >= 0))
        return -EINVAL;
    lock_on_this_thread(queue);
    weft__queue_state_set_rate(&queue->state, rate, weft_now());
    weft__queue_unlock(queue);
    return 0;
}

/* A queue at its limit of concurrency does not watch the clock, so those who look at it bring it up to date. */
static weft_time lock_and_advance(weft_queue *queue)
{
    lock_on_this_thread(queue);
    weft_time now = weft_now();
    weft__queue_state_advance(&queue->state, now);
    return now;
}

void weft_queue_get_counters(weft_queue *queue, weft_queue_counters *counters)
{
    lock_and_advance(queue);
    *counters = queue->state.counters;
    counters->pending = weft__queue_state_unfinished(&queue->state) - counters->delayed - counters->running;
    counters->keys = queue->state.keys.count;
    weft__queue_unlock(queue);
}

static weft_key_state state_of(const weft__key *key, weft_time now)
{
    weft_duration interval = weft__pace_interval(&key->pace);
    return (weft_key_state){.waiting = key->queued,
                            .running = key->running,
                            .concurrency = weft__key_concurrency(key),
                            .rate = interval ? WEFT_SECOND / (double)interval : 0,
                            .pause = key->paused_until > now ? key->paused_until - now : 0};
}

void weft_queue_get_key(weft_queue *queue, const char *key, weft_key_state *key_state)
{
    weft_time now = lock_and_advance(queue);
    const weft__key *found = weft__key_find(&queue->state, key);
    weft__key fresh = {.pace = weft__pace_new(queue->state.options.key_concurrency, queue->state.key_interval)};
    *key_state = state_of(found ? found : &fresh, now);
    weft__queue_unlock(queue);
}

void weft_queue_each_throttled(weft_queue *queue,
                               bool (*visit)(const char *key, const weft_key_state *key_state, void *arg), void *arg)
{
    weft_time now = lock_and_advance(queue);
    WEFT__EACH (link, &queue->state.throttled) {
        const weft__key *key = WEFT__CONTAINER_OF(link, weft__key, throttled_link);
        weft_key_state key_state = state_of(key, now);
        weft__race_show();
        bool goes_on = visit(key->name, &key_state, arg);
        weft__race_hide();
        if (!goes_on)
            break;
    }
    weft__queue_unlock(queue);
}
