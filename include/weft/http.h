/* HTTP on fibers: URLs, a client and a server. This is a library of its own: link `pkg-config weft-http` or
 * `weft::http`. This header includes all of its parts. */
#ifndef WEFT_HTTP_H
#define WEFT_HTTP_H

#include <weft/base.h>
#include <weft/cookies.h>
#include <weft/http_client.h>
#include <weft/http_debug.h>
#include <weft/http_server.h>
#include <weft/ip.h>
#include <weft/proxy.h>
#include <weft/resolver.h>
#include <weft/url.h>

/** The usual phrase for `status`, such as "Not Found", or "". The text is static. */
WEFT_API const char *weft_http_reason(int status);

/** Reads a date in any of HTTP's forms, as leniently as browsers read a cookie's, and sets `*seconds` to its Unix time.
 *  It is in GMT unless an offset such as +0100 follows. Returns 0, or -EINVAL and leaves `*seconds` alone. */
WEFT_API int weft_http_parse_date(const char *text, int64_t *seconds);

#endif
