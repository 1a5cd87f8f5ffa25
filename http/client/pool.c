#include "client/pool.h"
#include "client/timeout.h"
#include <stdlib.h>
#include <weft/task.h>

/* How long requests wait for a scout before they dial for themselves, so that one silent connection hides no host. */
#define SCOUT_PATIENCE (2 * WEFT_SECOND)

/* So many of an origin's connections may be passed over as unsuitable, before a new one is made. */
enum { MOST_PASSED_OVER = 8 };

static size_t capacity_of(const weft__pooled *pooled)
{
    size_t capacity = pooled->is_retired ? 0 : pooled->connection->ops->capacity(pooled->connection);
    size_t usual = pooled->origin->http2_capacity;
    return !pooled->has_served && usual && usual < capacity ? usual : capacity;
}

static void set_usable(weft__pooled *pooled, bool usable)
{
    if (usable && !pooled->is_usable)
        LIST_INSERT_HEAD(&pooled->origin->usable, pooled, in_origin);
    else if (!usable && pooled->is_usable)
        LIST_REMOVE(pooled, in_origin);
    pooled->is_usable = usable;
}

static void end_idleness(weft__pool *pool, weft__pooled *pooled)
{
    TAILQ_REMOVE(&pool->idle, pooled, in_idle);
    pool->idle_count--;
}

/* Takes one that has no streams, and is not among the idle, out of the pool. unlock_and_close() does the rest. */
static void discard(weft__pool *pool, weft__pooled *pooled, weft__pooled_list *closing)
{
    set_usable(pooled, false);
    weft__origins_drop(&pool->origins, pooled->origin);
    pool->count--;
    TAILQ_INSERT_TAIL(closing, pooled, in_idle);
}

static void discard_idle(weft__pool *pool, weft__pooled *pooled, weft__pooled_list *closing)
{
    end_idleness(pool, pooled);
    discard(pool, pooled, closing);
}

static bool has_room(const weft__pool *pool)
{
    return pool->count < pool->limits.connections || pool->idle_count;
}

/* Everyone who leaves room behind wakes one waiter, so a signal that somebody did not need is passed on. */
static void offer_room(weft__pool *pool)
{
    if (pool->waiters && has_room(pool))
        weft_cond_signal(&pool->room);
}

static void unlock_and_close(weft__pool *pool, weft__pooled_list *closing)
{
    offer_room(pool);
    weft_mutex_unlock(&pool->lock);
    for (weft__pooled *pooled = TAILQ_FIRST(closing), *next; pooled; pooled = next) {
        next = TAILQ_NEXT(pooled, in_idle);
        if (pooled->connection)
            pooled->connection->ops->free(pooled->connection);
        free(pooled);
    }
}

/* Closes those that have been idle since `time` or before. Returns since when the next has been, or WEFT_FOREVER. */
static weft_time close_older(weft__pool *pool, weft_time time)
{
    weft__pooled_list closing = TAILQ_HEAD_INITIALIZER(closing);
    weft_mutex_lock(&pool->lock);
    weft__pooled *oldest;
    while ((oldest = TAILQ_FIRST(&pool->idle)) && oldest->idle_since <= time)
        discard_idle(pool, oldest, &closing);
    weft_time next = oldest ? oldest->idle_since : WEFT_FOREVER;
    pool->is_sweeping = oldest != NULL;
    unlock_and_close(pool, &closing);
    return next;
}

static int sweep(weft_ctx *ctx, void *arg)
{
    weft__pool *pool = arg;
    weft_duration timeout = pool->limits.idle_timeout;
    /* It sleeps first, or a busy pool would start it for every request. */
    weft_time since = weft_now();
    while (since != WEFT_FOREVER && weft_sleep(ctx, timeout - (weft_now() - since)) == 0)
        since = close_older(pool, weft_now() - timeout);
    weft_waitgroup_done(&pool->tasks);
    return 0;
}

