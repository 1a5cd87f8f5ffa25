/* In C++ every wait is in a wrapper that was inlined, and the line table gives the wrapper's line. The user's is in
 * .debug_info, whose entries for inlined calls come outermost first. So the last call that covers an address, and is
 * not itself in a wrapper, is the one wanted. */
#include "inspect/dwarf_inlines.h"
#include "inspect/dwarf_lines.h"
#include "inspect/dwarf_reader.h"
#include <stdlib.h>

enum { TAG_INLINED_SUBROUTINE = 0x1d };
enum { AT_STMT_LIST = 0x10, AT_LOW_PC, AT_HIGH_PC, AT_RANGES = 0x55, AT_CALL_FILE = 0x58, AT_CALL_LINE };
enum { AT_ADDR_BASE = 0x73, AT_RNGLISTS_BASE };
enum { RLE_BASE_ADDRESSX = 1, RLE_STARTX_ENDX, RLE_STARTX_LENGTH, RLE_OFFSET_PAIR, RLE_BASE_ADDRESS, RLE_START_END };
enum { RLE_START_LENGTH = 7, ADDRESS_SIZE = 8, MAX_ABBREVIATIONS = 4096 };

/* The attributes that matter here. One that is missing has the form 0. */
typedef struct entry {
    uint64_t tag;
    weft__dwarf_value stmt_list, low_pc, high_pc, ranges, call_file, call_line, addr_base, rnglists_base;
} entry;

typedef struct search {
    weft__source_line *lines;
    size_t count;
    weft__dwarf_unit unit;
    entry root;
    weft__section abbreviations[MAX_ABBREVIATIONS]; /* by their codes */
} search;

static weft__dwarf_value *attribute_of(entry *of, uint64_t name, weft__dwarf_value *otherwise)
{
    switch (name) {
    case AT_STMT_LIST:
        return &of->stmt_list;
    case AT_LOW_PC:
        return &of->low_pc;
    case AT_HIGH_PC:
        return &of->high_pc;
    case AT_RANGES:
        return &of->ranges;
    case AT_CALL_FILE:
        return &of->call_file;
    case AT_CALL_LINE:
        return &of->call_line;
    case AT_ADDR_BASE:
        return &of->addr_base;
    case AT_RNGLISTS_BASE:
        return &of->rnglists_base;
    default:
        return otherwise;
    }
}

/* Reads an abbreviation, and the entry that it describes. */
static entry read_entry(const weft__dwarf_unit *unit, weft__section *abbreviation, weft__section *from)
{
    entry read = {.tag = weft__read_uleb(abbreviation)};
    weft__read_bytes(abbreviation, 1); /* whether it has children */
    for (;;) {
        uint64_t name = weft__read_uleb(abbreviation), form = weft__read_uleb(abbreviation);
        if (!name)
            return read;
        weft__dwarf_value value = weft__read_value(unit, from, form);
        if (form == WEFT__FORM_IMPLICIT_CONST)
            value.number = weft__read_sleb(abbreviation);
        *attribute_of(&read, name, &(weft__dwarf_value){0}) = value;
    }
}

static entry next_entry(search *in)
{
    uint64_t code = weft__read_uleb(&in->unit.rest);
    weft__section abbreviation = code < MAX_ABBREVIATIONS ? in->abbreviations[code] : (weft__section){0};
    if (code && !abbreviation.size)
        in->unit.rest.size = 0;
    return read_entry(&in->unit, &abbreviation, &in->unit.rest);
}

static uint64_t indexed_address(const search *in, uint64_t index)
{
    weft__section at = weft__section_from(in->unit.dwarf->addr, in->root.addr_base.number + index * ADDRESS_SIZE);
    return weft__read_fixed(&at, ADDRESS_SIZE);
}

static uint64_t address_of(const search *in, weft__dwarf_value value)
{
    return value.is_address_index ? indexed_address(in, value.number) : value.number;
}

static void cover(search *in, const entry *call, uint64_t start, uint64_t end)
{
    if (!start) /* code that the linker has dropped */
        return;
    for (size_t i = weft__first_line_from(in->lines, in->count, start); i < in->count && in->lines[i].address < end;
         i++) {
        weft__source_line *line = &in->lines[i];
        if (!line->is_wrapped || line->table != in->root.stmt_list.number)
            continue;
        weft__source_path path = weft__source_file(in->unit.dwarf, line->table, call->call_file.number);
        if (path.parts[2] && !weft__is_wrapper(&path)) {
            line->path = path;
            line->number = call->call_line.number;
        }
    }
}

