#include "strbuf.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

void *allocated(void *pointer)
{
    if (!pointer) {
        (void)fputs("weft: out of memory\n", stderr);
        _Exit(1);
    }
    return pointer;
}

char *strbuf_room(strbuf *buffer, size_t size)
{
    if (!buffer->data || buffer->length + size >= buffer->capacity) {
        buffer->capacity = 2 * buffer->length + size + 128;
        buffer->data = allocated(realloc(buffer->data, buffer->capacity));
        buffer->data[buffer->length] = '\0';
    }
    return buffer->data + buffer->length;
}

void strbuf_resize(strbuf *buffer, size_t length)
{
    buffer->length = length;
    if (buffer->data)
        buffer->data[length] = '\0';
}

void strbuf_drop_front(strbuf *buffer, size_t size)
{
    if (size == 0)
        return;
    memmove(buffer->data, buffer->data + size, buffer->length - size);
    strbuf_resize(buffer, buffer->length - size);
}

void strbuf_add(strbuf *buffer, const char *data, size_t size)
{
    char *room = strbuf_room(buffer, size);
    if (size > 0)
        memcpy(room, data, size);
    strbuf_resize(buffer, buffer->length + size);
}

void strbuf_add_string(strbuf *buffer, const char *string)
{
    strbuf_add(buffer, string, strlen(string));
}

void strbuf_add_percent_encoded(strbuf *buffer, char byte)
{
    static const char digits[] = "0123456789ABCDEF";
    unsigned char value = (unsigned char)byte;
    strbuf_add(buffer, (char[]){'%', digits[value / 16], digits[value % 16]}, 3);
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
    for (size_t i = 0; i < sizeof wide / sizeof *wide; i++) {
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
    return strncasecmp(string, prefix, strlen(prefix)) == 0;
}
