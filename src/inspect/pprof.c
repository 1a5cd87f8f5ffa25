/* Messages may come in any order, so each string is written when it is needed. Locations come last, since the lines of
 * all addresses in a file are looked up at once. */
#include "inspect/pprof.h"
#include "inspect/dwarf.h"
#include "inspect/dwarf_inlines.h"
#include "inspect/dwarf_lines.h"
#include "inspect/wording.h"
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SAMPLE_TYPE = 1, SAMPLE, MAPPING, LOCATION, FUNCTION, STRING, DURATION = 10 };
enum { VARINT, LENGTH_DELIMITED = 2 };
enum { BUILD_ID_OFFSET = 16 }; /* in its note: three words, and "GNU" */

static void put_varint(weft__text *to, uint64_t value)
{
    do {
        unsigned char byte = (unsigned char)((value & 0x7f) | (value > 0x7f ? 0x80 : 0));
        weft__append(to, &byte, 1);
    } while (value >>= 7);
}

static void put_number(weft__text *to, unsigned field, uint64_t value)
{
    put_varint(to, field << 3 | VARINT);
    put_varint(to, value);
}

/* Frees the message. */
static void put_message(weft__text *to, unsigned field, weft__text message)
{
    put_varint(to, field << 3 | LENGTH_DELIMITED);
    put_varint(to, message.size);
    weft__append(to, message.data, message.size);
    to->out_of_memory |= message.out_of_memory;
    free(message.data);
}

/* A message of numbers in the fields 1, 2 and so on. */
#define NUMBERS(...) numbers((const uint64_t[]){__VA_ARGS__}, sizeof((uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t))

static weft__text numbers(const uint64_t *values, unsigned count)
{
    weft__text message = {0};
    for (unsigned i = 0; i < count; i++)
        put_number(&message, i + 1, values[i]);
    return message;
}

/* Frees the text, and returns its index. The empty string must come first. */
static uint64_t add_text(weft__pprof *profile, weft__text text)
{
    if (!profile->strings)
        put_message(&profile->out, STRING, (weft__text){0});
    put_message(&profile->out, STRING, text);
    return ++profile->strings;
}

static uint64_t add_string(weft__pprof *profile, const char *string)
{
    weft__text text = {0};
    weft__print(&text, "%s", string);
    return add_text(profile, text);
}

void weft__pprof_add_column(weft__pprof *profile, const char *type, const char *unit)
{
    uint64_t type_index = add_string(profile, type), unit_index = add_string(profile, unit);
    put_message(&profile->out, SAMPLE_TYPE, NUMBERS(type_index, unit_index));
    profile->columns++;
}

void weft__pprof_set_duration(weft__pprof *profile, weft_duration duration)
{
    put_number(&profile->out, DURATION, (uint64_t)duration);
}

static uint64_t location_of(weft__pprof *profile, uintptr_t address)
{
    const weft__code_list *entry = weft__code_list_of(&profile->locations, &address, 1);
    profile->out.out_of_memory |= !entry;
    return entry ? entry->number : 0;
}

void weft__pprof_add_sample(weft__pprof *profile, const weft__pprof_sample *sample)
{
    weft__text message = {0};
    for (size_t i = 0; i < sample->depth; i++)
        put_number(&message, 1, location_of(profile, sample->frames[i]));
    /* The task's own function is missing if it has not started, or has left by a tail call. */
    if (!sample->depth || (sample->task && weft__symbol_at(profile->map, sample->frames[sample->depth - 1]).name !=
                                               weft__symbol_at(profile->map, sample->task).name))
        put_number(&message, 1, location_of(profile, sample->task));
    for (size_t i = 0; i < profile->columns; i++)
        put_number(&message, 2, sample->values[i]);
    uint64_t key = add_string(profile, sample->key), label = add_string(profile, sample->label);
    put_message(&message, 3, NUMBERS(key, label));
    put_message(&profile->out, SAMPLE, message);
}

