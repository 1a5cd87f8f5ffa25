/* Messages for people, on standard error, above a status line that stays at the bottom. Safe on any fiber. */
#ifndef WEFT_CLI_BASE_CONSOLE_H
#define WEFT_CLI_BASE_CONSOLE_H

#include <stdbool.h>
#include <stddef.h>
#include <weft/time.h>

/** Prints one line after "weft: ", without control characters or the passwords of URLs. */
void say(const char *format, ...) __attribute__((format(printf, 1, 2)));

/** From `deadline` on, messages are dropped if nothing is reading them. */
void console_set_deadline(weft_time deadline);

/** Draws the status line, cut to the terminal's width. "" removes it. */
void console_status(const char *line);

/** How long a status line may be. */
size_t console_status_width(void);

/** Whether `fd` is a terminal that can move its cursor. */
bool console_is_live(int fd);

/** Whether `fd` is such a terminal, and NO_COLOR is not set. */
bool console_has_color(int fd);

#endif
