#include "inspect/text.h"
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <weft/error.h>

static bool reserve(weft__text *text, size_t more)
{
    if (!text->out_of_memory && text->size + more >= text->capacity) {
        size_t capacity = 2 * (text->size + more) + 256;
        char *data = realloc(text->data, capacity);
        if (data)
            *text = (weft__text){.data = data, .size = text->size, .capacity = capacity};
        text->out_of_memory = !data;
    }
    return !text->out_of_memory;
}

void weft__append(weft__text *text, const void *data, size_t size)
{
    if (!size || !reserve(text, size))
        return;
    memcpy(text->data + text->size, data, size);
    text->size += size;
    text->data[text->size] = '\0';
}

void weft__print(weft__text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (!reserve(text, size))
        return;
    va_start(arguments, format);
    (void)vsnprintf(text->data + text->size, size + 1, format, arguments);
    va_end(arguments);
    text->size += size;
}

/* The length of the UTF-8 character at `at`, or 0 if it is malformed, as when a name was cut inside it. */
static size_t character_size(const unsigned char *at)
{
    if (*at < 0x80)
        return 1;
    size_t size = *at < 0xc2 || *at > 0xf4 ? 0 : *at < 0xe0 ? 2 : *at < 0xf0 ? 3 : 4;
    unsigned lowest = *at == 0xe0 ? 0xa0 : *at == 0xf0 ? 0x90 : 0x80;
    unsigned highest = *at == 0xed ? 0x9f : *at == 0xf4 ? 0x8f : 0xbf;
    for (size_t i = 1; i < size; i++, lowest = 0x80, highest = 0xbf)
        if (at[i] < lowest || at[i] > highest)
            return 0;
    return size;
}

void weft__print_quoted(weft__text *text, const char *name)
{
    weft__print(text, "\"");
    for (const unsigned char *at = (const unsigned char *)name; *at;) {
        size_t size = character_size(at);
        if (!size)
            weft__print(text, "\\ufffd");
        else if (*at < ' ' || *at == 0x7f || (*at == 0xc2 && at[1] < 0xa0))
            weft__print(text, "\\u%04x", at[size - 1]);
        else if (*at == '"' || *at == '\\')
            weft__print(text, "\\%c", *at);
        else
            weft__append(text, at, size);
        at += size ? size : 1;
    }
    weft__print(text, "\"");
}

int weft__text_finish(weft__text *text, int fd)
{
    int err = text->out_of_memory ? -ENOMEM : 0;
    for (size_t done = 0; done < text->size && !err;) {
        ssize_t written = write(fd, text->data + done, text->size - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            err = -errno;
    }
    free(text->data);
    *text = (weft__text){0};
    return err;
}
