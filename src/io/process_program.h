/* What a child runs, and in which environment. Each result is one block for free(). */
#ifndef WEFT_IO_PROCESS_PROGRAM_H
#define WEFT_IO_PROCESS_PROGRAM_H

#include <stdbool.h>

/* Looks `name` up in PATH, unless it has a slash. Returns 0, -ENOENT, -EACCES or -ENOMEM. */
int weft__find_program(const char *name, char **path);

/* NULL without memory. The strings are borrowed. */
const char **weft__make_environment(const char *const *changes, bool clear);

#endif
