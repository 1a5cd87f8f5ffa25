#include "base/console.h"

#include "base/memory.h"
#include "base/printable.h"
#include "base/strbuf.h"

#include <fcntl.h>
#include <poll.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"

/* How often a wait for the reader checks the deadline, and the bytes at which a message is cut. */
enum { POLL_INTERVAL_MS = 50, MAX_MESSAGE = 8192 };

static atomic_bool status_shown;
static _Atomic weft_time write_deadline = WEFT_FOREVER;

void console_set_deadline(weft_time deadline)
{
    write_deadline = deadline;
}

static void discard_messages(void)
{
    int null_fd = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (null_fd < 0)
        return;
    dup2(null_fd, STDERR_FILENO);
    close(null_fd);
}

/* Waits until standard error has room, because a write to a full pipe cannot be interrupted at the deadline. It uses
 * poll(), since it also runs where no fiber may wait. */
static void wait_for_reader(void)
{
    struct pollfd console = {.fd = STDERR_FILENO, .events = POLLOUT};
    while (poll(&console, 1, POLL_INTERVAL_MS) <= 0) {
        if (weft_now() >= write_deadline) {
            discard_messages();
            return;
        }
    }
}

void say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = vformatted(format, arguments);
    va_end(arguments);
    strbuf line = {0};
    strbuf_add_printable(&line, text, MAX_MESSAGE);
    free(text);
    wait_for_reader();
    fprintf(stderr, "%sweft: %s\n", atomic_exchange(&status_shown, false) ? ERASE_LINE : "", line.data);
    strbuf_free(&line);
}

void console_status(const char *line)
{
    bool shown = *line != '\0';
    if (!atomic_exchange(&status_shown, shown) && !shown)
        return;
    fprintf(stderr, ERASE_LINE "%.*s", (int)console_status_width(), line);
}

/* Some terminals begin a new line as soon as the last column is written. */
size_t console_status_width(void)
{
    struct winsize window;
    return (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col ? window.ws_col : 120U) - 1;
}

bool console_is_live(int fd)
{
    const char *kind = getenv("TERM");
    return isatty(fd) && !(kind && strcmp(kind, "dumb") == 0);
}

bool console_has_color(int fd)
{
    const char *no_color = getenv("NO_COLOR");
    return console_is_live(fd) && !(no_color && *no_color);
}
