#include "inspect/dwarf_reader.h"
#include <string.h>

weft__section weft__read_bytes(weft__section *from, uint64_t size)
{
    weft__section taken = {from->data, size < from->size ? size : from->size};
    if (taken.size)
        *from = (weft__section){from->data + taken.size, from->size - taken.size};
    return taken;
}

uint64_t weft__read_fixed(weft__section *from, uint64_t size)
{
    weft__section bytes = weft__read_bytes(from, size);
    uint64_t value = 0;
    while (bytes.size)
        value = value << 8 | bytes.data[--bytes.size];
    return value;
}

static uint64_t read_leb(weft__section *from, bool is_signed)
{
    uint64_t value = 0, weight = 1, byte;
    do {
        byte = weft__read_fixed(from, 1);
        value += (byte & 0x7f) * weight;
        weight <<= 7;
    } while (byte & 0x80);
    return is_signed && byte & 0x40 ? value - weight : value;
}

uint64_t weft__read_uleb(weft__section *from)
{
    return read_leb(from, false);
}

uint64_t weft__read_sleb(weft__section *from)
{
    return read_leb(from, true);
}

const char *weft__read_string(weft__section *from)
{
    const uint8_t *start = from->data, *end = from->size ? memchr(start, 0, from->size) : NULL;
    weft__read_bytes(from, end ? (uint64_t)(end - start) + 1 : from->size);
    return end ? (const char *)start : NULL;
}

weft__dwarf_unit weft__read_unit(const weft__dwarf *dwarf, weft__section *from)
{
    uint64_t size = weft__read_fixed(from, 4);
    weft__dwarf_unit unit = {.dwarf = dwarf, .offset_size = size == UINT32_MAX ? 8 : 4};
    unit.rest = weft__read_bytes(from, size == UINT32_MAX ? weft__read_fixed(from, 8) : size);
    unit.version = weft__read_fixed(&unit.rest, 2);
    return unit;
}

enum { STRING = 0x08, STRP = 0x0e, LINE_STRP = 0x1f };
enum { ULEB = 32, SLEB, OFFSET, EMPTY };
enum { BLOCK = 64, ADDRESS_INDEX = 128 };

/* How each form's number is stored: in that many bytes, or as named. That of a block is its length. */
static const uint8_t encodings[] = {
    [WEFT__FORM_ADDR] = 8,
    [0x03] = BLOCK | 2,
    [0x04] = BLOCK | 4,
    [0x05] = 2, /* data */
    [0x06] = 4,
    [0x07] = 8,
    [STRING] = EMPTY,
    [0x09] = BLOCK | ULEB,
    [0x0a] = BLOCK | 1,
    [0x0b] = 1, /* data */
    [0x0c] = 1, /* flag */
    [0x0d] = SLEB,
    [STRP] = OFFSET,
    [0x0f] = ULEB,
    [0x10] = OFFSET, /* references */
    [0x11] = 1,
    [0x12] = 2,
    [0x13] = 4,
    [0x14] = 8,
    [0x15] = ULEB,
    [0x17] = OFFSET,       /* sec_offset */
    [0x18] = BLOCK | ULEB, /* exprloc */
    [0x19] = EMPTY,        /* flag_present */
    [0x1a] = ULEB,         /* strx */
    [0x1b] = ADDRESS_INDEX | ULEB,
    [0x1e] = 16, /* data */
    [LINE_STRP] = OFFSET,
    [0x20] = 8, /* ref_sig8 */
    [WEFT__FORM_IMPLICIT_CONST] = EMPTY,
    [0x22] = ULEB, /* loclistx */
    [WEFT__FORM_RNGLISTX] = ULEB,
    [0x25] = 1, /* strx */
    [0x26] = 2,
    [0x27] = 3,
    [0x28] = 4,
    [0x29] = ADDRESS_INDEX | 1,
    [0x2a] = ADDRESS_INDEX | 2,
    [0x2b] = ADDRESS_INDEX | 3,
    [0x2c] = ADDRESS_INDEX | 4,
};

weft__dwarf_value weft__read_value(const weft__dwarf_unit *unit, weft__section *from, uint64_t form)
{
    unsigned encoding = form < sizeof encodings ? encodings[form] : 0, size = encoding % BLOCK;
    weft__dwarf_value value = {.form = form, .is_address_index = encoding & ADDRESS_INDEX};
    if (size == ULEB || size == SLEB)
        value.number = read_leb(from, size == SLEB);
    else if (size != EMPTY)
        value.number = weft__read_fixed(from, size == OFFSET ? unit->offset_size : size);
    if (encoding & BLOCK || !encoding)
        weft__read_bytes(from, encoding ? value.number : from->size);
    if (form == STRING)
        value.text = weft__read_string(from);
    if (form == STRP || form == LINE_STRP) {
        weft__section at = weft__section_from(form == STRP ? unit->dwarf->str : unit->dwarf->line_str, value.number);
        value.text = weft__read_string(&at);
    }
    return value;
}
