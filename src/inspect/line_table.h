/* The source line of an address, from the line tables of DWARF 2 to 5. The bytes are not trusted. */
#ifndef WEFT_INSPECT_LINE_TABLE_H
#define WEFT_INSPECT_LINE_TABLE_H

#include "os/code_map.h"

typedef struct weft__line_tables {
    weft__section lines, line_strings, strings; /* .debug_line, .debug_line_str and .debug_str */
} weft__line_tables;

/* The path is the parts that are not NULL, joined by slashes. They point into the tables. */
typedef struct weft__source_line {
    uint64_t address; /* within the file, as addr2line wants it */
    uint64_t number;  /* 0 if unknown */
    const char *path[3];
} weft__source_line;

/* Fills in `lines`, which are sorted by address, in one pass over the tables. */
void weft__find_lines(const weft__line_tables *tables, weft__source_line *lines, size_t count);

#endif
