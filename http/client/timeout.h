/* The client's own time-outs, each around one wait. */
#ifndef WEFT_HTTP_CLIENT_TIMEOUT_H
#define WEFT_HTTP_CLIENT_TIMEOUT_H

#include "deadline.h"

#include <weft/context.h>

/* The context to wait with. That is `ctx` itself, at no cost, if it ends soon enough anyway. */
static inline weft_ctx *weft__timeout_begin(weft_ctx *ctx, weft_duration timeout)
{
    if (timeout == WEFT_FOREVER)
        return ctx;
    weft_time deadline = weft__time_after(weft_now(), timeout);
    return weft_ctx_deadline(ctx) <= deadline ? ctx : weft_ctx_with_deadline(ctx, deadline);
}

/* Frees `limited`. Returns `err`, the result of the wait, or -ETIMEDOUT if the time-out and not `ctx` ended the
 * wait. */
static inline int weft__timeout_end(weft_ctx *ctx, weft_ctx *limited, int err)
{
    if (limited == ctx)
        return err;
    if (err && err == weft_ctx_err(limited)) {
        int callers = weft_ctx_err(ctx);
        err = callers ? callers : weft_ctx_cause(limited) == -ENOMEM ? -ENOMEM : -ETIMEDOUT;
    }
    weft_ctx_free(limited);
    return err;
}

#endif
