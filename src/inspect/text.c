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

void weft__print_quoted(weft__text *text, const char *name)
{
    weft__print(text, "\"");
    for (const unsigned char *at = (const unsigned char *)name; *at; at++) {
        if (*at < ' ' || *at == 0x7f)
            weft__print(text, "\\u%04x", *at);
        else
            weft__print(text, "%s%c", *at == '"' || *at == '\\' ? "\\" : "", *at);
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
