#include "input/workbook.h"

#include "base/printable.h"
#include "input/workbook/formula.h"
#include "input/workbook/package.h"

#include <string.h>

#define MAX_NAME_SHOWN 60

typedef struct {
    list_source source;
    cell_store *cells;
    strbuf description;
    int64_t row; /* the one being written */
    size_t column;
    bool has_cell; /* in that row */
    strbuf text, link;
} sheet_source;

static void add_marked(strbuf *out, const char *text)
{
    size_t start = out->length;
    strbuf_add_string(out, text);
    for (char *at = out->data + start; (at = strpbrk(at, "\r\n")) != NULL;)
        *at = *at == '\r' ? SHEET_CR : SHEET_LF;
}

static void add_repeated(strbuf *out, char mark, size_t times)
{
    memset(strbuf_room(out, times), mark, times);
    strbuf_resize(out, out->length + times);
}

/* Rows are as wide as the sheet, as they are when it is saved as CSV. Past INPUT_MAX_COLUMNS, the padding would be
 * wasted. */
static void end_rows(sheet_source *sheet, int64_t next_row, strbuf *out)
{
    size_t width = cells_width(sheet->cells);
    if (sheet->has_cell && width <= INPUT_MAX_COLUMNS)
        add_repeated(out, SHEET_DELIMITER, width - 1 - sheet->column);
    add_repeated(out, '\n', (size_t)(next_row - sheet->row));
    sheet->row = next_row;
    sheet->column = 0;
    sheet->has_cell = false;
}

/* A formula that has no value and cannot be worked out is shown as it was typed. */
static void apply_formula(sheet_source *sheet, sheet_cell *cell)
{
    strbuf_resize(&sheet->text, 0);
    strbuf_resize(&sheet->link, 0);
    bool known = formula_evaluate(sheet->cells, cell, &sheet->text, &sheet->link);
    if (!known) {
        strbuf_set(&sheet->text, strview_of("="));
        strbuf_add_string(&sheet->text, cell->formula);
    }
    if (!cell->text)
        cell->text = strbuf_string(&sheet->text);
    const char *link = strbuf_string(&sheet->link);
    if (*link ? *link != '#' && !starts_with(link, "mailto:")
              : !known && !cell->link && formula_has_link(cell->formula))
        cell->link = link;
}

static void add_cell(sheet_source *sheet, sheet_cell *cell, strbuf *out)
{
    size_t column = (size_t)(cell->position % SHEET_COLUMNS);
    if (cell->position / SHEET_COLUMNS > sheet->row)
        end_rows(sheet, cell->position / SHEET_COLUMNS, out);
    add_repeated(out, SHEET_DELIMITER, column - sheet->column);
    sheet->column = column;
    sheet->has_cell = true;
    if (cell->formula)
        apply_formula(sheet, cell);
    add_marked(out, cell->text);
    if (cell->link) {
        add_repeated(out, SHEET_LINK, 1);
        add_marked(out, cell->link);
    }
}

static bool read_rows(list_source *source, strbuf *out, bool may_wait)
{
    (void)may_wait;
    sheet_source *sheet = (sheet_source *)source;
    for (size_t start = out->length; out->length - start < SOURCE_CHUNK;) {
        sheet_cell cell;
        if (cells_next(sheet->cells, &cell)) {
            add_cell(sheet, &cell, out);
            continue;
        }
        if (source->status != INPUT_ROW)
            return out->length > start;
        end_rows(sheet, sheet->row + 1, out);
        source->status = INPUT_END;
        break;
    }
    return true;
}

static void close_sheet(list_source *source)
{
    sheet_source *sheet = (sheet_source *)source;
    cells_close(sheet->cells);
    strbuf_free(&sheet->description);
    strbuf_free(&sheet->text);
    strbuf_free(&sheet->link);
}

static const source_kind sheet_kind = {.read = read_rows, .close = close_sheet};

list_source *workbook_open(list_source *inner, zip_reader *zip)
{
    sheet_source *sheet = source_wrap(inner, &sheet_kind, sizeof *sheet);
    sheet->cells = cells_open(&sheet->source);
    zip->owner = &sheet->source;
    sheet_choice choice = {0};
    read_first_sheet(zip, sheet->cells, &choice);
    zip_close(zip);

    strbuf_add_string(&sheet->description, "sheet \"");
    strbuf_add_printable(&sheet->description, strbuf_string(&choice.name), MAX_NAME_SHOWN);
    strbuf_add_string(&sheet->description, "\"");
    if (choice.sheets > 1)
        strbuf_printf(&sheet->description, ", the first of %zu", choice.sheets);
    if (choice.sheets > 1 && cells_width(sheet->cells) == 0)
        source_fail(&sheet->source, "%s, is empty; move the sheet with the URLs to the front", sheet->description.data);
    strbuf_free(&choice.name);
    return &sheet->source;
}

const char *workbook_description(const list_source *source)
{
    return source->kind == &sheet_kind ? ((const sheet_source *)source)->description.data : NULL;
}
