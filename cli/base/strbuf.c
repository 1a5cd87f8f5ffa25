#include "base/strbuf.h"

#include "base/memory.h"
#include "base/secret.h"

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
    char *text = NULL;
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    strbuf_add_string(buffer, allocated(length < 0 ? NULL : text));
    free(text);
}

void strbuf_add_printable(strbuf *buffer, const char *string, size_t limit)
{
    strbuf masked = {0};
    string = mask_passwords(string, &masked);
    strview shown = strview_cut(strview_of(string), limit);
    const unsigned char *bytes = (const unsigned char *)string;
    for (size_t i = 0; i < shown.length; i++) {
        bool c1_control = bytes[i] == 0xC2 && bytes[i + 1] >= 0x80 && bytes[i + 1] < 0xA0;
        i += c1_control;
        if (c1_control || bytes[i] < ' ' || bytes[i] == 0x7F)
            strbuf_printf(buffer, "\\x%02x", bytes[i]);
        else
            strbuf_add(buffer, string + i, 1);
    }
    strbuf_add_string(buffer, string[shown.length] ? "..." : "");
    strbuf_free(&masked);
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
