/* Each unit of .debug_line is a header that lists its files, and a program whose rows map addresses to lines. */
#include "inspect/dwarf_lines.h"
#include "inspect/dwarf_reader.h"
#include <string.h>

enum { LNS_EXTENDED, LNS_COPY, LNS_ADVANCE_PC, LNS_ADVANCE_LINE, LNS_SET_FILE, LNS_CONST_ADD_PC = 8, LNS_FIXED_PC };
enum { LNE_END_SEQUENCE = 1, LNE_SET_ADDRESS };
enum { LNCT_PATH = 1, LNCT_DIRECTORY_INDEX };

typedef struct table {
    weft__dwarf_unit unit; /* what is left of it is the program */
    uint64_t offset, instruction_size, line_range, opcode_base;
    int8_t line_base;
    weft__section operand_counts, names;
} table;

typedef struct entry {
    const char *path;
    uint64_t directory;
} entry;

typedef struct row {
    uint64_t address, file, line;
} row;

static void read_field(const table *in, weft__section *from, weft__section *format, entry *into)
{
    uint64_t content = weft__read_uleb(format);
    weft__dwarf_value value = weft__read_value(&in->unit, from, weft__read_uleb(format));
    if (content == LNCT_PATH)
        into->path = value.text;
    if (content == LNCT_DIRECTORY_INDEX)
        into->directory = value.number;
}

/* These two read past a whole list of directories or files, and return the one with that index. */

static entry find_in_version_5(const table *in, weft__section *from, uint64_t index)
{
    uint64_t fields = weft__read_fixed(from, 1);
    const weft__section formats = *from;
    for (uint64_t i = 0; i < 2 * fields; i++)
        weft__read_uleb(from);
    entry found = {0};
    uint64_t count = weft__read_uleb(from), most = from->size;
    for (uint64_t i = 0; i < count && i < most; i++) {
        weft__section format = formats;
        for (uint64_t field = 0; field < fields; field++)
            read_field(in, from, &format, i == index ? &found : &(entry){0});
    }
    return found;
}

static entry find_in_version_2(weft__section *from, uint64_t index, bool has_files)
{
    entry found = {0}, each = {0};
    for (uint64_t i = 1; (each.path = weft__read_string(from)) && *each.path; i++) {
        if (has_files) {
            each.directory = weft__read_uleb(from);
            weft__read_uleb(from); /* time */
            weft__read_uleb(from); /* size */
        }
        found = i == index ? each : found;
    }
    return found;
}

static entry find(const table *in, uint64_t index, bool is_file)
{
    weft__section names = in->names;
    entry directory =
        in->unit.version < 5 ? find_in_version_2(&names, index, false) : find_in_version_5(in, &names, index);
    if (!is_file)
        return directory;
    return in->unit.version < 5 ? find_in_version_2(&names, index, true) : find_in_version_5(in, &names, index);
}

/* A file lies in a directory, and that in the compiler's own, which only version 5 lists. */
static weft__source_path path_of(const table *in, uint64_t index)
{
    entry file = find(in, index, true);
    weft__source_path path = {
        {file.directory ? find(in, 0, false).path : NULL, find(in, file.directory, false).path, file.path}};
    if (file.path && file.path[0] == '/')
        path.parts[0] = path.parts[1] = NULL;
    if (path.parts[1] && path.parts[1][0] == '/')
        path.parts[0] = NULL;
    return path;
}

bool weft__is_wrapper(const weft__source_path *path)
{
    for (size_t i = 1; i < 3; i++)
        if (path->parts[i] && (strstr(path->parts[i], "weft/cxx") || strstr(path->parts[i], "include/c++/")))
            return true;
    return false;
}

static void fill(const table *in, row from, weft__source_line *line)
{
    line->path = path_of(in, from.file);
    line->number = line->path.parts[2] ? from.line : 0;
    line->table = in->offset;
    line->is_wrapped = weft__is_wrapper(&line->path);
}

