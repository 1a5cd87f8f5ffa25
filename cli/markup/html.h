/* The links of an HTML page that arrives in pieces of any size. Memory does not grow with the page. */
#ifndef WEFT_CLI_MARKUP_HTML_H
#define WEFT_CLI_MARKUP_HTML_H

#include "markup/link.h"

typedef struct html_reader html_reader;

/** `content_type` may be NULL. For bytes that are UTF-8 whatever the page says, it is "charset=utf-8". */
html_reader *html_open(const char *content_type, link_sink sink);

/** From now on it also yields LINK_ANCHOR. */
void html_yield_anchors(html_reader *self);

/** Links may come later than their bytes. */
void html_push(html_reader *self, strview bytes);

/** Yields the last links, and frees the reader. Returns NULL, or a static phrase that says why some may be missing. */
const char *html_close(html_reader *self);

#endif
