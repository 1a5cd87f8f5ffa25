/* A flight is in its group's tree for as long as a new caller may join it: until it ends, is forgotten, or loses its
 * last caller. So nobody joins a call that was cancelled because others gave up. */
#include "os/report.h"
#include "sync/scope.h"
#include "sync/wait.h"
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <weft/lock.h>
#include <weft/singleflight.h>
#include <weft/waitgroup.h>

struct weft_singleflight {
    weft_singleflight_options options;
    weft_ctx *ctx;
    const void *site;
    weft_mutex mutex;
    void *tree;          /* of the flights' `key` fields */
    weft_waitgroup busy; /* calls in progress, and their callers */
    weft__race_names keys;
};

struct weft_flight {
    const char *key;
    weft_singleflight *group; /* may be gone once the flight has ended */
    void (*destroy)(void *value, void *user);
    void *user, *value;
    _Atomic size_t references; /* the callers' and the call's */
    _Atomic(weft__fiber *) runner;

    /* Under the group's mutex. */
    weft_ctx *ctx;
    size_t callers;
    bool joinable;

    weft__spinlock lock; /* for the rest */
    bool done;
    int result;
    weft__waitq waiters;
    char key_text[];
};

weft_singleflight *weft_singleflight_new(weft_ctx *ctx, const weft_singleflight_options *options)
{
    if (!options || !options->load)
        weft__fatal("a single flight needs a `load` function");
    weft_singleflight *group = malloc(sizeof *group);
    weft_ctx *own = weft_ctx_new(ctx);
    if (!group || weft_ctx_cause(own) == -ENOMEM) {
        free(group);
        weft_ctx_free(own);
        return NULL;
    }
    *group = (weft_singleflight){.options = *options, .ctx = own, .site = __builtin_return_address(0)};
    return group;
}

/* The calls for one key take turns. */
static const void *key_address(const weft_singleflight *group, const char *key)
{
    return weft__race_address_for(&group->keys, key);
}

/* The mutex promises users no order; see os/race.h. */
static void lock(weft_singleflight *group)
{
    weft__race_hide();
    weft_mutex_lock(&group->mutex);
}

static void unlock(weft_singleflight *group)
{
    weft_mutex_unlock(&group->mutex);
    weft__race_show();
}

