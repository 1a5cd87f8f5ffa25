/* Live diagnostics over HTTP: metrics, dumps, profiles, traces and a page. Part of weft-http; docs/debugging.md is the
 * guide. */
#ifndef WEFT_HTTP_DEBUG_H
#define WEFT_HTTP_DEBUG_H

#include <weft/http_server.h>

/** Zero means the default. */
typedef struct weft_http_debug_options {
    const char *prefix; /**< The path that it is mounted under, such as "/debug". Default: the root. */
    /** A request's Host must be an IP address, "localhost", or one of these names, which have no port and end with
     *  NULL. That keeps out a web page whose own name has been made to point here. */
    const char *const *hosts;
    /** Also serves clients that are not on loopback or a Unix socket, and those that a proxy says it has forwarded.
     *  Checking who they are is then up to you. */
    bool allow_remote;
    uint64_t reserved[8];
} weft_http_debug_options;

/** Replies to one request. Make it a server's `handle`, or call it from yours. `options` points to a
 *  weft_http_debug_options, or is NULL. A recording waits for as long as the client has asked, whatever the server's
 *  `request_timeout`; it ends early when the client goes or the shutdown begins.
 *  Returns 0 once it has replied, with an error status or not; otherwise an error for the handler to return. */
WEFT_API int weft_http_debug(weft_ctx *ctx, weft_http_exchange *exchange, void *options);

#endif
