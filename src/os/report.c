#include "os/report.h"
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void say(const char *prefix, const char *format, va_list arguments)
{
    char line[640];
    size_t length = (size_t)(stpcpy(line, prefix) - line);
    (void)vsnprintf(line + length, sizeof line - length, format, arguments);
    length = strlen(line);
    line[length++] = '\n';
    ssize_t ignored = write(STDERR_FILENO, line, length);
    (void)ignored;
}

void weft__say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say("", format, arguments);
    va_end(arguments);
}

void weft__warn(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say("weft: ", format, arguments);
    va_end(arguments);
}

void weft__fatal(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say("weft: ", format, arguments);
    va_end(arguments);
    abort();
}
