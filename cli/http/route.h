/* Where a host's connections go: to a given address, to a proxy, or to what the DNS says. */
#ifndef WEFT_CLI_HTTP_ROUTE_H
#define WEFT_CLI_HTTP_ROUTE_H

#include "http/dns.h"
#include "options/settings.h"

#include <weft/lock.h>

/** What is known of one host, shared by its requests. Zeroed is ready. */
typedef struct {
    weft_mutex lock; /**< Held during a look-up, so that the host's other requests wait for its answer. */
    char *addresses;
    int error;
    weft_time answered;
} route;

void route_clear(route *way);

/** Waits for the entry of CURLOPT_RESOLVE that `url` needs, which the caller frees; NULL if it needs none.
 *  Returns as resolver_look_up() does. */
int route_find(weft_ctx *ctx, route *way, resolver *dns, const settings *chosen, const char *url, const char *host,
               char **entry);

/** Whether `url` may go through a proxy, by the settings or the environment. */
bool may_use_proxy(const settings *chosen, const char *url);

#endif
