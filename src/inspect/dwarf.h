/* The source lines of addresses, from debugging information in DWARF 2 to 5. The bytes are not trusted. Constants are
 * named as in the standard. */
#ifndef WEFT_INSPECT_DWARF_H
#define WEFT_INSPECT_DWARF_H

#include "os/code_map.h"

/* The sections of one file: .debug_line and so on. */
typedef struct weft__dwarf {
    weft__section line, line_str, str, info, abbrev, addr, ranges, rnglists;
} weft__dwarf;

/* The parts that are not NULL, joined by slashes. They point into the sections. The last is NULL if it is unknown. */
typedef struct weft__source_path {
    const char *parts[3];
} weft__source_path;

typedef struct weft__source_line {
    uint64_t address; /* within the file, as addr2line wants it */
    uint64_t number;  /* 0 if unknown */
    weft__source_path path;
    uint64_t table;  /* the offset in .debug_line of the one that had it */
    bool is_wrapped; /* that gave a line of a wrapper, and not of its user */
} weft__source_line;

#endif
