/* A growable string. */
#ifndef WEFT_CLI_BASE_STRBUF_H
#define WEFT_CLI_BASE_STRBUF_H

#include "base/strview.h"

#include <string.h>

/** Zeroed is empty. Once `data` is set, a NUL follows its `length` bytes. */
typedef struct {
    char *data;
    size_t length, capacity;
} strbuf;

/** The slow path of strbuf_room(). */
void strbuf_grow(strbuf *buffer, size_t size);

/** Returns room for `size` more bytes; strbuf_resize() then keeps those that were written. */
static inline char *strbuf_room(strbuf *buffer, size_t size)
{
    if (!buffer->data || buffer->length + size >= buffer->capacity)
        strbuf_grow(buffer, size);
    return buffer->data + buffer->length;
}

static inline void strbuf_resize(strbuf *buffer, size_t length)
{
    buffer->length = length;
    if (buffer->data)
        buffer->data[length] = '\0';
}

static inline void strbuf_add(strbuf *buffer, const char *data, size_t size)
{
    char *room = strbuf_room(buffer, size);
    if (size > 0)
        memcpy(room, data, size);
    strbuf_resize(buffer, buffer->length + size);
}

static inline void strbuf_add_string(strbuf *buffer, const char *string)
{
    strbuf_add(buffer, string, strlen(string));
}

void strbuf_drop_front(strbuf *buffer, size_t size);
void strbuf_add_percent_encoded(strbuf *buffer, char byte);
void strbuf_add_hex(strbuf *buffer, const unsigned char *data, size_t size);
__attribute__((format(printf, 2, 3))) void strbuf_printf(strbuf *buffer, const char *format, ...);
const char *strbuf_set(strbuf *buffer, strview view);
const char *strbuf_string(const strbuf *buffer);
void strbuf_free(strbuf *buffer);

#endif