static void begin_idleness(weft__pool *pool, weft__pooled *pooled, weft_time now)
{
    pooled->idle_since = now;
    TAILQ_INSERT_TAIL(&pool->idle, pooled, in_idle);
    pool->idle_count++;
    if (pool->is_sweeping || pool->limits.idle_timeout == WEFT_FOREVER)
        return;
    weft_waitgroup_add(&pool->tasks, 1);
    pool->is_sweeping = weft_go_with(pool->ctx, sweep, pool, &(weft_task_options){.name = "http pool"}) == 0;
    if (!pool->is_sweeping) /* The next release tries again. */
        weft_waitgroup_done(&pool->tasks);
}

int weft__pool_init(weft__pool *pool, weft__pool_limits limits)
{
    pool->limits = limits;
    TAILQ_INIT(&pool->idle);
    pool->ctx = weft_ctx_new(NULL);
    return weft_ctx_cause(pool->ctx);
}

void weft__pool_free(weft__pool *pool)
{
    weft_ctx_free(pool->ctx);
    weft_waitgroup_wait(NULL, &pool->tasks);
    close_older(pool, WEFT_FOREVER);
    weft__origins_free(&pool->origins);
}

/* One call of weft__pool_take(). */
typedef struct search {
    weft__pool *pool;
    const weft__pool_query *query;
    weft__origin *origin;
    weft__pooled_list closing;
    bool wants_http2;
    weft_time scout_deadline;
} search;

static weft__pooled *find_connection(search *self)
{
    int passed_over = 0;
    for (weft__pooled *at = LIST_FIRST(&self->origin->usable), *next; at && passed_over < MOST_PASSED_OVER; at = next) {
        next = LIST_NEXT(at, in_origin);
        at->is_retired |= at->is_http2 && !self->wants_http2;
        if (at->streams >= capacity_of(at)) {
            set_usable(at, false);
            if (!at->streams)
                discard_idle(self->pool, at, &self->closing);
        } else if (self->query->suits(at, self->query->arg)) {
            return at;
        } else {
            passed_over++;
        }
    }
    return NULL;
}

static bool should_wait_for_scout(search *self)
{
    const weft__origin *origin = self->origin;
    if (!self->wants_http2 || self->query->only_new || !origin->scouts || origin->dials_at_once)
        return false;
    if (origin->http2_capacity && origin->scouts + origin->followers >= origin->scouts * origin->http2_capacity)
        return false;
    weft_time now = weft_now();
    if (!self->scout_deadline)
        self->scout_deadline = now + SCOUT_PATIENCE;
    return now < self->scout_deadline;
}

static int wait_for_scout(weft_ctx *ctx, search *self)
{
    offer_room(self->pool);
    self->origin->followers++;
    weft_ctx *limited = weft__timeout_begin(ctx, self->scout_deadline - weft_now());
    int err = weft__timeout_end(ctx, limited, weft_cond_wait(limited, &self->origin->scouted, &self->pool->lock));
    self->origin->followers--;
    return err == -ETIMEDOUT ? 0 : err;
}

/* A long line may take any time. Only one that does not move fails, since its own waiters may hold every connection. */
static int wait_for_room(weft_ctx *ctx, weft__pool *pool)
{
    uint64_t releases = pool->releases;
    pool->waiters++;
    weft_ctx *limited = weft__timeout_begin(ctx, pool->limits.patience);
    int err = weft__timeout_end(ctx, limited, weft_cond_wait(limited, &pool->room, &pool->lock));
    pool->waiters--;
    return err != -ETIMEDOUT ? err : releases == pool->releases ? WEFT_EFULL : 0;
}

static weft__pooled *make_place(search *self)
{
    weft__pool *pool = self->pool;
    weft__origin *origin = self->origin;
    weft__pooled *place = malloc(sizeof *place);
    if (!place)
        return NULL;
    bool is_scout = self->wants_http2 && !origin->dials_at_once;
    *place = (weft__pooled){.offers_http2 = self->wants_http2, .origin = origin, .streams = 1, .is_scout = is_scout};
    origin->scouts += is_scout;
    origin->references++;
    if (pool->count++ == pool->limits.connections)
        discard_idle(pool, TAILQ_FIRST(&pool->idle), &self->closing);
    return place;
}

