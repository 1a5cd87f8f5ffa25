/* Each unit of .debug_line is a header that lists its files, and a program whose rows map addresses to lines. The names
 * are those of DWARF 5, section 6.2. */
#include "inspect/line_table.h"
#include <string.h>

enum { LNS_EXTENDED, LNS_COPY, LNS_ADVANCE_PC, LNS_ADVANCE_LINE, LNS_SET_FILE, LNS_CONST_ADD_PC = 8, LNS_FIXED_PC };
enum { LNE_END_SEQUENCE = 1, LNE_SET_ADDRESS };
enum { LNCT_PATH = 1, LNCT_DIRECTORY_INDEX };
enum { FORM_DATA2 = 0x05, FORM_STRING = 0x08, FORM_DATA1 = 0x0b, FORM_STRP = 0x0e, FORM_UDATA = 0x0f };
enum { FORM_DATA16 = 0x1e, FORM_LINE_STRP = 0x1f };

typedef weft__section cursor; /* what is left to read; past its end come zeros */

typedef struct unit {
    const weft__line_tables *tables;
    uint64_t version, offset_size, instruction_size, line_range, opcode_base;
    int8_t line_base;
    cursor operand_counts, names, program;
} unit;

typedef struct entry {
    const char *path;
    uint64_t directory;
} entry;

typedef struct row {
    uint64_t address, file, line;
} row;

static cursor take(cursor *from, uint64_t size)
{
    cursor taken = {from->data, size < from->size ? size : from->size};
    if (taken.size)
        *from = (cursor){from->data + taken.size, from->size - taken.size};
    return taken;
}

static uint64_t fixed(cursor *from, uint64_t size)
{
    cursor bytes = take(from, size);
    uint64_t value = 0;
    while (bytes.size)
        value = value << 8 | bytes.data[--bytes.size];
    return value;
}

static uint64_t leb128(cursor *from, bool is_signed)
{
    uint64_t value = 0, weight = 1, byte;
    do {
        byte = fixed(from, 1);
        value += (byte & 0x7f) * weight;
        weight <<= 7;
    } while (byte & 0x80);
    return is_signed && byte & 0x40 ? value - weight : value;
}

/* NULL if it has no end. */
static const char *string(cursor *from)
{
    const uint8_t *start = from->data, *end = from->size ? memchr(start, 0, from->size) : NULL;
    take(from, end ? (uint64_t)(end - start) + 1 : from->size);
    return end ? (const char *)start : NULL;
}

static const char *string_at(cursor table, uint64_t offset)
{
    take(&table, offset);
    return string(&table);
}

static void read_field(const unit *in, cursor *from, cursor *format, entry *into)
{
    uint64_t content = leb128(format, false), form = leb128(format, false), number = 0;
    const char *text = NULL;
    if (form == FORM_STRING)
        text = string(from);
    else if (form == FORM_STRP || form == FORM_LINE_STRP)
        text =
            string_at(form == FORM_STRP ? in->tables->strings : in->tables->line_strings, fixed(from, in->offset_size));
    else if (form == FORM_UDATA)
        number = leb128(from, false);
    else /* After a form of unknown size, nothing can be read. */
        number = fixed(from, form == FORM_DATA1 ? 1 : form == FORM_DATA2 ? 2 : form == FORM_DATA16 ? 16 : from->size);
    if (content == LNCT_PATH)
        into->path = text;
    if (content == LNCT_DIRECTORY_INDEX)
        into->directory = number;
}

/* These two read past a whole list of directories or files, and return the one with that index. */

static entry find_in_version_5(const unit *in, cursor *from, uint64_t index)
{
    uint64_t fields = fixed(from, 1);
    const cursor formats = *from;
    for (uint64_t i = 0; i < 2 * fields; i++)
        leb128(from, false);
    entry found = {0};
    for (uint64_t i = 0, count = leb128(from, false); i < count && fields && from->size; i++) {
        cursor format = formats;
        for (uint64_t field = 0; field < fields; field++)
            read_field(in, from, &format, i == index ? &found : &(entry){0});
    }
    return found;
}

static entry find_in_version_2(cursor *from, uint64_t index, bool has_files)
{
    entry found = {0}, each = {0};
    for (uint64_t i = 1; (each.path = string(from)) && *each.path; i++) {
        if (has_files) {
            each.directory = leb128(from, false);
            leb128(from, false); /* time */
            leb128(from, false); /* size */
        }
        found = i == index ? each : found;
    }
    return found;
}

