/* A pool of things that are costly to make and serve one user at a time, such as connections.
 *
 * The callbacks run with no lock held, so they may wait, and several may run at once. */
#ifndef WEFT_RESOURCE_H
#define WEFT_RESOURCE_H

#include <weft/time.h>

typedef struct weft_resource_pool weft_resource_pool;

/** One value that a caller has on loan. */
typedef struct weft_resource weft_resource;

/** Only `create` is required. Otherwise zero means the default. */
typedef struct weft_resource_pool_options {
    /** Runs on the caller of weft_resource_acquire(), with its context. Returns 0 with `*value` set, or an error. */
    int (*create)(weft_ctx *ctx, void **value, void *user);
    /** Gets every value that was made, once. For one that has expired it runs on a fiber of its own. */
    void (*destroy)(void *value, void *user);
    /** Runs like `create`, before a value is used again after `idle`. Unless it returns 0, the value is destroyed, and
     *  the caller gets another. */
    int (*check)(weft_ctx *ctx, void *value, weft_duration idle, void *user);
    void *user;
    size_t limit;               /**< Values that exist at once, from `create` to the end of `destroy`. Default 16. */
    weft_duration idle_timeout; /**< A value unused for this long is destroyed. Default a minute; or WEFT_FOREVER. */
    uint64_t reserved[8];
} weft_resource_pool_options;

typedef struct weft_resource_pool_counters {
    size_t open;    /**< Values that count against the limit. */
    size_t idle;    /**< Those of them that nobody has. */
    size_t waiting; /**< Callers in line. */
    uint64_t reserved[8];
} weft_resource_pool_counters;

/** An empty pool. Returns NULL without memory; aborts without `create`, or if `idle_timeout` is negative. */
WEFT_API weft_resource_pool *weft_resource_pool_new(const weft_resource_pool_options *options);

/** Takes the value that was used last, or makes one if the limit allows, or waits behind earlier callers.
 *  Returns 0 with a resource that the caller must release or discard; or, with NULL, the error of `create`, the
 *  context's error, WEFT_ECLOSED or -ENOMEM. If `create` fails or panics, the next in line tries. */
WEFT_API int weft_resource_acquire(weft_ctx *ctx, weft_resource_pool *pool, weft_resource **resource);

/** What `create` made. */
WEFT_API void *weft_resource_value(const weft_resource *resource);

/** Gives a resource back, for the next caller. Never waits, but runs `destroy` if the pool is closed. Accepts NULL. */
WEFT_API void weft_resource_release(weft_resource *resource);

/** Runs `destroy` on a resource that is broken or in an unknown state, which makes room for a new one. Accepts NULL. */
WEFT_API void weft_resource_discard(weft_resource *resource);

/** Reads the counters, all at one moment. */
WEFT_API void weft_resource_pool_get_counters(weft_resource_pool *pool, weft_resource_pool_counters *counters);

/** Fails those who wait, and later callers, with WEFT_ECLOSED, and runs `destroy` on the idle values. Those in use
 *  stay valid until they are given back. */
WEFT_API void weft_resource_pool_close(weft_resource_pool *pool);

/** Closes the pool, waits until every resource has been given back and destroyed, and frees it. */
WEFT_API void weft_resource_pool_free(weft_resource_pool *pool);

#endif
