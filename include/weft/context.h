/* Contexts form a tree: cancelling one cancels everything below it, and ends every wait that was given one of them.
 *
 * NULL is the context that is never cancelled, and every call accepts it. A constructor never waits and never returns
 * NULL: without memory its result is already cancelled, with cause -ENOMEM. The caller owns the result, and passes it
 * to weft_ctx_free() once. */
#ifndef WEFT_CONTEXT_H
#define WEFT_CONTEXT_H

#include <weft/time.h>

/** A context that is cancelled with `parent`, or by hand. */
WEFT_API weft_ctx *weft_ctx_new(weft_ctx *parent);

/** Like weft_ctx_new(), and also cancelled once `timeout` has passed: at once if that is zero or less. */
WEFT_API weft_ctx *weft_ctx_with_timeout(weft_ctx *parent, weft_duration timeout);

/** Like weft_ctx_new(), and also cancelled at `deadline`: at once if that has passed. */
WEFT_API weft_ctx *weft_ctx_with_deadline(weft_ctx *parent, weft_time deadline);

/** Has the values of `parent`, but neither its cancellation nor its deadline: for work that outlives its request. */
WEFT_API weft_ctx *weft_ctx_without_cancel(weft_ctx *parent);

/** Like weft_ctx_new(), and carries `value` under `key`. Keys are compared by address; both are borrowed. */
WEFT_API weft_ctx *weft_ctx_with_value(weft_ctx *parent, const void *key, void *value);

/** Like weft_ctx_new(), and also cancelled by SIGINT or SIGTERM, with the signal's number as the cause.
 *  The earlier handlers return with the first signal, so a second Ctrl-C ends the process, or when the last such
 *  context is freed. Signals that the process group's leader sends within 25 ms count as one, since `timeout` sends
 *  each twice. */
WEFT_API weft_ctx *weft_ctx_with_signals(weft_ctx *parent);

/** Cancels `ctx` and all below it before it returns, unless it is cancelled already. Never waits.
 *  A `cause` of 0 stands for WEFT_ECANCELED. It does nothing to NULL. */
WEFT_API void weft_ctx_cancel(weft_ctx *ctx, int cause);

/** 0 while the context is live, then WEFT_ECANCELED or WEFT_EDEADLINE. This is "the context's error" that a
 *  cancelled call returns. */
WEFT_API int weft_ctx_err(const weft_ctx *ctx);

/** 0 while the context is live, then the first cause given: WEFT_EDEADLINE if the deadline came first. */
WEFT_API int weft_ctx_cause(const weft_ctx *ctx);

/** The earliest deadline that applies to `ctx`, or WEFT_FOREVER. */
WEFT_API weft_time weft_ctx_deadline(const weft_ctx *ctx);

/** The value under `key` in `ctx` or its nearest ancestor that has one, or NULL. */
WEFT_API void *weft_ctx_value(const weft_ctx *ctx, const void *key);

/** Waits until `ctx` is cancelled, and returns its error. Given NULL, it waits for ever. */
WEFT_API int weft_ctx_wait(weft_ctx *ctx);

/** Cancels `ctx` and gives it up. Never waits. Tasks that were given it, and its children, may go on using it. */
WEFT_API void weft_ctx_free(weft_ctx *ctx);

/** A callback that waits for a cancellation. */
typedef struct weft_hook weft_hook;

/** Arranges for `callback(arg)` to run once, on a fiber of its own, when `ctx` is cancelled (it may be already).
 *  Never waits. Returns a hook for weft_hook_free(), or NULL without memory. */
WEFT_API weft_hook *weft_ctx_on_cancel(weft_ctx *ctx, void (*callback)(void *arg), void *arg);

/** Frees a hook. Returns true if that kept the callback from running. Otherwise it first waits for the callback to
 *  end, unless the callback itself is the caller. */
WEFT_API bool weft_hook_free(weft_hook *hook);

#endif