static entry find(const unit *in, uint64_t index, bool is_file)
{
    cursor names = in->names;
    entry directory = in->version < 5 ? find_in_version_2(&names, index, false) : find_in_version_5(in, &names, index);
    if (!is_file)
        return directory;
    return in->version < 5 ? find_in_version_2(&names, index, true) : find_in_version_5(in, &names, index);
}

/* A file lies in a directory, and that in the compiler's own, which only version 5 lists. */
static void fill(const unit *in, row from, weft__source_line *line)
{
    entry file = find(in, from.file, true);
    const char *parts[] = {file.directory ? find(in, 0, false).path : NULL, find(in, file.directory, false).path,
                           file.path};
    line->number = file.path ? from.line : 0;
    bool is_absolute = false;
    for (int i = 2; i >= 0; i--) {
        line->path[i] = is_absolute ? NULL : parts[i];
        is_absolute |= parts[i] && parts[i][0] == '/';
    }
}

static size_t first_from(const weft__source_line *lines, size_t count, uint64_t address)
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
static bool step(unit *in, row *now, bool *ends)
{
    uint64_t opcode = fixed(&in->program, 1);
    if (opcode >= in->opcode_base) {
        now->address += (opcode - in->opcode_base) / in->line_range * in->instruction_size;
        now->line += (uint64_t)in->line_base + (opcode - in->opcode_base) % in->line_range;
        return true;
    }
    if (opcode == LNS_EXTENDED) {
        cursor operands = take(&in->program, leb128(&in->program, false));
        uint64_t extended = fixed(&operands, 1);
        if (extended == LNE_SET_ADDRESS)
            now->address = fixed(&operands, sizeof now->address);
        return *ends = extended == LNE_END_SEQUENCE;
    }
    if (opcode == LNS_ADVANCE_PC)
        now->address += leb128(&in->program, false) * in->instruction_size;
    else if (opcode == LNS_ADVANCE_LINE)
        now->line += leb128(&in->program, true);
    else if (opcode == LNS_SET_FILE)
        now->file = leb128(&in->program, false);
    else if (opcode == LNS_CONST_ADD_PC)
        now->address += (255 - in->opcode_base) / in->line_range * in->instruction_size;
    else if (opcode == LNS_FIXED_PC)
        now->address += fixed(&in->program, 2);
    else
        for (unsigned i = 0; opcode <= in->operand_counts.size && i < in->operand_counts.data[opcode - 1]; i++)
            leb128(&in->program, false);
    return opcode == LNS_COPY;
}

/* One sequence of rows, whose addresses rise. Code that the linker has dropped begins at 0. */
static void run_sequence(unit *in, weft__source_line *lines, size_t count)
{
    row now = {.file = 1, .line = 1};
    bool ends = false;
    while (in->program.size && !step(in, &now, &ends))
        continue;
    size_t next = now.address ? first_from(lines, count, now.address) : count;
    for (row last = now; in->program.size && !ends;) {
        if (!step(in, &now, &ends))
            continue;
        for (; next < count && lines[next].address < now.address; next++)
            fill(in, last, &lines[next]);
        last = now;
    }
}

static unit next_unit(const weft__line_tables *tables, cursor *from)
{
    uint64_t size = fixed(from, 4);
    unit made = {.tables = tables, .offset_size = size == UINT32_MAX ? 8 : 4};
    made.program = take(from, size == UINT32_MAX ? fixed(from, 8) : size);
    made.version = fixed(&made.program, 2);
    take(&made.program, made.version >= 5 ? 2 : 0); /* the sizes of addresses and segments */
    cursor header = take(&made.program, fixed(&made.program, made.offset_size));
    made.instruction_size = fixed(&header, 1);
    take(&header, made.version >= 4 ? 2 : 1); /* operations in an instruction, and default_is_stmt */
    made.line_base = (int8_t)fixed(&header, 1);
    made.line_range = fixed(&header, 1);
    made.opcode_base = fixed(&header, 1);
    made.operand_counts = take(&header, made.opcode_base - 1);
    made.names = header;
    return made;
}

void weft__find_lines(const weft__line_tables *tables, weft__source_line *lines, size_t count)
{
    for (cursor rest = tables->lines; rest.size;) {
        unit in = next_unit(tables, &rest);
        while (in.version >= 2 && in.version <= 5 && in.line_range && in.program.size)
            run_sequence(&in, lines, count);
    }
}