static int compare_keys(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static weft_flight *find(weft_singleflight *group, const char *key)
{
    void **node = tfind(&key, &group->tree, compare_keys);
    return node ? WEFT__CONTAINER_OF(*node, weft_flight, key) : NULL;
}

static void forget(weft_flight *flight)
{
    if (flight->joinable)
        tdelete(&flight->key, &flight->group->tree, compare_keys);
    flight->joinable = false;
}

static void destroy(weft_flight *flight)
{
    weft__race_acquire(&flight->references);
    if (!flight->result && flight->destroy)
        flight->destroy(flight->value, flight->user);
    free(flight);
}

static int load(weft_ctx *ctx, void *arg)
{
    weft_flight *flight = arg;
    return flight->group->options.load(ctx, flight->key, &flight->value, flight->user);
}

static int run_flight(weft_ctx *ctx, void *arg)
{
    weft_flight *flight = arg;
    weft_singleflight *group = flight->group;
    weft__scope scope;
    weft__landing landing;
    weft__scope_init(&scope, NULL, NULL);
    landing.quiet = false;
    flight->runner = weft__current_fiber();
    weft__race_acquire(key_address(group, flight->key));
    int result = weft__scope_catch(&scope, &landing, load, ctx, flight);
    weft__race_release(flight);
    weft__race_release(&flight->references);
    weft__race_release(key_address(group, flight->key));

    /* The call's reference goes before the wake, so that the value is destroyed by the last caller's free, not later.
     * No caller can drop its own meanwhile: it needs the flight's lock to get the result, and the mutex to leave. */
    weft__list chosen = {0};
    lock(group);
    forget(flight);
    flight->ctx = NULL;
    weft__enter_and_lock(&flight->lock);
    flight->result = result;
    flight->done = true;
    bool unwanted = --flight->references == 0;
    weft__waitq_claim_all(&flight->waiters, &chosen);
    weft__unlock_and_wake_all(&flight->lock, &chosen, result);
    unlock(group);
    if (unwanted)
        destroy(flight);
    weft_ctx_free(ctx);
    weft_waitgroup_done(&group->busy);
    return 0;
}

/* Under the mutex, which keeps the call from ending before its first caller has joined. */
static int start_flight(weft_singleflight *group, const char *key, weft_flight **started)
{
    size_t size = strlen(key) + 1;
    weft_flight *flight = malloc(sizeof *flight + size);
    if (!flight)
        return -ENOMEM;
    *flight = (weft_flight){.group = group, .destroy = group->options.destroy, .user = group->options.user};
    flight->key = memcpy(flight->key_text, key, size);
    flight->references = 1;
    flight->ctx = weft_ctx_new(group->ctx);
    flight->joinable = tsearch(&flight->key, &group->tree, compare_keys) != NULL;
    bool has_memory = flight->joinable && weft_ctx_cause(flight->ctx) != -ENOMEM;
    weft__race_show();
    int err = has_memory ? weft_go(flight->ctx, run_flight, flight) : -ENOMEM;
    weft__race_hide();
    if (err) {
        forget(flight);
        weft_ctx_free(flight->ctx);
        free(flight);
        return err;
    }
    weft_waitgroup_add(&group->busy, 1);
    *started = flight;
    return 0;
}

static int join(weft_singleflight *group, const char *key, weft_flight **flight)
{
    int err = 0;
    lock(group);
    *flight = find(group, key);
    if (!*flight)
        err = start_flight(group, key, flight);
    else if (weft__current_fiber() && (*flight)->runner == weft__current_fiber())
        err = WEFT_EDEADLOCK;
    if (!err) {
        (*flight)->callers++;
        (*flight)->references++;
    }
    unlock(group);
    return err;
}

static int wait_for_result(weft_ctx *ctx, weft_flight *flight)
{
    weft__purpose purpose = {WEFT__FOR_FLIGHT, flight->group, flight->group->site};
    weft__enter_and_lock(&flight->lock);
    if (!flight->done)
        return weft__unlock_and_wait(ctx, (weft__wait_request){purpose, &flight->lock, .queue = &flight->waiters});
    weft__unlock_and_leave(&flight->lock);
    return flight->result;
}

static void leave(weft_flight *flight)
{
    weft_singleflight *group = flight->group;
    lock(group);
    if (--flight->callers == 0) {
        forget(flight);
        weft_ctx_cancel(flight->ctx, 0);
    }
    bool last = --flight->references == 0;
    unlock(group);
    if (last)
        destroy(flight);
}

int weft_singleflight_do(weft_ctx *ctx, weft_singleflight *group, const char *key, weft_flight **flight)
{
    *flight = NULL;
    int err = weft__ctx_err(ctx);
    if (err)
        return err;
    weft__ctx_hold(ctx);
    weft_waitgroup_add(&group->busy, 1);
    weft_flight *joined;
    err = join(group, key, &joined);
    if (!err) {
        err = wait_for_result(ctx, joined);
        if (weft__tsan_active() && joined->done)
            weft__race_acquire(joined);
        if (err)
            leave(joined);
        else
            *flight = joined;
    }
    weft_waitgroup_done(&group->busy);
    weft__ctx_drop(ctx);
    return err;
}

void weft_singleflight_forget(weft_singleflight *group, const char *key)
{
    lock(group);
    weft_flight *flight = find(group, key);
    if (flight)
        forget(flight);
    unlock(group);
}

void weft_singleflight_free(weft_singleflight *group)
{
    if (!group)
        return;
    weft_ctx_cancel(group->ctx, 0);
    weft_waitgroup_wait(NULL, &group->busy);
    weft_ctx_free(group->ctx);
    free(group);
}

void *weft_flight_value(const weft_flight *flight)
{
    return flight->value;
}

void weft_flight_free(weft_flight *flight)
{
    if (!flight)
        return;
    weft__race_release(&flight->references);
    if (--flight->references == 0)
        destroy(flight);
}
