/* Turns the parser's result into a weft_url. */
#ifndef WEFT_HTTP_URL_URL_H
#define WEFT_HTTP_URL_URL_H

#include <weft/url.h>

/** Makes a URL, in one allocation, of a `draft` whose parts lie in its text. `host` is the part of the authority that
 *  becomes the field of that name. NULL without memory. */
weft_url *weft__url_new(const weft_url *draft, weft_url_part host);

#endif
