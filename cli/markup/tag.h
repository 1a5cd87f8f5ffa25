/* Where a tag of HTML or XML ends, and where the attributes that can bear on a link lie. Nothing is decoded. */
#ifndef WEFT_CLI_MARKUP_TAG_H
#define WEFT_CLI_MARKUP_TAG_H

#include "base/strview.h"

typedef enum {
    ATTRIBUTE_HREF,
    ATTRIBUTE_STYLE,
    ATTRIBUTE_SRC,
    ATTRIBUTE_SRCSET,
    ATTRIBUTE_POSTER,
    ATTRIBUTE_DATA,
    ATTRIBUTE_REL,
    ATTRIBUTE_HTTP_EQUIV,
    ATTRIBUTE_CONTENT,
    ATTRIBUTE_CHARSET,
    ATTRIBUTE_XLINK_HREF,
    ATTRIBUTE_COUNT
} attribute;

typedef struct {
    strview name;
    const char *end;                 /**< Points at its ">". */
    bool closes;                     /**< It is an end tag. */
    bool closes_itself;              /**< It ends in "/>". */
    bool has_values;                 /**< Whether any of `values` is set. Most tags have none. */
    strview values[ATTRIBUTE_COUNT]; /**< Without their quotes. `data` is NULL if the tag lacks one. */
} markup_tag;

/** `text` starts with "<" or "</", and a letter. Returns the tag's length, or 0 if the text ends within it.
 *  `*tag` is zeroed, or as an earlier call left it. */
size_t tag_read(strview text, markup_tag *tag);

/** The value of any attribute, as in `values`. It reads the tag again. `name` is in lower case. */
strview tag_value(const markup_tag *tag, strview name);

/** Whether the name of a tag ends at this byte. */
bool tag_name_ends_at(char byte);

/** Like strview_is(), and quicker, for a word whose length is known. */
static inline bool name_is(strview name, strview word)
{
    if (name.length != word.length)
        return false;
    for (size_t i = 0; i < word.length; i++)
        if (name.data[i] + (name.data[i] >= 'A' && name.data[i] <= 'Z' ? 'a' - 'A' : 0) != word.data[i])
            return false;
    return true;
}

/** Initialises a strview with a literal. */
#define NAME(text)             \
    {                          \
        text, sizeof(text) - 1 \
    }

#endif
