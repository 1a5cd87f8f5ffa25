/* A view of bytes that something else owns. A NUL need not follow them. */
#ifndef WEFT_CLI_BASE_STRVIEW_H
#define WEFT_CLI_BASE_STRVIEW_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *data;
    size_t length;
} strview;

typedef struct {
    const char **items;
    size_t count;
} text_list;

strview strview_of(const char *string);
/** Drops white space from both ends, with the invisible kinds that come along with pasted text. */
strview strview_trim(strview view);
/** At most `limit` bytes, ending with a whole character. */
strview strview_cut(strview view, size_t limit);
/** These three ignore ASCII case. `words` ends with NULL. */
bool strview_is(strview view, const char *word);
bool strview_is_one_of(strview view, const char *const *words);
bool starts_with(const char *string, const char *prefix);

#endif
