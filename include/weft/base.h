/* The version, and the two types that every other header uses. */
#ifndef WEFT_BASE_H
#define WEFT_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define WEFT_VERSION_MAJOR 1
#define WEFT_VERSION_MINOR 0
#define WEFT_VERSION_PATCH 0

#ifdef __cplusplus
#define WEFT_API extern "C" __attribute__((__visibility__("default")))
#else
#define WEFT_API extern __attribute__((__visibility__("default")))
#endif

/** Carries a cancellation, a deadline and values to everything that works for one request. See context.h. */
typedef struct weft_ctx weft_ctx;

/** The one shape of work. Return 0, a positive code of your own, or an error that a call gave you. */
typedef int weft_task(weft_ctx *ctx, void *arg);

#endif
