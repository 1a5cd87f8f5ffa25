/* Where a tag of HTML ends, and where the attributes that can bear on a link lie. Nothing is decoded. */
#ifndef WEFT_CLI_CRAWL_HTML_TAG_H
#define WEFT_CLI_CRAWL_HTML_TAG_H

#include "base/strview.h"

#include <gumbo.h>

typedef enum {
    HTML_HREF,
    HTML_STYLE,
    HTML_SRC,
    HTML_SRCSET,
    HTML_POSTER,
    HTML_DATA,
    HTML_REL,
    HTML_HTTP_EQUIV,
    HTML_CONTENT,
    HTML_XLINK_HREF,
    HTML_ATTRIBUTE_COUNT
} html_attribute;

extern const strview html_attribute_names[HTML_ATTRIBUTE_COUNT];

typedef struct {
    strview name;
    GumboTag kind;                        /**< Of a start tag. */
    bool closes;                          /**< It is an end tag. */
    bool closes_itself;                   /**< It ends in "/>". */
    strview values[HTML_ATTRIBUTE_COUNT]; /**< With their quotes. `data` is NULL if the tag lacks one. */
} html_tag;

/** `text` starts with "<" or "</", and a letter. Returns the tag's length, or 0 if the text ends within it. */
size_t html_tag_read(strview text, html_tag *tag);

/** Whether the name of a tag ends at this byte. */
bool html_ends_name(char byte);

#endif
