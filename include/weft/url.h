/* http and https URLs, read as browsers do: by the WHATWG URL Standard. Part of weft-http. No call here waits. */
#ifndef WEFT_URL_H
#define WEFT_URL_H

#include <weft/error.h>

/** The longest URL in bytes, both as written and once it is percent-encoded. */
#define WEFT_URL_MAX_LENGTH 65536

/** A piece of a URL's `text`, so still percent-encoded, and with no NUL of its own. `data` is never NULL. */
typedef struct weft_url_part {
    const char *data;
    size_t size;
} weft_url_part;

/** A URL in its normal spelling, which is printable ASCII without spaces. Only the library makes one. It never changes,
 *  so any number of fibers may read it. The examples are for https://ann:pw@example.com:8443/a/b?q=1#top. */
typedef struct weft_url {
    const char *text;        /**< All of it, with the password and the fragment. */
    size_t size;             /**< The length of `text`. */
    const char *host;        /**< "example.com": a name in lower-case ASCII, or an address, IPv6 without brackets. */
    uint16_t port;           /**< 8443. If none is written, 80 or 443. */
    bool secure;             /**< The scheme is https. */
    bool host_is_address;    /**< `host` is an IPv4 or IPv6 address. */
    weft_url_part username;  /**< "ann" */
    weft_url_part password;  /**< "pw" */
    weft_url_part authority; /**< "example.com:8443", as in a Host header: with brackets, and no default port. */
    weft_url_part target;    /**< "/a/b?q=1", as in a request line. */
    weft_url_part path;      /**< "/a/b". It always begins with a slash. */
    weft_url_part query;     /**< "?q=1", or empty. */
    weft_url_part fragment;  /**< "#top", or empty. */
} weft_url;

/** A flag: drop tabs and line breaks, as the standard does for a link in a page. Without it, they are refused. */
#define WEFT_URL_DROP_LINE_BREAKS 1u

/** Parses `text`, which is UTF-8, and may be relative if `base` is not NULL. Returns 0 with a `*url` that the caller
 *  owns. Otherwise `*url` is NULL, and the result is -EPROTONOSUPPORT for another scheme, -ENAMETOOLONG, -EINVAL or
 *  -ENOMEM; then `*problem`, unless `problem` is NULL, is a static text such as "the host name is not valid". */
WEFT_API int weft_url_parse(const char *text, const weft_url *base, unsigned flags, weft_url **url,
                            const char **problem);

/** A copy that the caller owns, or NULL without memory. */
WEFT_API weft_url *weft_url_copy(const weft_url *url);

/** Frees the URL, and with it the text of its parts. */
WEFT_API void weft_url_free(weft_url *url);

/** Whether scheme, host and port are the same. */
WEFT_API bool weft_url_same_origin(const weft_url *a, const weft_url *b);

/** Writes `part` with each %XX as its byte, and a NUL, to `out`, which has room for `part.size + 1` bytes. Returns the
 *  length. The bytes may be any, NUL and line breaks included. */
WEFT_API size_t weft_url_decode(weft_url_part part, char *out);

#endif
