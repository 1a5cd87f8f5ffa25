#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *allocated(void *pointer)
{
    if (!pointer) {
        (void)fputs("weft: out of memory\n", stderr);
        _Exit(1);
    }
    return pointer;
}

void *allocate(size_t size)
{
    return allocated(calloc(1, size));
}

char *copy_of(const char *text)
{
    return text ? allocated(strdup(text)) : NULL;
}

char *formatted(const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return allocated(length < 0 ? NULL : text);
}

void replace(char **slot, char *text)
{
    free(*slot);
    *slot = text;
}
