/* The links of a style sheet: url(), @import and image-set(). */
#ifndef WEFT_CLI_MARKUP_CSS_H
#define WEFT_CLI_MARKUP_CSS_H

#include "markup/link.h"

/** Reads a whole file. `content_type` may be NULL. */
void css_read(strview bytes, const char *content_type, link_sink sink);

/** Reads text that has been through a transcoder for `charset`, and stands on `line` of a page. */
void css_find_links(const char *text, const char *charset, int64_t line, link_sink sink);

#endif
