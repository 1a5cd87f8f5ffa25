/* The kernel's small text files. */
#ifndef WEFT_OS_FILE_H
#define WEFT_OS_FILE_H

#include <stdbool.h>
#include <stddef.h>

/* Reads the start of a file as a string, without malloc or stdio, and keeps errno. False if it is unreadable. */
bool weft__read_file(const char *path, char *text, size_t size);

#endif
