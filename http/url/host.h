/* The host of a URL: a name, an IPv4 address in any of its forms, or an IPv6 address in brackets. */
#ifndef WEFT_HTTP_URL_HOST_H
#define WEFT_HTTP_URL_HOST_H

#include <weft/url.h>

/** The normal spelling is never longer than the written one by more than this. */
#define HOST_MAX_GROWTH 256

/** Writes the normal spelling of `written`, and a NUL, to `out`. Returns its length, -EINVAL or -ENOMEM. */
int weft__url_host(weft_url_part written, char *out, bool *is_address);

#endif
