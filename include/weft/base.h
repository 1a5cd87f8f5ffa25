/* The version, the two types that every other header uses, and the link to the C++ runtime. */
#ifndef WEFT_BASE_H
#define WEFT_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define WEFT_VERSION_MAJOR 1
#define WEFT_VERSION_MINOR 1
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

/** Tells weft of a C++ runtime by its `__cxa_get_globals`, so that exceptions in flight move with their fibers even if
 *  dlopen() brought it in. Each C++ file that includes a weft header calls this by itself, when it is loaded. */
WEFT_API void weft_use_cxx_runtime(void *(*get_globals)(void));

/* Not for direct use. The references are weak, so including a header does not oblige a file to link to anything. */
#if defined(__cplusplus) && defined(__cpp_exceptions)
/* NOLINTBEGIN(bugprone-reserved-identifier) */
static void *weft__cxa_get_globals() __attribute__((__weakref__("__cxa_get_globals")));
static void weft__use_cxx_runtime(void *(*)()) __attribute__((__weakref__("weft_use_cxx_runtime")));

__attribute__((__constructor__(101))) static void weft__announce_cxx_runtime()
{
    if (weft__use_cxx_runtime)
        weft__use_cxx_runtime(weft__cxa_get_globals);
}
/* NOLINTEND(bugprone-reserved-identifier) */
#endif

#endif
