/* Writing JSON, and scanning its strings. */
#ifndef WEFT_CLI_BASE_JSON_H
#define WEFT_CLI_BASE_JSON_H

#include "base/strbuf.h"

#include <jansson.h>
#include <stdint.h>

bool is_utf8(strview text);

/** A copy of `bytes`, such as a file's name, that is UTF-8: if they are not, those past ASCII are percent-encoded. */
char *copy_as_utf8(const char *bytes);

/** Adds `value` as json_dumps() writes it with `flags`. Returns false if that fails. */
bool add_json(strbuf *to, const json_t *value, size_t flags);

/** Adds `text` in quotes. Returns false, and adds nothing, unless it is UTF-8. */
bool add_json_string(strbuf *to, strview text);

/** Returns the next string in the valid JSON at `*rest`, without its quotes and still escaped, and moves `*rest` past
 *  it. The result's `data` is NULL if there are no more. */
strview next_json_string(const char **rest);

/** NULL is null. Other text is written as copy_as_utf8() gives it. */
void add_json_text_value(strbuf *to, const char *text);
void add_json_number_value(strbuf *to, int64_t number);

/* These add a member to the unfinished object at the end of `to`, after a comma if one is needed. `name` needs no
 * escaping. These are inline so that a literal name is copied in one move. */

/** For a value that the caller adds next. */
__attribute__((always_inline)) static inline void add_json_name(strbuf *to, const char *name)
{
    size_t length = strlen(name);
    char *end = strbuf_room(to, length + sizeof ",\"\":");
    if (end[-1] != '{')
        *end++ = ',';
    *end++ = '"';
    end = stpcpy(mempcpy(end, name, length), "\":");
    to->length = (size_t)(end - to->data);
}

__attribute__((always_inline)) static inline void add_json_text(strbuf *to, const char *name, const char *text)
{
    add_json_name(to, name);
    add_json_text_value(to, text);
}

__attribute__((always_inline)) static inline void add_json_number(strbuf *to, const char *name, int64_t number)
{
    add_json_name(to, name);
    add_json_number_value(to, number);
}

void add_json_flag(strbuf *to, const char *name, bool flag);

#endif
