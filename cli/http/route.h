/* Where a host's connections go: to given addresses, to what the DNS says, or to a proxy. A host is "name:port", and
 * addresses are "192.0.2.1,[2001:db8::1]". Nothing here waits. */
#ifndef WEFT_CLI_HTTP_ROUTE_H
#define WEFT_CLI_HTTP_ROUTE_H

#include "options/settings.h"

enum { MAX_ADDRESSES = 32 }; /**< Of one host. Arrays of this size are on the stack. */

/** Whether `url`, which is on `host`, goes through a proxy. */
bool route_is_proxied(const settings *settings, const char *url, const char *host);

/** Whether --resolve has addresses for `host`. */
bool route_is_given(const settings *settings, const char *host);

/** Returns how many it wrote. These two accept NULL, which holds none. */
size_t route_parse(const char *addresses, weft_ip parsed[MAX_ADDRESSES]);

/** Whether there are some, and all are internal. */
bool route_is_internal(const char *addresses);

/* The caller frees what these return. */

/** The addresses that `host` has without a look-up, or NULL. */
char *route_fixed_addresses(const settings *settings, const char *host);

/** The name to look up. It keeps a dot that ends it in `url`, which `host` lacks. */
char *route_name(const char *url, const char *host);

/** The first of `addresses`, with the port of `host`. */
char *route_endpoint(const char *addresses, const char *host);

/** The same addresses, beginning with `first` if that is among them. */
char *route_prefer(const char *addresses, const weft_ip *first);

#endif
