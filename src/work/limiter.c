/* Callers that find too few tokens line up. The first sleeps until it has its own, and then wakes the next. */
#include "os/report.h"
#include "sync/wait.h"
#include <stdlib.h>
#include <weft/weft.h>

/* A sleeper may wake late. This much of its lateness may overfill the bucket, or the rate would fall short. */
#define CATCH_UP (10 * WEFT_MS)

struct weft_limiter {
    double rate;
    size_t burst;
    const void *site;
    weft__spinlock lock; /* guards the rest; waiting for a weft_mutex could move the try form to another thread */
    double tokens;
    weft_time refilled;
    size_t waiters; /* a woken one comes back for the lock, so freeing waits until there are none */
    bool has_first, first_sleeps;
    weft_ctx *first_ctx;
    weft__waitq line; /* those behind the first */
};

weft_limiter *weft_limiter_new(double rate, size_t burst)
{
    weft_limiter *limiter = rate > 0 ? malloc(sizeof *limiter) : NULL;
    if (!limiter)
        return NULL;
    burst = burst ? burst : 1;
    *limiter = (weft_limiter){.rate = rate,
                              .burst = burst,
                              .site = __builtin_return_address(0),
                              .tokens = (double)burst,
                              .refilled = weft_now()};
    return limiter;
}

static void refill(weft_limiter *limiter)
{
    weft_time now = weft_now();
    double most = (double)limiter->burst + (limiter->waiters ? limiter->rate * CATCH_UP / WEFT_SECOND : 0);
    if (now > limiter->refilled && limiter->tokens < most) {
        double tokens = limiter->tokens + limiter->rate * (double)(now - limiter->refilled) / WEFT_SECOND;
        limiter->tokens = tokens < most ? tokens : most;
    }
    limiter->refilled = now;
}

static bool take(weft_limiter *limiter, size_t n)
{
    refill(limiter);
    if (limiter->tokens < (double)n)
        return false;
    limiter->tokens -= (double)n;
    return true;
}

/* For the first in line. */
static int sleep_and_take(weft_ctx *ctx, weft_limiter *limiter, size_t n)
{
    int err = 0;
    while (!err && !take(limiter, n)) {
        double delay = ((double)n - limiter->tokens) / limiter->rate * WEFT_SECOND + 1;
        limiter->first_sleeps = true;
        limiter->first_ctx = ctx;
        weft__unlock_and_leave(&limiter->lock);
        err = weft_sleep(ctx, delay < (double)WEFT_FOREVER ? (weft_duration)delay : WEFT_FOREVER);
        weft__enter_and_lock(&limiter->lock);
        limiter->first_sleeps = false;
    }
    return err;
}

/* Entered and left with the lock held, so the caller is queued before anyone can see that it waits. */
static int wait_in_line(weft_ctx *ctx, weft_limiter *limiter, size_t n)
{
    int err = 0;
    limiter->waiters++;
    if (limiter->has_first) {
        err = weft__unlock_and_wait(
            ctx,
            (weft__wait_request){{WEFT__FOR_TOKENS, limiter, limiter->site}, &limiter->lock, .queue = &limiter->line});
        weft__enter_and_lock(&limiter->lock);
    }
    if (!err) {
        limiter->has_first = true;
        err = sleep_and_take(ctx, limiter, n);
        weft__wait_node *next = weft__waitq_claim(&limiter->line);
        limiter->has_first = next != NULL;
        if (next)
            weft__wake(next->waiter, 0);
    }
    limiter->waiters--;
    return err;
}

static int acquire(weft_ctx *ctx, weft_limiter *limiter, size_t n, bool may_wait)
{
    if (n > limiter->burst)
        return -EINVAL;
    int err = 0;
    weft__enter_and_lock(&limiter->lock);
    if (limiter->waiters || !take(limiter, n))
        err = may_wait ? wait_in_line(ctx, limiter, n) : WEFT_EAGAIN;
    weft__unlock_and_leave(&limiter->lock);
    return err;
}

int weft_limiter_acquire(weft_ctx *ctx, weft_limiter *limiter, size_t n)
{
    int err = weft_ctx_err(ctx);
    if (err)
        return err;
    weft__ctx_hold(ctx); /* its owner may free it between the two waits */
    err = acquire(ctx, limiter, n, true);
    weft__ctx_drop(ctx);
    return err;
}

int weft_limiter_try_acquire(weft_limiter *limiter, size_t n)
{
    return acquire(NULL, limiter, n, false);
}

void weft_limiter_free(weft_limiter *limiter)
{
    if (!limiter)
        return;
    weft__enter_and_lock(&limiter->lock);
    /* Cancelled waiters leave. Any other becomes the first in line, where it is found. */
    while (limiter->waiters) {
        if (limiter->first_sleeps && !weft__ctx_err(limiter->first_ctx))
            weft__fatal("a limiter was freed while a call was waiting on it");
        weft__unlock_and_leave(&limiter->lock);
        weft_sleep(NULL, 50 * WEFT_US);
        weft__enter_and_lock(&limiter->lock);
    }
    weft__unlock_and_leave(&limiter->lock);
    free(limiter);
}
