#include "base/memory.h"

#include "base/console.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *_Atomic way_to_resume;

void memory_set_way_to_resume(const char *lines)
{
    way_to_resume = lines;
}

static _Noreturn void stop_for_lack_of_memory(void)
{
    static atomic_flag stopping = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&stopping)) /* another thread is saying it */
        pause();
    const char *advice = way_to_resume;
    (void)fputs("weft: stopping: out of memory\n", stderr);
    (void)fputs(advice ? advice : "", stderr);
    _Exit(advice ? EXIT_WORK_LEFT : EXIT_FATAL);
}

void *allocated(void *pointer)
{
    if (!pointer)
        stop_for_lack_of_memory();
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
