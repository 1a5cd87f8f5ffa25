#include "input/stray_quotes.h"

#include "input/evidence.h"

#include <string.h>

/* A bare host name is evidence only in a column of them. */
static bool is_url_in_place(const row_shape *shape, strview cell, size_t column)
{
    bool knows_layout = shape->width > 0;
    if (knows_layout && column != shape->url_column)
        return false;
    strbuf copy = {0};
    value_kind kind = kind_of_value(strbuf_set(&copy, cell));
    strbuf_free(&copy);
    return kind == VALUE_FULL_URL || (kind == VALUE_BARE_URL && knows_layout && !shape->has_full_urls);
}

/* Whether `text`, one line of a cell, is a whole row when `before` and `after` cells are added around it. */
static bool is_whole_row(const row_shape *shape, const table_record *record, strview text, size_t before, size_t after)
{
    const char *end = text.data + text.length;
    size_t width = shape->width ? shape->width : record->count;
    size_t column = before;
    bool has_url = false;
    for (const char *cell = text.data; cell <= end; column++) {
        const char *cell_end = memchr(cell, shape->delimiter, (size_t)(end - cell));
        cell_end = cell_end ? cell_end : end;
        if (column > before && *cell == ' ' && !shape->is_spaced && shape->delimiter != '\t')
            return false; /* "https://example.com, or ask" */
        has_url |= is_url_in_place(shape, (strview){cell, (size_t)(cell_end - cell)}, column);
        cell = cell_end + 1;
    }
    return has_url && column + after == width && (width > 1 || shape->width == 1);
}

bool has_swallowed_row(const table_record *record, const row_shape *shape)
{
    for (size_t c = 0; c < record->count; c++) {
        const char *cell = record_cell(record, c);
        if (!strpbrk(cell, "\r\n"))
            continue;
        for (const char *line = cell, *end = NULL; !end || *end; line = end + 1) {
            end = line + strcspn(line, "\r\n");
            strview text = {line, (size_t)(end - line)};
            if (is_whole_row(shape, record, text, line == cell ? c : 0, *end ? 0 : record->count - 1 - c))
                return true;
        }
    }
    return false;
}
