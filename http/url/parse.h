#ifndef WEFT_HTTP_URL_PARSE_H
#define WEFT_HTTP_URL_PARSE_H

#include <weft/url.h>

typedef struct {
    const char *at, *end; /* what is left to read: trimmed, and without tabs or line breaks */
    char *out;            /* where to write, in `url.text`, which has room for the worst case */
    weft_url url;
    const char *problem; /* is set with -EINVAL and -EPROTONOSUPPORT */
} parser;

/** Reads all that is left, and returns as weft_url_parse() does. */
int weft__url_read(parser *p, const weft_url *base, weft_url **url);

#endif
