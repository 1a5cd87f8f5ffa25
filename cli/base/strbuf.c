#include "base/strbuf.h"

#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void strbuf_grow(strbuf *buffer, size_t size)
{
    buffer->capacity = 2 * buffer->length + size + 128;
    buffer->data = allocated(realloc(buffer->data, buffer->capacity));
    buffer->data[buffer->length] = '\0';
}

void strbuf_drop_front(strbuf *buffer, size_t size)
{
    if (size == 0)
        return;
    memmove(buffer->data, buffer->data + size, buffer->length - size);
    strbuf_resize(buffer, buffer->length - size);
}

void strbuf_add_percent_encoded(strbuf *buffer, char byte)
{
    static const char digits[] = "0123456789ABCDEF";
    unsigned char value = (unsigned char)byte;
    strbuf_add(buffer, (char[]){'%', digits[value / 16], digits[value % 16]}, 3);
}

void strbuf_add_hex(strbuf *buffer, const unsigned char *data, size_t size)
{
    static const char digits[] = "0123456789abcdef";
    for (size_t i = 0; i < size; i++)
        strbuf_add(buffer, (char[]){digits[data[i] / 16], digits[data[i] % 16]}, 2);
}

void strbuf_printf(strbuf *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = vformatted(format, arguments);
    va_end(arguments);
    strbuf_add_string(buffer, text);
    free(text);
}

const char *strbuf_set(strbuf *buffer, strview view)
{
    strbuf_resize(buffer, 0);
    strbuf_add(buffer, view.data, view.length);
    return buffer->data;
}

const char *strbuf_string(const strbuf *buffer)
{
    return buffer->data ? buffer->data : "";
}

void strbuf_free(strbuf *buffer)
{
    free(buffer->data);
    *buffer = (strbuf){0};
}