/* pprof looks in a copy of the file for what the mapping does not claim to have. */
static void add_mapping(weft__pprof *profile, uint64_t id, const weft__code_segment *code, bool has_lines)
{
    char *program = code->path[0] ? NULL : realpath("/proc/self/exe", NULL);
    uint64_t path = add_string(profile, program ? program : code->path);
    free(program);
    weft__section note = weft__section_at(profile->map, code->start, ".note.gnu.build-id");
    weft__text digits = {0};
    for (size_t i = BUILD_ID_OFFSET; i < note.size; i++)
        weft__print(&digits, "%02x", note.data[i]);
    uint64_t build_id = add_text(profile, digits), in_page = code->start % (uintptr_t)getpagesize();
    put_message(&profile->out, MAPPING,
                NUMBERS(id, code->start - in_page, code->end, code->offset - in_page, path, build_id, has_lines,
                        has_lines, has_lines));
}

/* With a function of its own, which pprof merges with others of that name. */
static void add_location(weft__pprof *profile, uint64_t mapping, uintptr_t address, const weft__source_line *line)
{
    const char *symbol = weft__symbol_at(profile->map, address).name;
    weft__text name = {0}, path = {0};
    weft__print_symbol(&name, symbol ? symbol : "?");
    for (size_t i = 0; line->number && i < sizeof line->path.parts / sizeof *line->path.parts; i++)
        if (line->path.parts[i])
            weft__print(&path, "%s%s", path.size ? "/" : "", line->path.parts[i]);
    uint64_t id = location_of(profile, address), name_index = add_text(profile, name);
    uint64_t path_index = add_text(profile, path);
    put_message(&profile->out, FUNCTION, NUMBERS(id, name_index, 0, path_index));
    weft__text location = NUMBERS(id, mapping, address);
    put_message(&location, 4, NUMBERS(id, line->number));
    put_message(&profile->out, LOCATION, location);
}

static weft__dwarf dwarf_at(weft__code_map *map, uintptr_t address)
{
    return (weft__dwarf){
        .line = weft__section_at(map, address, ".debug_line"),
        .line_str = weft__section_at(map, address, ".debug_line_str"),
        .str = weft__section_at(map, address, ".debug_str"),
        .info = weft__section_at(map, address, ".debug_info"),
        .abbrev = weft__section_at(map, address, ".debug_abbrev"),
        .addr = weft__section_at(map, address, ".debug_addr"),
        .ranges = weft__section_at(map, address, ".debug_ranges"),
        .rnglists = weft__section_at(map, address, ".debug_rnglists"),
    };
}

/* Adds those of the sorted `lines` that lie in the code, and takes them out. Returns how many are left. */
static size_t add_file(weft__pprof *profile, uint64_t id, const weft__code_segment *code, weft__source_line *lines,
                       size_t count)
{
    size_t first = 0, end;
    while (first < count && lines[first].address < code->start)
        first++;
    for (end = first; end < count && lines[end].address < code->end; end++)
        lines[end].address -= code->bias;
    if (first == end && id > 1) /* pprof takes the first mapping for the program */
        return count;
    weft__dwarf dwarf = dwarf_at(profile->map, code->start);
    weft__find_lines(&dwarf, lines + first, end - first);
    weft__unwrap_lines(&dwarf, lines + first, end - first);
    add_mapping(profile, id, code, dwarf.line.size > 0);
    for (size_t i = first; i < end; i++)
        add_location(profile, id, lines[i].address + code->bias, &lines[i]);
    memmove(lines + first, lines + end, (count - end) * sizeof *lines);
    return count - (end - first);
}

static int compare_lines(const void *left, const void *right)
{
    const weft__source_line *a = left, *b = right;
    WEFT__COMPARE_BY(a, b, address);
    return 0;
}

static void add_locations(weft__pprof *profile)
{
    weft__source_line *lines = calloc(profile->locations.count + 1, sizeof *lines);
    profile->out.out_of_memory |= !lines;
    if (!lines)
        return;
    size_t count = 0;
    for (const weft__code_list *each = profile->locations.newest; each; each = each->older)
        lines[count++].address = each->at[0];
    qsort(lines, count, sizeof *lines, compare_lines);
    const weft__code_segment *code;
    for (size_t i = 0; (code = weft__code_of_file(profile->map, i)); i++)
        count = add_file(profile, i + 1, code, lines, count);
    for (size_t i = 0; i < count; i++)
        add_location(profile, 0, lines[i].address, &lines[i]);
    free(lines);
}

int weft__pprof_finish(weft__pprof *profile, int fd)
{
    if (!profile->out.out_of_memory)
        add_locations(profile);
    weft__code_lists_free(&profile->locations);
    return weft__text_finish(&profile->out, fd);
}
