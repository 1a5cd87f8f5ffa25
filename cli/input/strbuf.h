/* A growing string, and the few operations on text that the readers share. Running out of memory ends the process. */
#ifndef WEFT_CLI_INPUT_STRBUF_H
#define WEFT_CLI_INPUT_STRBUF_H

#include <stdbool.h>
#include <stddef.h>

/** Zeroed is empty. Once `data` is set, a NUL follows its `length` bytes. */
typedef struct {
    char *data;
    size_t length, capacity;
} strbuf;

typedef struct {
    const char *data;
    size_t length;
} strview;

/** Returns `pointer`, the result of an allocation, unless it is NULL. */
__attribute__((returns_nonnull)) void *allocated(void *pointer);

/** Returns room for `size` more bytes; strbuf_resize() then keeps those that were written. */
char *strbuf_room(strbuf *buffer, size_t size);
void strbuf_resize(strbuf *buffer, size_t length);
void strbuf_drop_front(strbuf *buffer, size_t size);
void strbuf_add(strbuf *buffer, const char *data, size_t size);
void strbuf_add_string(strbuf *buffer, const char *string);
void strbuf_add_percent_encoded(strbuf *buffer, char byte);
__attribute__((format(printf, 2, 3))) void strbuf_printf(strbuf *buffer, const char *format, ...);
/** Adds UTF-8 in a form that is safe on a terminal, cut short after about `limit` bytes. */
void strbuf_add_printable(strbuf *buffer, const char *string, size_t limit);
const char *strbuf_set(strbuf *buffer, strview view);
const char *strbuf_string(const strbuf *buffer);
void strbuf_free(strbuf *buffer);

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
