/* The monotonic clock, and sleeping. */
#ifndef WEFT_TIME_H
#define WEFT_TIME_H

#include <weft/error.h>

typedef int64_t weft_duration; /**< Nanoseconds. */
typedef int64_t weft_time;     /**< Nanoseconds on the monotonic clock. */

#define WEFT_US INT64_C(1000)
#define WEFT_MS INT64_C(1000000)
#define WEFT_SECOND INT64_C(1000000000)
/** As a duration or a time: never. The library's sums saturate here. */
#define WEFT_FOREVER INT64_MAX

/** The time now. Never waits. */
WEFT_API weft_time weft_now(void);

/** Waits for at least `duration`; zero or less returns at once. Returns 0 or the context's error. */
WEFT_API int weft_sleep(weft_ctx *ctx, weft_duration duration);

#endif
