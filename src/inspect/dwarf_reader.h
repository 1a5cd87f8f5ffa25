/* DWARF's encodings. Each call reads from the front of a section and shortens it. Past its end come zeros. */
#ifndef WEFT_INSPECT_DWARF_READER_H
#define WEFT_INSPECT_DWARF_READER_H

#include "inspect/dwarf.h"

weft__section weft__read_bytes(weft__section *from, uint64_t size);
uint64_t weft__read_fixed(weft__section *from, uint64_t size);
uint64_t weft__read_uleb(weft__section *from);
uint64_t weft__read_sleb(weft__section *from);

/* NULL if it has no end. */
const char *weft__read_string(weft__section *from);

static inline weft__section weft__section_from(weft__section whole, uint64_t offset)
{
    weft__read_bytes(&whole, offset);
    return whole;
}

/* One compilation's part of .debug_line or .debug_info. */
typedef struct weft__dwarf_unit {
    const weft__dwarf *dwarf;
    uint64_t offset_size, version;
    weft__section rest;
} weft__dwarf_unit;

weft__dwarf_unit weft__read_unit(const weft__dwarf *dwarf, weft__section *from);

enum { WEFT__FORM_ADDR = 0x01, WEFT__FORM_IMPLICIT_CONST = 0x21, WEFT__FORM_RNGLISTX = 0x23 };

typedef struct weft__dwarf_value {
    uint64_t form, number;
    const char *text;      /* or NULL */
    bool is_address_index; /* into .debug_addr */
} weft__dwarf_value;

/* An unknown form has no known size, and takes all that is left. */
weft__dwarf_value weft__read_value(const weft__dwarf_unit *unit, weft__section *from, uint64_t form);

#endif
