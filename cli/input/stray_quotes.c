/* Detects stray quotes. One that opens a cell and a later one that ends a cell are valid CSV, and merge all the rows
 * between them into one cell. Only the text of that cell reveals the mistake. */
#include "input/records.h"
#include "input/url_column.h"

#include <string.h>

/* A bare host name is evidence only in a column of them. */
static bool is_url_in_place(const record_reader *reader, strview cell, size_t column)
{
    bool knows_layout = reader->width > 0;
    if (knows_layout && column != reader->url_column)
        return false;
    strbuf copy = {0};
    value_kind kind = kind_of_value(strbuf_set(&copy, cell));
    strbuf_free(&copy);
    return kind == VALUE_FULL_URL || (kind == VALUE_BARE_URL && knows_layout && !reader->has_full_urls);
}

/* Whether `text`, one line of a cell, is a whole row when `before` and `after` cells are added around it. */
static bool is_whole_row(const record_reader *reader, strview text, size_t before, size_t after)
{
    const char *end = text.data + text.length;
    size_t width = reader->width ? reader->width : reader->record->count;
    size_t column = before;
    bool has_url = false;
    for (const char *cell = text.data; cell <= end; column++) {
        const char *cell_end = memchr(cell, reader->parser.delim_char, (size_t)(end - cell));
        cell_end = cell_end ? cell_end : end;
        if (column > before && *cell == ' ' && !reader->is_spaced && reader->parser.delim_char != '\t')
            return false; /* "https://example.com, or ask" */
        has_url |= is_url_in_place(reader, (strview){cell, (size_t)(cell_end - cell)}, column);
        cell = cell_end + 1;
    }
    return has_url && column + after == width && (width > 1 || reader->width == 1);
}

bool has_swallowed_row(const record_reader *reader)
{
    const table_record *record = reader->record;
    for (size_t c = 0; c < record->count; c++) {
        const char *cell = record_cell(record, c);
        if (!strpbrk(cell, "\r\n"))
            continue;
        for (const char *line = cell, *end = NULL; !end || *end; line = end + 1) {
            end = line + strcspn(line, "\r\n");
            strview text = {line, (size_t)(end - line)};
            if (is_whole_row(reader, text, line == cell ? c : 0, *end ? 0 : record->count - 1 - c))
                return true;
        }
    }
    return false;
}
