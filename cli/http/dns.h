/* Name look-ups through c-ares, which need no thread and can be cancelled. */
#ifndef WEFT_CLI_HTTP_DNS_H
#define WEFT_CLI_HTTP_DNS_H

#include <weft/base.h>

typedef struct resolver resolver;

/** Asks `servers`, or with NULL the system's. Returns NULL if `servers` is not a list of addresses. */
resolver *resolver_new(const char *servers);
void resolver_free(resolver *dns);

/** Waits for the addresses of `name`, which the caller frees: "192.0.2.1,[2001:db8::1]". Returns 0, WEFT_ENOHOST,
 *  -EAGAIN if there was no definite answer, -EMFILE, or the context's error. */
int resolver_look_up(weft_ctx *ctx, resolver *dns, const char *name, char **addresses);

#endif
