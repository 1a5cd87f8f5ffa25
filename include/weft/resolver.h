/* Looking up names through c-ares, without a thread for each. Part of weft-http.
 *
 * A resolver serves any number of fibers and threads at once. It follows /etc/hosts and /etc/resolv.conf, and notices
 * within a second that one has changed. Answers are kept for their TTL, and callers who want the same name share one
 * look-up. In a simulation it knows the simulated hosts instead. */
#ifndef WEFT_RESOLVER_H
#define WEFT_RESOLVER_H

#include <weft/ip.h>

typedef struct weft_resolver weft_resolver;

/** The most addresses that a name gives: half of them for each family. */
#define WEFT_RESOLVER_MAX_ADDRESSES 32

/** What a look-up found. */
typedef struct weft_resolved {
    weft_ip addresses[WEFT_RESOLVER_MAX_ADDRESSES]; /**< IPv4 first. */
    size_t count;
    weft_time expires; /**< When to ask again. */
    bool is_partial;   /**< The query for one family failed. Such an answer is never kept. */
    uint64_t reserved[4];
} weft_resolved;

/** Zero means the default. No text is used after weft_resolver_new() has returned. */
typedef struct weft_resolver_options {
    /** Such as "192.0.2.53,[2001:db8::53]:5353", in place of the system's servers and search domains. */
    const char *servers;
    const char *hosts_file;  /**< Default /etc/hosts. */
    const char *resolv_conf; /**< Default /etc/resolv.conf, or none with `servers`. */
    weft_duration timeout;   /**< For one name, from its first query. Default 30 s. */
    weft_duration max_ttl;   /**< The longest that an answer is kept. Default 1 hour. */
    int cache_size;          /**< How many names are kept. Default 4096. If negative, none. */
    /** Is called just before a look-up goes to the servers, and may wait, so as to keep to their rate. */
    void (*pace)(weft_ctx *ctx, void *user);
    void *user;
    uint64_t reserved[8];
} weft_resolver_options;

/** Waits only to check `servers`. Returns 0 with a `*resolver` that the caller owns. Otherwise `*resolver` is NULL, and
 *  the result is -EINVAL for a bad option, or -ENOMEM. */
WEFT_API int weft_resolver_new(const weft_resolver_options *options, weft_resolver **resolver);

/** Frees it, once every look-up has returned. Waits for its own tasks to end. */
WEFT_API void weft_resolver_free(weft_resolver *resolver);

/** Waits for the addresses of `name`, which is in ASCII. An address stands for itself, and "localhost" and the names
 *  below it for loopback. Returns 0 with at least one address; WEFT_ENOHOST if the name has none; WEFT_EDNS if the
 *  servers failed or refused, and -ETIMEDOUT if they were silent, neither of which says anything about the name;
 *  -EMFILE, -ENOMEM, or the context's error. No error is cached. */
WEFT_API int weft_resolver_look_up(weft_ctx *ctx, weft_resolver *resolver, const char *name, weft_resolved *found);

/** The same, but it asks the servers at once, whatever is cached or waiting, and without `pace`: to see whether they
 *  work, or after the known addresses have failed. Their answer replaces the cached one. */
WEFT_API int weft_resolver_refresh(weft_ctx *ctx, weft_resolver *resolver, const char *name, weft_resolved *found);

#endif
