/* The input is the sections, each after its size in two bytes. */
#include "fuzz.h"
#include "inspect/dwarf_inlines.h"
#include "inspect/dwarf_lines.h"
#include "inspect/dwarf_reader.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    weft__dwarf dwarf;
    weft__section rest = {data, size};
    weft__section *sections[] = {&dwarf.line,   &dwarf.line_str, &dwarf.str,    &dwarf.info,
                                 &dwarf.abbrev, &dwarf.addr,     &dwarf.ranges, &dwarf.rnglists};
    for (size_t i = 0; i < sizeof sections / sizeof(weft__section *); i++)
        *sections[i] = weft__read_bytes(&rest, weft__read_fixed(&rest, 2));

    enum { LINES = 8 };
    weft__source_line lines[LINES];
    for (size_t i = 0; i < LINES; i++)
        lines[i] = (weft__source_line){.address = 0x1000 + 4 * i};
    weft__find_lines(&dwarf, lines, LINES);
    weft__unwrap_lines(&dwarf, lines, LINES);
    for (size_t i = 0; i < LINES; i++) {
        assert(!lines[i].number || lines[i].path.parts[2]);
        for (size_t part = 0; part < 3; part++) {
            const char *text = lines[i].path.parts[part];
            assert(!text || (text >= (const char *)data && text + strlen(text) < (const char *)data + size));
        }
    }
    return 0;
}
