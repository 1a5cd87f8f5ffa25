/* The pool of connections. Each operation costs the same however many origins there are, and none does I/O under the
 * lock.
 *
 *     take ──> a connection ─────────────────────────┬──> release ──> idle ──> take, or closed when it is
 *       └────> an empty slot ──────────┬──> add ─────┘                         too old or its slot is needed
 *                                      └──> give_up */
#ifndef WEFT_HTTP_CLIENT_POOL_H
#define WEFT_HTTP_CLIENT_POOL_H

#include "client/pool_state.h"

typedef struct weft__pool_query {
    const weft_url *url;
    bool may_use_http2;
    bool only_new;
    bool (*suits)(const weft__pooled *pooled, const void *arg); /* Runs under the lock. */
    const void *arg;
} weft__pool_query;

/* `pool` is zeroed. Returns 0 or -ENOMEM, and must be freed in either case. */
int weft__pool_init(weft__pool *pool, weft__pool_limits limits);
void weft__pool_free(weft__pool *pool);

/* Waits for room for one stream on a connection, or else for an empty slot, in which the caller makes a connection.
 * `*idle_since` is WEFT_FOREVER unless the connection was idle. Returns 0, the context's error, WEFT_EFULL or
 * -ENOMEM. */
int weft__pool_take(weft_ctx *ctx, weft__pool *pool, const weft__pool_query *query, weft__pooled **taken,
                    weft_time *idle_since);

/* A caller that took an empty slot calls one of these two. After the first, the caller has room for one stream. */
void weft__pool_add(weft__pool *pool, weft__pooled *pooled);
void weft__pool_give_up(weft__pool *pool, weft__pooled *pooled);

/* Gives back the room for a stream. With `retire`, the connection gets no more streams. */
void weft__pool_release(weft__pool *pool, weft__pooled *pooled, bool retire);

/* The origin of a connection that the caller holds gets HTTP/1.1 from now on. */
void weft__pool_avoid_http2(weft__pool *pool, const weft__pooled *pooled);

/* Closes the idle connections to the origin of `url`, or all if that is NULL. */
void weft__pool_close_idle(weft__pool *pool, const weft_url *url);

/* Closes the oldest idle connection, to free a descriptor. Returns false if there is none. */
bool weft__pool_close_one(weft__pool *pool);

#endif
