/* One look-up in the DNS: the name by itself and under each search domain, until one has addresses. */
#ifndef WEFT_HTTP_DIAL_SEARCH_H
#define WEFT_HTTP_DIAL_SEARCH_H

#include "dial/channel.h"
#include "dial/resolv_conf.h"
#include "dial/window.h"

typedef struct weft__search {
    weft__channel *channel;
    weft__resolv_conf conf;
    weft_time began, deadline;
    weft__window *window;
    uint64_t number; /**< Its sequence number in the window, or 0. A slow search frees its slot early. */
} weft__search;

/** Waits for the answers. Results as for weft_resolver_look_up(). */
int weft__search_run(weft_ctx *ctx, weft__search *search, const char *name, weft_resolved *found);

#endif
