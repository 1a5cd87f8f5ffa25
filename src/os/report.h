/* Messages on standard error. They bypass stdio, whose lock a preempted fiber may hold. */
#ifndef WEFT_OS_REPORT_H
#define WEFT_OS_REPORT_H

/* Writes the message and a line end. */
void weft__say(const char *format, ...) __attribute__((cold, format(printf, 1, 2)));

/* The same after "weft: ". */
void weft__warn(const char *format, ...) __attribute__((cold, format(printf, 1, 2)));

/* The same, and aborts. */
_Noreturn void weft__fatal(const char *format, ...) __attribute__((cold, format(printf, 1, 2)));

/* For a forked child. A daemon sends its standard error to /dev/null, so messages then also go to the present one. */
void weft__keep_standard_error(void);

#endif