static int take_locked(weft_ctx *ctx, search *self, weft__pooled **taken, weft_time *idle_since)
{
    weft__pool *pool = self->pool;
    for (int err = 0;;) {
        self->wants_http2 = self->query->may_use_http2 && !weft__origins_avoids_http2(&pool->origins, self->origin);
        weft__pooled *found = *taken = self->query->only_new ? NULL : find_connection(self);
        if (found) {
            if (found->streams++ == 0) {
                *idle_since = found->idle_since;
                end_idleness(pool, found);
            }
            set_usable(found, found->streams < capacity_of(found));
            return 0;
        }
        if (should_wait_for_scout(self))
            err = wait_for_scout(ctx, self);
        else if (!has_room(pool))
            err = wait_for_room(ctx, pool);
        else
            return (*taken = make_place(self)) ? 0 : -ENOMEM;
        if (err)
            return err;
    }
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
    if (self.origin)
        weft__origins_drop(&pool->origins, self.origin);
    unlock_and_close(pool, &self.closing);
    return err;
}

static void end_dialling(weft__pooled *pooled)
{
    weft__origin *origin = pooled->origin;
    origin->dials_at_once = !pooled->connection || !pooled->is_http2;
    origin->scouts -= pooled->is_scout;
    if (pooled->offers_http2)
        weft_cond_broadcast(&origin->scouted);
}

void weft__pool_add(weft__pool *pool, weft__pooled *pooled)
{
    weft_mutex_lock(&pool->lock);
    end_dialling(pooled);
    set_usable(pooled, pooled->streams < capacity_of(pooled));
    weft_mutex_unlock(&pool->lock);
}

void weft__pool_give_up(weft__pool *pool, weft__pooled *pooled)
{
    weft__pooled_list closing = TAILQ_HEAD_INITIALIZER(closing);
    weft_mutex_lock(&pool->lock);
    end_dialling(pooled);
    pool->releases++;
    discard(pool, pooled, &closing);
    unlock_and_close(pool, &closing);
}

void weft__pool_release(weft__pool *pool, weft__pooled *pooled, bool retire)
{
    weft__pooled_list closing = TAILQ_HEAD_INITIALIZER(closing);
    weft_time now = weft_now();
    weft_mutex_lock(&pool->lock);
    pool->releases++;
    pooled->streams--;
    pooled->is_retired |= retire;
    pooled->has_served = true;
    size_t capacity = capacity_of(pooled);
    if (pooled->is_http2 && capacity)
        pooled->origin->http2_capacity = capacity;
    set_usable(pooled, pooled->streams < capacity);
    if (!pooled->streams && (!pooled->is_usable || !pool->limits.idle))
        discard(pool, pooled, &closing);
    else if (!pooled->streams)
        begin_idleness(pool, pooled, now);
    if (pool->idle_count > pool->limits.idle)
        discard_idle(pool, TAILQ_FIRST(&pool->idle), &closing);
    unlock_and_close(pool, &closing);
}

void weft__pool_avoid_http2(weft__pool *pool, const weft__pooled *pooled)
{
    weft_mutex_lock(&pool->lock);
    weft__origins_avoid_http2(&pool->origins, pooled->origin);
    weft_mutex_unlock(&pool->lock);
}

bool weft__pool_close_one(weft__pool *pool)
{
    weft__pooled_list closing = TAILQ_HEAD_INITIALIZER(closing);
    weft_mutex_lock(&pool->lock);
    bool has_idle = pool->idle_count > 0;
    if (has_idle)
        discard_idle(pool, TAILQ_FIRST(&pool->idle), &closing);
    unlock_and_close(pool, &closing);
    return has_idle;
}
