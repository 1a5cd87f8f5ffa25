/* Where a tag of HTML ends, and where its attributes lie. Nothing is decoded. */
#ifndef WEFT_CLI_CRAWL_HTML_TAG_H
#define WEFT_CLI_CRAWL_HTML_TAG_H

#include "base/strbuf.h"

#include <gumbo.h>

typedef struct {
    strview whole, name;
    GumboTag kind;
    bool closes;
    strview href, style; /**< With their quotes. `data` is NULL if the tag lacks them. */
} html_tag;

/** `text` starts with "<" or "</", and a letter. Returns false if it ends within the tag. */
bool html_tag_read(strview text, html_tag *tag);

/** Whether the name of a tag ends at this byte. */
bool html_ends_name(char byte);

#endif
