/* A rate limiter: a bucket of tokens that refills at a steady rate. */
#ifndef WEFT_LIMITER_H
#define WEFT_LIMITER_H

#include <weft/error.h>

typedef struct weft_limiter weft_limiter;

/** A full bucket of `burst` tokens (0 stands for 1) that gains `rate` tokens a second.
 *  Returns NULL without memory, or unless `rate` is positive. */
WEFT_API weft_limiter *weft_limiter_new(double rate, size_t burst);

/** Takes `n` tokens, waiting for them. Small requests cannot starve a large one.
 *  Returns 0, the context's error (nothing was taken), or -EINVAL if `n` exceeds the burst. */
WEFT_API int weft_limiter_acquire(weft_ctx *ctx, weft_limiter *limiter, size_t n);

/** The same without waiting; it gets nothing while another call waits. Returns 0, WEFT_EAGAIN or -EINVAL. */
WEFT_API int weft_limiter_try_acquire(weft_limiter *limiter, size_t n);

/** Frees the limiter. Waits only for calls that are already returning; aborts if a call is still waiting. */
WEFT_API void weft_limiter_free(weft_limiter *limiter);

#endif
