/* Output that is made in memory and written in one piece, so that it neither takes a lock of the program's stdio nor
 * mixes with other output. */
#ifndef WEFT_INSPECT_TEXT_H
#define WEFT_INSPECT_TEXT_H

#include <stdbool.h>
#include <stddef.h>

/* Zeroed is empty. Running out of memory sticks, and shows at the end. */
typedef struct weft__text {
    char *data; /* ends in a NUL, or is NULL */
    size_t size, capacity;
    bool out_of_memory;
} weft__text;

void weft__append(weft__text *text, const void *data, size_t size);
void weft__print(weft__text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* A name of the user's in double quotes, escaped as in JSON, which also keeps control characters from a terminal. */
void weft__print_quoted(weft__text *text, const char *name);

/* Writes the text and frees it. Returns 0 or -errno. */
int weft__text_finish(weft__text *text, int fd);

#endif
