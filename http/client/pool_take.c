/* Finds a connection for a request, or a slot for a new one. */
#include "client/pool.h"
#include "client/pool_steps.h"
#include "client/timeout.h"

/* How long requests wait to share another's dial before they dial for themselves, so that one dial that hangs does not
 * block the whole host. */
#define SHARED_DIAL_TIMEOUT (2 * WEFT_SECOND)

/* After skipping this many unsuitable connections, a request makes a new one. That bounds the time under the lock. */
enum { MAX_SKIPPED = 8 };

/* One call of weft__pool_take(). */
typedef struct search {
    weft__pool *pool;
    const weft__pool_query *query;
    weft__origin *origin;
    weft__pooled_list closing;
    bool wants_http2;
    weft_time dial_deadline;
} search;

static weft__pooled *find_connection(search *self)
{
    int skipped = 0;
    for (weft__pooled *at = LIST_FIRST(&self->origin->usable), *next; at && skipped < MAX_SKIPPED; at = next) {
        next = LIST_NEXT(at, in_origin);
        at->is_retired |= at->is_http2 && !self->wants_http2;
        if (at->streams >= capacity_of(at)) {
            set_usable(at, false);
            if (!at->streams)
                discard_idle(self->pool, at, &self->closing);
        } else if (self->query->suits(at, self->query->arg)) {
            return at;
        } else {
            skipped++;
        }
    }
    return NULL;
}

static bool should_share_dial(search *self)
{
    const weft__origin *origin = self->origin;
    if (!self->wants_http2 || self->query->only_new || !origin->shared_dials || origin->dials_at_once)
        return false;
    if (origin->http2_capacity &&
        origin->shared_dials + origin->dial_waiters >= origin->shared_dials * origin->http2_capacity)
        return false;
    weft_time now = weft_now();
    if (!self->dial_deadline)
        self->dial_deadline = now + SHARED_DIAL_TIMEOUT;
    return now < self->dial_deadline;
}

static int wait_for_dial(weft_ctx *ctx, search *self)
{
    offer_slot(self->pool);
    self->origin->dial_waiters++;
    weft_ctx *limited = weft__timeout_begin(ctx, self->dial_deadline - weft_now());
    int err = weft__timeout_end(ctx, limited, weft_cond_wait(limited, &self->origin->dial_ended, &self->pool->lock));
    self->origin->dial_waiters--;
    return err == -ETIMEDOUT ? 0 : err;
}

/* Waits for a slot. A long queue may take any time. The wait fails only if no slot at all is released for
 * `wait_timeout`, since the waiters may themselves hold every connection. */
static int wait_for_slot(weft_ctx *ctx, weft__pool *pool, weft__origin *origin)
{
    weft__pool_waiter waiter = {.origin = origin};
    TAILQ_INSERT_TAIL(&pool->wait_queue, &waiter, in_pool);
    TAILQ_INSERT_TAIL(&origin->wait_queue, &waiter, in_origin);
    pool->waiters++;
    int err = 0;
    while (!err && waiter.origin) {
        uint64_t releases = pool->releases;
        weft_ctx *limited = weft__timeout_begin(ctx, pool->limits.wait_timeout);
        err = weft__timeout_end(ctx, limited, weft_cond_wait(limited, &waiter.woken, &pool->lock));
        if (err == -ETIMEDOUT)
            err = waiter.origin && releases == pool->releases ? WEFT_EFULL : 0;
    }
    pool->waiters--;
    if (waiter.origin)
        wake(pool, &waiter);
    return err;
}

/* A new request queues behind those that already wait, or callers in a loop would starve them. It may still share a
 * busy HTTP/2 connection. */
static bool must_queue(const search *self)
{
    const weft__pooled *first = LIST_FIRST(&self->origin->usable);
    return self->pool->waiters && !(first && first->streams);
}

static weft__pooled *make_slot(search *self)
{
    weft__pool *pool = self->pool;
    weft__origin *origin = self->origin;
    weft__pooled *slot = malloc(sizeof *slot);
    if (!slot)
        return NULL;
    bool is_shared_dial = self->wants_http2 && !origin->dials_at_once;
    *slot = (weft__pooled){
        .offers_http2 = self->wants_http2, .origin = origin, .streams = 1, .is_shared_dial = is_shared_dial};
    origin->shared_dials += is_shared_dial;
    origin->references++;
    if (pool->count++ == pool->limits.connections)
        discard_idle(pool, TAILQ_FIRST(&pool->idle), &self->closing);
    return slot;
}

static int take_locked(weft_ctx *ctx, search *self, weft__pooled **taken, weft_time *idle_since)
{
    weft__pool *pool = self->pool;
    int err = must_queue(self) ? wait_for_slot(ctx, pool, self->origin) : 0;
    while (!err) {
        self->wants_http2 = self->query->may_use_http2 && !weft__origins_avoids_http2(&pool->origins, self->origin);
        weft__pooled *found = *taken = self->query->only_new ? NULL : find_connection(self);
        if (found) {
            if (found->streams++ == 0) {
                *idle_since = found->idle_since;
                remove_idle(pool, found);
            }
            set_usable(found, found->streams < capacity_of(found));
            return 0;
        }
        if (should_share_dial(self))
            err = wait_for_dial(ctx, self);
        else if (!has_free_slot(pool))
            err = wait_for_slot(ctx, pool, self->origin);
        else
            return (*taken = make_slot(self)) ? 0 : -ENOMEM;
    }
    return err;
}

int weft__pool_take(weft_ctx *ctx, weft__pool *pool, const weft__pool_query *query, weft__pooled **taken,
                    weft_time *idle_since)
{
    search self = {.pool = pool, .query = query, .closing = TAILQ_HEAD_INITIALIZER(self.closing)};
    *taken = NULL;
    *idle_since = WEFT_FOREVER;
    weft_mutex_lock(&pool->lock);
    self.origin = weft__origins_hold(&pool->origins, query->url);
    int err = self.origin ? take_locked(ctx, &self, taken, idle_since) : -ENOMEM;
    if (self.origin && !LIST_EMPTY(&self.origin->usable))
        offer_stream(pool, LIST_FIRST(&self.origin->usable));
    if (self.origin)
        weft__origins_drop(&pool->origins, self.origin);
    unlock_and_close(pool, &self.closing);
    return err;
}
