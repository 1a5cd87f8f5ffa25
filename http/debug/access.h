/* Which clients may see diagnostics. */
#ifndef WEFT_HTTP_DEBUG_ACCESS_H
#define WEFT_HTTP_DEBUG_ACCESS_H

#include <weft/http_debug.h>

typedef struct weft__debug_client {
    const char *address;
    const char *host, *fetch_site; /* the headers Host and Sec-Fetch-Site, or NULL */
    bool is_forwarded;
    bool wants_page;
} weft__debug_client;

/* Why the client is refused, or NULL. */
const char *weft__debug_refusal(const weft_http_debug_options *options, const weft__debug_client *client);

#endif
