/* Where a host's connections go: to given addresses, to what the DNS says, or to a proxy. A host is "name:port", and
 * addresses are "192.0.2.1,[2001:db8::1]". Nothing here waits. */
#ifndef WEFT_CLI_HTTP_ROUTE_H
#define WEFT_CLI_HTTP_ROUTE_H

#include "options/settings.h"

/** Whether `url` may go through a proxy, by the settings or the environment. */
bool may_use_proxy(const settings *chosen, const char *url);

/* The caller frees what these return. */

/** The addresses that `host` has without a look-up, or NULL. */
char *route_fixed_addresses(const settings *chosen, const char *host);

/** The name to look up. It keeps a dot that ends it in `url`, which `host` lacks. */
char *route_name(const char *url, const char *host);

/** The first of `addresses`, with the port of `host`. */
char *route_endpoint(const char *addresses, const char *host);

/** The entry of CURLOPT_RESOLVE that sends `url` to `addresses`; NULL if it needs none. */
char *route_entry(const char *url, const char *host, const char *addresses);

#endif
