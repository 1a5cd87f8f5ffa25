/* A growing string. */
#ifndef WEFT_CLI_BASE_STRBUF_H
#define WEFT_CLI_BASE_STRBUF_H

#include "base/strview.h"

/** Zeroed is empty. Once `data` is set, a NUL follows its `length` bytes. */
typedef struct {
    char *data;
    size_t length, capacity;
} strbuf;

/** Returns room for `size` more bytes; strbuf_resize() then keeps those that were written. */
char *strbuf_room(strbuf *buffer, size_t size);
void strbuf_resize(strbuf *buffer, size_t length);
void strbuf_drop_front(strbuf *buffer, size_t size);
void strbuf_add(strbuf *buffer, const char *data, size_t size);
void strbuf_add_string(strbuf *buffer, const char *string);
void strbuf_add_percent_encoded(strbuf *buffer, char byte);
void strbuf_add_hex(strbuf *buffer, const unsigned char *data, size_t size);
__attribute__((format(printf, 2, 3))) void strbuf_printf(strbuf *buffer, const char *format, ...);
/** Adds UTF-8 in a form that is safe on a terminal and shows no URL's password, cut short after about `limit` bytes. */
void strbuf_add_printable(strbuf *buffer, const char *string, size_t limit);
const char *strbuf_set(strbuf *buffer, strview view);
const char *strbuf_string(const strbuf *buffer);
void strbuf_free(strbuf *buffer);

#endif
