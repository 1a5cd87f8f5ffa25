/* One cookie, and the rules of RFC 6265bis that say where it goes. */
#ifndef WEFT_HTTP_COOKIES_COOKIE_H
#define WEFT_HTTP_COOKIES_COOKIE_H

#include <weft/url.h>

/** The expiry of a cookie that lasts as long as its jar. */
#define SESSION INT64_MAX

typedef weft_url_part span;

typedef struct cookie {
    span name, value, domain, path;
    int64_t expiry; /* a Unix time */
    bool host_only, secure;
    /* For the jar: */
    struct cookie *next;
    uint64_t last_use;
} cookie;

/** Reads a Set-Cookie header from `url`. The spans of `*result` point into the two. False if it is to be ignored. */
bool weft__cookie_parse(const char *header, const weft_url *url, int64_t now, cookie *result);

/** The end of `host` that is its registered domain; or all of it, if it is an address or a public suffix. No cookie
 *  passes from one site to another. */
span weft__cookie_site(span host);

/** Whether `host` is `domain` or lies below it. */
bool weft__cookie_domain_matches(span host, span domain);

/** Whether `path` is `folder` or lies below it. */
bool weft__cookie_path_matches(span path, span folder);

bool weft__span_equals(span a, span b);

/** Without spaces and tabs at either end. */
span weft__span_trim(span text);

/** Whether it has a control character other than a tab. */
bool weft__span_has_control(span text);

/** Splits `*rest` at the first `separator`, or at its end, and returns what came before. */
span weft__span_take(span *rest, char separator);

#endif
