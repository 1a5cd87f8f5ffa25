/* One function over many values, in parallel. The first error cancels the context that the other calls got, no more
 * calls start, and it is the result (WEFT_EPANIC for a panic). Both functions return only after every call has. */
#ifndef WEFT_PARALLEL_H
#define WEFT_PARALLEL_H

#include <weft/chan.h>

/** Calls `body` for each index below `count`, at most `limit` at once; 0 stands for weft_procs(). Waits for them.
 *  Returns 0 if all ran and returned 0, else the first error, the context's error or -ENOMEM. */
WEFT_API int weft_parallel_for(weft_ctx *ctx, size_t count, size_t limit,
                               int (*body)(weft_ctx *ctx, size_t index, void *arg), void *arg);

/** Zero means the default. */
typedef struct weft_map_options {
    size_t limit;  /**< Calls that run at once. Default: weft_procs(). */
    size_t window; /**< Items received and not yet sent, which bounds memory. At least `limit`; default 4 times it. */
    /** Gets each result that was made but cannot be sent, after an error, so that it can free what that owns. */
    void (*discard)(void *result, void *arg);
    uint64_t reserved[6];
} weft_map_options;

/** Receives from `in` until it is closed, has `map` turn each item into a result, and sends the results to `out` in
 *  the order of their items. Every item received is passed to `map`, if need be with a cancelled context; a call that
 *  fails makes no result. Waits for all that, and closes neither channel.
 *  Returns 0, the first error, the context's error, WEFT_ECLOSED if `out` was closed, or -ENOMEM. */
WEFT_API int weft_parallel_map(weft_ctx *ctx, weft_chan *in, weft_chan *out,
                               int (*map)(weft_ctx *ctx, void *item, void *result, void *arg), void *arg,
                               const weft_map_options *options);

#endif
