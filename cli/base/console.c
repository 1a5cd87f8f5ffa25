#include "base/console.h"

#include "input/strbuf.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"

static atomic_bool status_shown;

void say(const char *format, ...)
{
    char text[8192];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    strbuf line = {0};
    strbuf_add_printable(&line, text, sizeof text);
    fprintf(stderr, "%sweft: %s\n", atomic_exchange(&status_shown, false) ? ERASE_LINE : "", line.data);
    strbuf_free(&line);
}

void console_status(const char *line)
{
    bool shown = *line != '\0';
    if (!atomic_exchange(&status_shown, shown) && !shown)
        return;
    struct winsize window;
    int width = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col ? window.ws_col : 120;
    fprintf(stderr, ERASE_LINE "%.*s", width - 1, line);
}

bool console_is_live(int fd)
{
    const char *kind = getenv("TERM");
    return isatty(fd) && !(kind && strcmp(kind, "dumb") == 0);
}

bool console_has_color(int fd)
{
    const char *refusal = getenv("NO_COLOR");
    return console_is_live(fd) && !(refusal && *refusal);
}
