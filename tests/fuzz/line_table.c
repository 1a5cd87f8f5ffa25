/* The input stands for all three sections. */
#include "inspect/line_table.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    weft__source_line lines[] = {{.address = 1}, {.address = 0x1001}, {.address = 0x1008}, {.address = UINT64_MAX - 1}};
    const weft__section all = {data, size};
    weft__find_lines(&(weft__line_tables){all, all, all}, lines, sizeof lines / sizeof *lines);
    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++) {
        assert(!lines[i].number || lines[i].path[2]);
        for (size_t part = 0; part < 3; part++) {
            const char *text = lines[i].path[part];
            assert(!text || (text >= (const char *)data && text + strlen(text) < (const char *)data + size));
        }
    }
    return 0;
}
