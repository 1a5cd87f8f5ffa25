/* The code that is loaded in this process: unwinding stacks, and naming addresses.
 *
 * Both read the ELF files' own tables, so they need no frame pointers and no -rdynamic. Nothing here uses malloc or
 * stdio, and only opening a map takes a lock, the loader's. A map has one user at a time. */
#ifndef WEFT_OS_CODE_MAP_H
#define WEFT_OS_CODE_MAP_H

#include "os/frame_rule.h"
#include "os/registers.h"
#include <stddef.h>

enum { WEFT__MAX_FRAMES = 48 };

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

/* backtrace.c */

/* Stores an address within each active call, innermost first, and returns how many. It reads only between `low`
 * and `end`, so a stack that changes meanwhile gives nonsense but no fault. */
size_t weft__unwind(weft__code_map *map, weft__registers from, uintptr_t low, uintptr_t end,
                    uintptr_t frames[WEFT__MAX_FRAMES]);

/* Narrows frames to what concerns the user: from their call of weft, down to their task. Returns the first index. */
size_t weft__trim_frames(weft__code_map *map, const uintptr_t *frames, size_t *count);

/* Gives a readable name to be freed, or NULL to keep the symbol's. */
typedef char *weft__name_filter(const char *name);

/* Both, and writes the frames to standard error as "name (file+0x1234)", with the address that addr2line wants.
 * `demangle` may be NULL. */
void weft__print_stack(weft__registers from, uintptr_t low, uintptr_t end, weft__name_filter *demangle);

/* Whether one of the caller's nearest callers is `function`. */
bool weft__is_called_from(const char *function);

#endif
