/* The code that is loaded in this process: its rules for unwinding, and the names of its addresses.
 *
 * Both read the ELF files' own tables, so they need no frame pointers and no -rdynamic. Nothing here uses malloc or
 * stdio, and only opening a map takes a lock, the loader's. A map has one user at a time. */
#ifndef WEFT_OS_CODE_MAP_H
#define WEFT_OS_CODE_MAP_H

#include "os/frame_rule.h"
#include <stddef.h>
#include <stdint.h>

typedef struct weft__code_map weft__code_map;

typedef struct weft__symbol {
    const char *name; /* NULL if unknown; valid until the map is closed */
    uintptr_t offset;
    const char *file; /* NULL outside every loaded file */
    uintptr_t file_address;
} weft__symbol;

/* Where a file's instructions lie in memory, and their offset in the file. */
typedef struct weft__code_segment {
    const char *path; /* "" for the program */
    uintptr_t start, end, offset;
    uintptr_t bias; /* what loading added to the file's addresses */
} weft__code_segment;

typedef struct weft__section {
    const uint8_t *data;
    size_t size;
} weft__section;

/* NULL without memory. */
weft__code_map *weft__code_map_open(void);
void weft__code_map_close(weft__code_map *map);

/* The function or static variable at `address`. */
weft__symbol weft__symbol_at(weft__code_map *map, uintptr_t address);

/* The program has index 0. NULL past the last file. */
const weft__code_segment *weft__code_of_file(const weft__code_map *map, size_t index);

/* A section of the file that is loaded at `address`, until the map is closed. Empty if it is missing or compressed. */
weft__section weft__section_at(weft__code_map *map, uintptr_t address, const char *name);

/* The rule for the frame that is executing `address`. */
weft__frame_rule weft__rule_at(weft__code_map *map, uintptr_t address);

#endif
