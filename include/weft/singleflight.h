/* Single flight: callers that want the same thing at the same time share one call. Nothing is cached. */
#ifndef WEFT_SINGLEFLIGHT_H
#define WEFT_SINGLEFLIGHT_H

#include <weft/error.h>

typedef struct weft_singleflight weft_singleflight;

/** One call of `load`, and then its value, which all who asked for it share. */
typedef struct weft_flight weft_flight;

/** Only `load` is required. */
typedef struct weft_singleflight_options {
    /** Runs on a fiber of its own. Returns 0 with `*value` set, or an error. `ctx` belongs to no caller: it is
     *  cancelled when the last of them has given up. */
    int (*load)(weft_ctx *ctx, const char *key, void **value, void *user);
    /** Gets each value that was loaded, once nobody holds it. */
    void (*destroy)(void *value, void *user);
    void *user;
    uint64_t reserved[5];
} weft_singleflight_options;

/** `ctx` is the parent of every call's context. Returns NULL without memory; aborts without `load`. */
WEFT_API weft_singleflight *weft_singleflight_new(weft_ctx *ctx, const weft_singleflight_options *options);

/** Joins the call that is in progress for `key`, or starts one, and waits for it. A cancellation ends only this
 *  caller's wait. Returns 0 with a flight for weft_flight_free(); or, with NULL, the error of `load`, WEFT_EPANIC,
 *  the context's error, -ENOMEM, or WEFT_EDEADLOCK to a `load` that asks for its own key. */
WEFT_API int weft_singleflight_do(weft_ctx *ctx, weft_singleflight *group, const char *key, weft_flight **flight);

/** Makes later callers start a new call for `key`, as is right after its data has changed. Those who already wait
 *  still get the old call's result. Waits only for a lock. */
WEFT_API void weft_singleflight_forget(weft_singleflight *group, const char *key);

/** Cancels the calls in progress, waits for them and their callers, and frees the group. Flights stay valid. */
WEFT_API void weft_singleflight_free(weft_singleflight *group);

/** The value, until weft_flight_free(). Others may be reading it too. */
WEFT_API void *weft_flight_value(const weft_flight *flight);

/** Gives up the caller's share. The last to do so runs `destroy`. */
WEFT_API void weft_flight_free(weft_flight *flight);

#endif
