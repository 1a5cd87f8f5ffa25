/* Name look-ups that slow down to the pace of the servers. */
#ifndef WEFT_CLI_HTTP_DNS_H
#define WEFT_CLI_HTTP_DNS_H

#include <weft/resolver.h>

typedef struct resolver resolver;

/** Asks `servers`, or with NULL the system's, and waits for each name for at most `limit`.
 *  Returns NULL if `servers` is not a list of addresses. */
resolver *resolver_new(const char *servers, weft_duration limit);
void resolver_free(resolver *dns);

/** Waits for the pace, unless it is `urgent`, and then for the addresses of `name`, which the caller frees:
 *  "192.0.2.1,[2001:db8::1]". Returns 0, WEFT_ENOHOST, -ETIMEDOUT without an answer, -EAGAIN for an indefinite one,
 *  -EBUSY for either if other names fail too, -EMFILE, or the context's error. */
int resolver_look_up(weft_ctx *ctx, resolver *dns, const char *name, bool urgent, char **addresses);

/** For the names that the HTTP client looks up by itself, such as a proxy's. It has a cache, and keeps the pace. */
weft_resolver *resolver_shared(resolver *dns);

/** Returns to full pace. */
void resolver_reset_pace(resolver *dns);

#endif
