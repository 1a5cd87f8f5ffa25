/* Finding the source lines of addresses in .debug_line. */
#ifndef WEFT_INSPECT_DWARF_LINES_H
#define WEFT_INSPECT_DWARF_LINES_H

#include "inspect/dwarf.h"

/* Fills in `lines`, which are sorted by address, in one pass over the line tables. */
void weft__find_lines(const weft__dwarf *dwarf, weft__source_line *lines, size_t count);

/* The file with that number in the line table at that offset. */
weft__source_path weft__source_file(const weft__dwarf *dwarf, uint64_t offset, uint64_t file);

/* Whether it is a C++ header of weft's or of the standard library. */
bool weft__is_wrapper(const weft__source_path *path);

/* The index of the first of `lines` that is not below `address`. */
size_t weft__first_line_from(const weft__source_line *lines, size_t count, uint64_t address);

#endif
