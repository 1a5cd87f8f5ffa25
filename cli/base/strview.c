#include "base/strview.h"

#include "base/memory.h"

#include <string.h>
#include <strings.h>

strview strview_of(const char *string)
{
    return (strview){string, strlen(string)};
}

/* The size of the blank at one end of `view`, or 0. */
static size_t blank_size(strview view, bool at_end)
{
    /* No-break, zero-width, narrow and ideographic spaces, direction marks, and the BOM. */
    static const char *const wide[] = {"\u00A0", "\u200B", "\u202F", "\u3000", "\u200E", "\u200F", "\uFEFF"};
    if (view.length == 0)
        return 0;
    unsigned char edge = (unsigned char)view.data[at_end ? view.length - 1 : 0];
    if (edge < 0x80)
        return edge == ' ' || (edge >= '\t' && edge <= '\r') || edge == 0x1A; /* Ctrl-Z ends a DOS file */
    for (size_t i = 0; i < COUNT_OF(wide); i++) {
        size_t size = strlen(wide[i]);
        if (size <= view.length && memcmp(view.data + (at_end ? view.length - size : 0), wide[i], size) == 0)
            return size;
    }
    return 0;
}

strview strview_trim(strview view)
{
    for (size_t size; (size = blank_size(view, false)) > 0; view.length -= size)
        view.data += size;
    for (size_t size; (size = blank_size(view, true)) > 0;)
        view.length -= size;
    return view;
}

strview strview_cut(strview view, size_t limit)
{
    if (view.length <= limit)
        return view;
    while (limit > 0 && (view.data[limit] & 0xC0) == 0x80)
        limit--;
    return (strview){view.data, limit};
}

bool strview_is(strview view, const char *word)
{
    return strlen(word) == view.length && strncasecmp(view.data, word, view.length) == 0;
}

bool strview_is_one_of(strview view, const char *const *words)
{
    while (*words && !strview_is(view, *words))
        words++;
    return *words != NULL;
}

bool starts_with(const char *string, const char *prefix)
{
    /* Mostly the first byte differs, and in more than the bit that tells the cases apart. */
    if (*prefix && (*string ^ *prefix) & ~0x20)
        return false;
    return strncasecmp(string, prefix, strlen(prefix)) == 0;
}
