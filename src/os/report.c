#include "os/report.h"
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int kept_fd = -1;
static struct stat kept_file;

void weft__keep_standard_error(void)
{
    int saved = errno;
    if (fstat(STDERR_FILENO, &kept_file) == 0)
        kept_fd = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    errno = saved;
}

/* The program may have closed the descriptor, and used its number for a file of its own. */
static bool is_kept_file(int fd)
{
    struct stat file;
    return fstat(fd, &file) == 0 && file.st_dev == kept_file.st_dev && file.st_ino == kept_file.st_ino;
}

static void say(const char *prefix, const char *format, va_list arguments)
{
    char line[640];
    size_t length = (size_t)(stpcpy(line, prefix) - line);
    (void)vsnprintf(line + length, sizeof line - length, format, arguments);
    length = strlen(line);
    line[length++] = '\n';
    ssize_t ignored = write(STDERR_FILENO, line, length);
    if (kept_fd >= 0 && is_kept_file(kept_fd) && !is_kept_file(STDERR_FILENO))
        ignored = write(kept_fd, line, length);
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
