/* The inside of the diagnostics handler: handler.c finds the route, access.c says who may ask, and capture.c gets what
 * the core writes. */
#ifndef WEFT_DEBUG_DEBUG_H
#define WEFT_DEBUG_DEBUG_H

#include <weft/http_debug.h>

/* access.c */

typedef struct weft__debug_client {
    const char *address;
    const char *host, *fetch_site; /* the headers Host and Sec-Fetch-Site, or NULL */
    bool is_forwarded;
    bool wants_page;
} weft__debug_client;

/* Why the client is refused, or NULL. */
const char *weft__debug_refusal(const weft_http_debug_options *options, const weft__debug_client *client);

/* capture.c */

/* Without `start` it is a snapshot, which `write` takes. Otherwise it is a recording, which `write` stops. */
typedef struct weft__debug_source {
    int (*start)(void);
    int (*write)(int fd);
} weft__debug_source;

/* Waits for its turn, and for `duration` of a recording. Returns 0 with the output in the file `fd`, -EBUSY if another
 * recording from that source goes on, or another error. */
int weft__debug_capture(weft_http_exchange *exchange, weft__debug_source source, weft_duration duration, int fd);

/* page.html */
extern const char weft__debug_page[];

#endif