size_t weft__first_line_from(const weft__source_line *lines, size_t count, uint64_t address)
{
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        if (lines[middle].address < address)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

/* Does one instruction, and returns whether `now` is a row of the table. */
static bool step(table *in, row *now, bool *ends)
{
    uint64_t opcode = weft__read_fixed(&in->unit.rest, 1);
    if (opcode >= in->opcode_base) {
        now->address += (opcode - in->opcode_base) / in->line_range * in->instruction_size;
        now->line += (uint64_t)in->line_base + (opcode - in->opcode_base) % in->line_range;
        return true;
    }
    if (opcode == LNS_EXTENDED) {
        weft__section operands = weft__read_bytes(&in->unit.rest, weft__read_uleb(&in->unit.rest));
        uint64_t extended = weft__read_fixed(&operands, 1);
        if (extended == LNE_SET_ADDRESS)
            now->address = weft__read_fixed(&operands, sizeof now->address);
        return *ends = extended == LNE_END_SEQUENCE;
    }
    if (opcode == LNS_ADVANCE_PC)
        now->address += weft__read_uleb(&in->unit.rest) * in->instruction_size;
    else if (opcode == LNS_ADVANCE_LINE)
        now->line += weft__read_sleb(&in->unit.rest);
    else if (opcode == LNS_SET_FILE)
        now->file = weft__read_uleb(&in->unit.rest);
    else if (opcode == LNS_CONST_ADD_PC)
        now->address += (255 - in->opcode_base) / in->line_range * in->instruction_size;
    else if (opcode == LNS_FIXED_PC)
        now->address += weft__read_fixed(&in->unit.rest, 2);
    else
        for (unsigned i = 0; opcode <= in->operand_counts.size && i < in->operand_counts.data[opcode - 1]; i++)
            weft__read_uleb(&in->unit.rest);
    return opcode == LNS_COPY;
}

/* One sequence of rows, whose addresses rise. Code that the linker has dropped begins at 0. */
static void run_sequence(table *in, weft__source_line *lines, size_t count)
{
    row now = {.file = 1, .line = 1};
    bool ends = false;
    while (in->unit.rest.size && !step(in, &now, &ends))
        continue;
    size_t next = now.address ? weft__first_line_from(lines, count, now.address) : count;
    for (row last = now; in->unit.rest.size && !ends;) {
        if (!step(in, &now, &ends))
            continue;
        for (; next < count && lines[next].address < now.address; next++)
            fill(in, last, &lines[next]);
        last = now;
    }
}

static table next_table(const weft__dwarf *dwarf, weft__section *from)
{
    table made = {.offset = dwarf->line.size - from->size};
    made.unit = weft__read_unit(dwarf, from);
    weft__read_bytes(&made.unit.rest, made.unit.version >= 5 ? 2 : 0); /* the sizes of addresses and segments */
    weft__section header = weft__read_bytes(&made.unit.rest, weft__read_fixed(&made.unit.rest, made.unit.offset_size));
    made.instruction_size = weft__read_fixed(&header, 1);
    weft__read_bytes(&header, made.unit.version >= 4 ? 2 : 1); /* operations in an instruction, and default_is_stmt */
    made.line_base = (int8_t)weft__read_fixed(&header, 1);
    made.line_range = weft__read_fixed(&header, 1);
    made.opcode_base = weft__read_fixed(&header, 1);
    made.operand_counts = weft__read_bytes(&header, made.opcode_base - 1);
    made.names = header;
    return made;
}

void weft__find_lines(const weft__dwarf *dwarf, weft__source_line *lines, size_t count)
{
    for (weft__section rest = dwarf->line; rest.size;) {
        table in = next_table(dwarf, &rest);
        while (in.unit.version >= 2 && in.unit.version <= 5 && in.line_range && in.unit.rest.size)
            run_sequence(&in, lines, count);
    }
}

weft__source_path weft__source_file(const weft__dwarf *dwarf, uint64_t offset, uint64_t file)
{
    weft__section from = weft__section_from(dwarf->line, offset);
    table in = next_table(dwarf, &from);
    return path_of(&in, file);
}
