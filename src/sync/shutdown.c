/* weft_shutdown(). It is here and not in sched/, because it waits with a context. */
#include "sched/runtime.h"
#include "sync/context.h"
#include <weft/task.h>

/* A pending timer keeps the runtime from stopping. That must not apply to the timer of the shutdown's own context. */
static int try_stop_despite_deadline(weft_ctx *ctx)
{
    int result = weft__try_stop();
    if (result != -EBUSY || !ctx)
        return result;
    weft__enter();
    bool was_pending = weft__timer_stop(&ctx->timer);
    weft__leave();
    if (!was_pending)
        return weft__ctx_err(ctx) ? weft__ctx_err(ctx) : result;

    result = weft__try_stop();
    if (!result) {
        weft_ctx_cancel(ctx, 0); /* nothing is left to fire its timer */
        return 0;
    }
    /* The lock keeps out a cancellation, which stops the timer. */
    weft__enter_and_lock(&ctx->first.lock);
    if (!weft__ctx_err(ctx))
        weft__timer_start(&ctx->timer, ctx->deadline);
    weft__unlock_and_leave(&ctx->first.lock);
    return result;
}

int weft_shutdown(weft_ctx *ctx)
{
    if (weft__self())
        return WEFT_EDEADLOCK;
    int result = weft__ctx_err(ctx);
    /* Polling keeps a count of all tasks off the fast paths. */
    while (!result && (result = try_stop_despite_deadline(ctx)) == WEFT_EAGAIN)
        result = weft_sleep(ctx, 200 * WEFT_US);
    return result;
}
