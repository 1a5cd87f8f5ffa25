/* The origins that have a connection, or a request that wants one, in a hash table. The pool's lock guards all of it.
 */
#ifndef WEFT_HTTP_CLIENT_ORIGINS_H
#define WEFT_HTTP_CLIENT_ORIGINS_H

#include <sys/queue.h>
#include <weft/lock.h>
#include <weft/time.h>
#include <weft/url.h>

enum { WEFT__AVOIDED_SLOTS = 1024 };

typedef struct weft__origin {
    LIST_HEAD(, weft__pooled) usable; /* Connections that may have room for a stream, the latest first. */
    size_t http2_capacity;            /* What the last HTTP/2 connection could carry, or 0 if that is not known. */
    bool dials_at_once;  /* The last dial failed or gave HTTP/1.1, so there is no point in waiting to share one. */
    size_t shared_dials; /* Dials in progress that may give HTTP/2, which other requests could share. */
    size_t dial_waiters; /* Requests that wait for those. */
    weft_cond dial_ended;
    TAILQ_HEAD(, weft__pool_waiter) wait_queue; /* Those of the pool's waiters that want this origin. */

    struct weft__origin *next;
    size_t references;
    uint64_t hash;
    bool secure;
    size_t size;
    char authority[];
} weft__origin;

/* Zeroed is ready. */
typedef struct weft__origins {
    weft__origin **buckets;
    size_t bucket_count, count;
    /* Origins whose HTTP/2 is broken, by hash. An entry outlasts the origin's connections, and a new one overwrites its
     * slot. */
    struct {
        uint64_t hash;
        weft_time until;
    } avoided[WEFT__AVOIDED_SLOTS];
} weft__origins;

/* Finds or adds the origin of `url`, with a reference for the caller. Returns NULL without memory. */
weft__origin *weft__origins_hold(weft__origins *origins, const weft_url *url);
void weft__origins_drop(weft__origins *origins, weft__origin *origin);

void weft__origins_avoid_http2(weft__origins *origins, const weft__origin *origin);
bool weft__origins_avoids_http2(const weft__origins *origins, const weft__origin *origin);

/* Once every reference has been dropped. */
void weft__origins_free(weft__origins *origins);

#endif