static void cover_ranges_of_version_2(search *in, const entry *call, uint64_t base)
{
    for (weft__section list = weft__section_from(in->unit.dwarf->ranges, call->ranges.number);;) {
        uint64_t start = weft__read_fixed(&list, ADDRESS_SIZE), end = weft__read_fixed(&list, ADDRESS_SIZE);
        if (!start && !end)
            return;
        if (start == UINT64_MAX)
            base = end;
        else
            cover(in, call, base + start, base + end);
    }
}

static uint64_t read_address(const search *in, weft__section *from, bool is_index)
{
    return is_index ? indexed_address(in, weft__read_uleb(from)) : weft__read_fixed(from, ADDRESS_SIZE);
}

static void cover_ranges_of_version_5(search *in, const entry *call, uint64_t base)
{
    weft__section list = in->unit.dwarf->rnglists;
    uint64_t offset = call->ranges.number;
    if (call->ranges.form == WEFT__FORM_RNGLISTX) {
        list = weft__section_from(list, in->root.rnglists_base.number);
        weft__section at = weft__section_from(list, offset * in->unit.offset_size);
        offset = weft__read_fixed(&at, in->unit.offset_size);
    }
    weft__read_bytes(&list, offset);
    for (uint64_t kind; (kind = weft__read_fixed(&list, 1)) && kind <= RLE_START_LENGTH;) {
        bool by_index = kind < RLE_OFFSET_PAIR;
        uint64_t start = kind == RLE_OFFSET_PAIR ? base + weft__read_uleb(&list) : read_address(in, &list, by_index);
        if (kind == RLE_BASE_ADDRESSX || kind == RLE_BASE_ADDRESS)
            base = start;
        else if (kind == RLE_STARTX_ENDX || kind == RLE_START_END)
            cover(in, call, start, read_address(in, &list, by_index));
        else
            cover(in, call, start, (kind == RLE_OFFSET_PAIR ? base : start) + weft__read_uleb(&list));
    }
}

static void cover_call(search *in, const entry *call)
{
    uint64_t start = address_of(in, call->low_pc), base = address_of(in, in->root.low_pc);
    bool has_length = call->high_pc.form != WEFT__FORM_ADDR && !call->high_pc.is_address_index;
    if (!call->ranges.form)
        cover(in, call, start, address_of(in, call->high_pc) + (has_length ? start : 0));
    else if (in->unit.version < 5)
        cover_ranges_of_version_2(in, call, base);
    else
        cover_ranges_of_version_5(in, call, base);
}

static void read_header(search *in)
{
    weft__dwarf_unit *unit = &in->unit;
    weft__read_bytes(&unit->rest, unit->version >= 5 ? 2 : 0); /* its type, and the size of an address */
    weft__section table = weft__section_from(unit->dwarf->abbrev, weft__read_fixed(&unit->rest, unit->offset_size));
    weft__read_bytes(&unit->rest, unit->version >= 5 ? 0 : 1);
    for (uint64_t code; (code = weft__read_uleb(&table)) && code < MAX_ABBREVIATIONS;) {
        in->abbreviations[code] = table;
        read_entry(unit, &table, &(weft__section){0});
    }
    in->root = next_entry(in);
}

/* With `root`, only among the lines of that unit. */
static bool has_wrapped(const weft__source_line *lines, size_t count, const entry *root)
{
    for (size_t i = 0; i < count; i++)
        if (lines[i].is_wrapped && (!root || lines[i].table == root->stmt_list.number))
            return true;
    return false;
}

void weft__unwrap_lines(const weft__dwarf *dwarf, weft__source_line *lines, size_t count)
{
    search *in = has_wrapped(lines, count, NULL) ? calloc(1, sizeof *in) : NULL;
    if (!in)
        return;
    in->lines = lines;
    in->count = count;
    for (weft__section rest = dwarf->info; rest.size;) {
        in->unit = weft__read_unit(dwarf, &rest);
        if (in->unit.version < 3 || in->unit.version > 5)
            continue;
        read_header(in);
        for (bool is_wanted = has_wrapped(lines, count, &in->root); is_wanted && in->unit.rest.size;) {
            entry each = next_entry(in);
            if (each.tag == TAG_INLINED_SUBROUTINE)
                cover_call(in, &each);
        }
    }
    free(in);
}
