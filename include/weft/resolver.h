/* Looking up names through c-ares, without a thread for each. Part of weft-http.
 *
 * A resolver serves any number of fibers and threads at once. It follows /etc/hosts and /etc/resolv.conf, and notices
 * within a second that one has changed. Answers are kept for their TTL, and callers who want the same name share one
 * look-up. A resolver that was made in a simulation knows the simulated hosts. */
#ifndef WEFT_RESOLVER_H
#define WEFT_RESOLVER_H

#include <weft/ip.h>

typedef struct weft_resolver weft_resolver;

/** The most addresses that a name gives: half of them for each family. */
#define WEFT_RESOLVER_MAX_ADDRESSES 32

/** Zero means the default. No text is used after weft_resolver_new() has returned. */
typedef struct weft_resolver_options {
    /** Such as "192.0.2.53,[2001:db8::53]:5353", in place of the system's servers and search domains. */
    const char *servers;
    weft_duration timeout; /**< For one name, from its first query. Default 30 s. */
    weft_duration max_ttl; /**< The longest that an answer is kept. Default 1 hour. */
    int cache_size;        /**< How many names are kept. Default 4096. If negative, none. */
    uint64_t reserved[8];
} weft_resolver_options;

/** Waits only to read the system's settings. Returns 0 with a `*resolver` that the caller owns. Otherwise `*resolver`
 *  is NULL, and the result is -EINVAL for a bad option, or -ENOMEM. */
WEFT_API int weft_resolver_new(const weft_resolver_options *options, weft_resolver **resolver);

/** Frees it, once every look-up has returned. Waits for its own task to end. */
WEFT_API void weft_resolver_free(weft_resolver *resolver);

/** Waits for the addresses of `name`, which is in ASCII, and writes up to `capacity`, IPv4 first. An address stands for
 *  itself, and "localhost" and the names below it for loopback. Returns how many it wrote, which is never 0, or:
 *  WEFT_ENOHOST if the name has no address; WEFT_EDNS if the servers failed or refused, and -ETIMEDOUT if they were
 *  silent, neither of which says anything about the name; -EMFILE, -ENOMEM, -EINVAL, or the context's error. */
WEFT_API int weft_resolver_look_up(weft_ctx *ctx, weft_resolver *resolver, const char *name, weft_ip found[],
                                   size_t capacity);

/** The same, but it starts a look-up of its own at once, whatever is cached or waiting: to see whether the servers
 *  work, or after the known addresses have failed. */
WEFT_API int weft_resolver_refresh(weft_ctx *ctx, weft_resolver *resolver, const char *name, weft_ip found[],
                                   size_t capacity);

#endif
