/* The result of one task of a pool. */
#ifndef WEFT_FUTURE_H
#define WEFT_FUTURE_H

#include <weft/pool.h>

typedef struct weft_future weft_future;

/** Like weft_pool_submit(), and stores in `*future` a future that the caller owns, or NULL on a refusal. */
WEFT_API int weft_pool_submit_future(weft_ctx *ctx, weft_pool *pool, weft_task *task, void *arg, weft_future **future);

/** Waits until the task has ended. If it has not started and the caller is a task of the same pool, it runs inline,
 *  on the caller's worker. Any number of callers may wait, also after the pool is freed.
 *  Returns the task's result, WEFT_EPANIC, the context's error, or WEFT_EDEADLOCK to the task itself. */
WEFT_API int weft_future_wait(weft_ctx *ctx, weft_future *future);

/** Whether the task has ended. Never waits. */
WEFT_API bool weft_future_done(const weft_future *future);

/** Gives up the future without waiting for the task, which still runs. Aborts if a call is still waiting on it. */
WEFT_API void weft_future_free(weft_future *future);

#endif
