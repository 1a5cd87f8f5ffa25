/* Recognises a list that is markup: a sitemap, a feed or an HTML file. */
#ifndef WEFT_CLI_INPUT_MARKUP_KIND_H
#define WEFT_CLI_INPUT_MARKUP_KIND_H

#include <stdbool.h>

typedef enum { MARKUP_NONE, MARKUP_UNDECIDED, MARKUP_HTML, MARKUP_SITEMAP, MARKUP_OTHER_XML } markup_kind;

/** Goes by the first element, since "<https://example.com>" is a line of text. With `whole`, no more of `text` is to
 *  come, and it decides. */
markup_kind kind_of_markup(const char *text, bool whole);

#endif
