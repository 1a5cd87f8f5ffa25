/* Finding the user's line for an address in a C++ wrapper that was inlined. */
#ifndef WEFT_INSPECT_DWARF_INLINES_H
#define WEFT_INSPECT_DWARF_INLINES_H

#include "inspect/dwarf.h"

/* Moves each of the lines that were found in an inlined wrapper out to the call of that. */
void weft__unwrap_lines(const weft__dwarf *dwarf, weft__source_line *lines, size_t count);

#endif
