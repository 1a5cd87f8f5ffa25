/* Which proxy serves a URL, by curl's rules. Part of weft-http. Nothing here waits. */
#ifndef WEFT_PROXY_H
#define WEFT_PROXY_H

#include <weft/error.h>

typedef enum weft_proxy_kind {
    WEFT_PROXY_HTTP,
    WEFT_PROXY_HTTPS, /**< HTTP, within TLS to the proxy. */
    WEFT_PROXY_SOCKS4,
    WEFT_PROXY_SOCKS4A,
    WEFT_PROXY_SOCKS5,
    WEFT_PROXY_SOCKS5H
} weft_proxy_kind;

/** It belongs to its weft_proxies. */
typedef struct weft_proxy {
    weft_proxy_kind kind;
    const char *host; /**< As in a weft_url. */
    uint16_t port;
    bool resolves_names;         /**< All do but socks4 and socks5, which must be given an address. */
    const char *user, *password; /**< Decoded. Both are NULL, or neither. */
    const char *authorization;   /**< For an http or https proxy with a user, the value of Proxy-Authorization. */
    uint64_t reserved[4];
} weft_proxy;

/** The proxies for http and https URLs, and the hosts that go without. It never changes, so anyone may share it. */
typedef struct weft_proxies weft_proxies;

/** Room for the text of any error. */
#define WEFT_PROXY_ERROR_SIZE 128

/** `proxy` is "[scheme://][user:password@]host[:port]", or "" for none. The scheme is http by default, and the port
 *  1080, or 443 for https. NULL takes http_proxy, https_proxy and all_proxy from the environment; all but the first
 *  may be in upper case.
 *
 *  `no_proxy` is "*", or a list of domains, addresses and CIDR ranges between commas or spaces. A domain includes the
 *  names below it, and a range matches only hosts that are written as addresses. NULL takes no_proxy or NO_PROXY.
 *
 *  Returns 0 with a `*proxies` that the caller owns. Otherwise that is NULL, and the result is -ENOMEM, or -EINVAL with
 *  the reason in `error`, unless that is NULL. The reason never holds a password. */
WEFT_API int weft_proxies_new(const char *proxy, const char *no_proxy, char error[WEFT_PROXY_ERROR_SIZE],
                              weft_proxies **proxies);
WEFT_API void weft_proxies_free(weft_proxies *proxies);

/** The proxy for an http or https URL on `host`, which has no port; or NULL to connect directly. */
WEFT_API const weft_proxy *weft_proxies_choose(const weft_proxies *proxies, bool https, const char *host);

#endif
