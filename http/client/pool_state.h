/* The pool's records. pool.h has the operations on them. */
#ifndef WEFT_HTTP_CLIENT_POOL_STATE_H
#define WEFT_HTTP_CLIENT_POOL_STATE_H

#include "client/connection.h"
#include "client/origins.h"
#include <weft/context.h>
#include <weft/ip.h>
#include <weft/waitgroup.h>

/* One slot of the limit on connections, and the connection that fills it. */
typedef struct weft__pooled {
    /* Set by whoever makes the connection, and constant after weft__pool_add(). */
    weft__connection *connection;
    bool is_http2, has_address;
    weft_ip address;
    weft_time made;

    bool offers_http2; /* Set by the pool: whether the caller that dials should offer HTTP/2. */

    /* The pool's own. */
    weft__origin *origin;
    size_t streams;
    bool is_shared_dial, is_usable, is_retired;
    bool has_served; /* A stream has ended, so by now it knows its capacity. */
    weft_time idle_since;
    LIST_ENTRY(weft__pooled) in_origin;
    TAILQ_ENTRY(weft__pooled) in_idle;
} weft__pooled;

typedef TAILQ_HEAD(weft__pooled_list, weft__pooled) weft__pooled_list;

typedef struct weft__pool_limits {
    size_t connections, idle;
    weft_duration idle_timeout;
    weft_duration wait_timeout; /* How long a request waits for a slot while none is released. */
} weft__pool_limits;

typedef struct weft__pool {
    weft__pool_limits limits;
    weft_ctx *ctx; /* Of the task that closes old connections, which runs only while some are idle. */
    weft_waitgroup tasks;

    weft_mutex lock;
    weft__pooled_list idle; /* The oldest first. */
    size_t count, idle_count;
    size_t waiters; /* Requests in the wait queue, and those that were woken from it and have not run yet. */
    uint64_t releases;
    bool is_sweeping;
    TAILQ_HEAD(, weft__pool_waiter) wait_queue; /* Requests that wait for a slot. */
    weft__origins origins;
} weft__pool;

#endif
