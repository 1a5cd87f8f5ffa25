/* Name look-ups through c-ares, which need no thread and can be cancelled. They slow down to the resolver's pace. */
#ifndef WEFT_CLI_HTTP_DNS_H
#define WEFT_CLI_HTTP_DNS_H

#include <stdbool.h>
#include <weft/time.h>

typedef struct resolver resolver;

/** Asks `servers`, or with NULL the system's, and waits for each name for at most `limit`.
 *  Returns NULL if `servers` is not a list of addresses. */
resolver *resolver_new(const char *servers, weft_duration limit);
void resolver_free(resolver *dns);

/** Waits for its turn, unless it is `urgent`, and then for the addresses of `name`, which the caller frees:
 *  "192.0.2.1,[2001:db8::1]". Returns 0, WEFT_ENOHOST, -ETIMEDOUT without an answer, -EAGAIN for an indefinite one,
 *  -EBUSY for either if other names fail too, -EMFILE, or the context's error. */
int resolver_look_up(weft_ctx *ctx, resolver *dns, const char *name, bool urgent, char **addresses);

/** Returns to full pace. */
void resolver_reset_pace(resolver *dns);

#endif
