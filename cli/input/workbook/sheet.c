#include "input/workbook/sheet.h"

#include "input/workbook/formula.h"
#include "input/workbook/xml.h"

#include <stdlib.h>
#include <string.h>

typedef enum { CELL_NUMBER, CELL_SHARED_STRING, CELL_BOOLEAN, CELL_TEXT } cell_type;

typedef struct {
    zip_reader *zip;
    cell_store *cells;
    const number_styles *styles;
    bool in_rows, in_phonetic;
    cell_position position;      /* of the current cell */
    cell_position next_position; /* of a cell that does not give its own */
    int64_t next_row;            /* likewise */
    cell_type type;              /* this and the rest are of the current cell */
    size_t style;                /* an index into `styles` */
    int64_t shared_formula;      /* its number, or -1 */
    strbuf value, formula, text;
} sheet_reader;

/* Returns -1 unless `text` is a number below `limit`. */
static int64_t parse_index(const char *text, int64_t limit)
{
    char *end = NULL;
    int64_t number = strtoll(text, &end, 10);
    return end > text && !*end && number >= 0 && number < limit ? number : -1;
}

/* "_x000D_" is a carriage return, and "_x005F_" an underscore. Writers escape other control characters in this way too,
 * and those stay as they are, since text has no place for them. */
static const char *unescape(strbuf *out, const char *text)
{
    strbuf_resize(out, 0);
    for (const char *mark; (mark = strstr(text, "_x00")) != NULL;) {
        bool is_escape = strspn(mark + 2, "0123456789ABCDEFabcdef") == 4 && mark[6] == '_';
        unsigned long code = is_escape ? strtoul(mark + 2, NULL, 16) : 0;
        bool is_text = (code >= ' ' && code <= '~') || code == '\t' || code == '\n' || code == '\r';
        strbuf_add(out, text, (size_t)(mark - text));
        strbuf_add(out, &(char){is_text ? (char)code : '_'}, 1);
        text = mark + (is_text ? strlen("_x000D_") : 1);
    }
    strbuf_add_string(out, text);
    return out->data;
}

/* Rich text comes in runs, each with a <t>. Those within <rPh> only say how the rest is pronounced. */
static strbuf *start_in_string(sheet_reader *reader, const char *name)
{
    reader->in_phonetic |= strcmp(name, "rPh") == 0;
    return strcmp(name, "t") == 0 && !reader->in_phonetic ? &reader->value : NULL;
}

static void start_row(sheet_reader *reader, const char *number)
{
    int64_t row = *number ? parse_index(number, SHEET_ROWS + 1) - 1 : reader->next_row;
    if (row < 0 || row >= SHEET_ROWS)
        workbook_is_damaged(reader->zip, "a row is outside the sheet");
    reader->next_row = row + 1;
    reader->next_position = row * SHEET_COLUMNS;
}

static void start_cell(sheet_reader *reader, const char **attributes)
{
    const char *name = xml_attribute(attributes, "r");
    reader->position = *name ? parse_cell_name(&name, 0, 0) : reader->next_position;
    if (reader->position < 0 || reader->position / SHEET_COLUMNS >= SHEET_ROWS || *name)
        workbook_is_damaged(reader->zip, "a cell is outside the sheet");
    reader->next_position = reader->position + 1;
    const char *type = xml_attribute(attributes, "t");
    reader->type = !*type || strcmp(type, "n") == 0 ? CELL_NUMBER
                   : strcmp(type, "s") == 0         ? CELL_SHARED_STRING
                   : strcmp(type, "b") == 0         ? CELL_BOOLEAN
                                                    : CELL_TEXT;
    reader->style = strtoul(xml_attribute(attributes, "s"), NULL, 10);
    reader->shared_formula = -1;
    strbuf_resize(&reader->value, 0);
    strbuf_resize(&reader->formula, 0);
}

static const char *text_of_cell(sheet_reader *reader)
{
    const char *value = reader->value.data;
    if (reader->type == CELL_TEXT)
        return unescape(&reader->text, value);
    if (reader->type == CELL_BOOLEAN)
        return *value == '0' || *value == 'f' ? "FALSE" : "TRUE";
    if (reader->type == CELL_NUMBER) {
        strbuf_resize(&reader->text, 0);
        add_number(&reader->text, reader->styles, reader->style, value);
        return reader->text.data;
    }
    const char *text = cells_string(reader->cells, parse_index(value, INT32_MAX));
    if (!text)
        workbook_is_damaged(reader->zip, "a cell's text is missing");
    return text;
}

/* openpyxl saves no value for a formula, and XlsxWriter saves 0, which one that joins text cannot give. */
static bool lacks_value(const sheet_reader *reader, const char *formula)
{
    const char *value = strbuf_string(&reader->value);
    return reader->type == CELL_NUMBER && (!*value || (strcmp(value, "0") == 0 && formula_gives_text(formula)));
}

static void end_cell(sheet_reader *reader)
{
    sheet_cell cell = {.position = reader->position, .origin = reader->position};
    cell.text = reader->value.length ? text_of_cell(reader) : NULL;
    cell.formula = reader->formula.length ? reader->formula.data : NULL;
    if (reader->shared_formula >= 0 && cell.formula)
        cells_add_formula(reader->cells, reader->shared_formula, cell.formula, cell.position);
    else if (reader->shared_formula >= 0)
        cell.formula = cells_formula(reader->cells, reader->shared_formula, &cell.origin);

    if (cell.formula && lacks_value(reader, cell.formula))
        cell.text = NULL;
    else if (cell.formula && !(cell.text && formula_has_link(cell.formula)))
        cell.formula = NULL;
    if ((cell.formula || (cell.text && *cell.text)) && !cells_add(reader->cells, &cell))
        workbook_is_damaged(reader->zip, "two cells have the same place");
}

/* A link without an id leads to another cell. Excel keeps a URL's fragment apart, as its location. */
static void add_hyperlink(sheet_reader *reader, const char **attributes)
{
    const char *id = xml_attribute(attributes, "id");
    if (!*id)
        return;
    const char *range = xml_attribute(attributes, "ref");
    cell_position first = parse_cell_name(&range, 0, 0);
    cell_position last = first;
    if (*range == ':') {
        range++;
        last = parse_cell_name(&range, 0, 0);
    }
    const char *target = cells_target(reader->cells, id);
    if (!target || first < 0 || last < 0) {
        workbook_is_damaged(reader->zip, "a hyperlink lacks its cell or its target");
    } else if (starts_with(target, "http://") || starts_with(target, "https://")) {
        const char *fragment = xml_attribute(attributes, "location");
        strbuf_set(&reader->text, strview_of(target));
        if (*fragment && !strchr(target, '#'))
            strbuf_printf(&reader->text, "#%s", fragment);
        if (!cells_link(reader->cells, first, last, reader->text.data))
            workbook_is_damaged(reader->zip, "too many hyperlinks overlap");
    }
}

static strbuf *on_start(void *arg, const char *name, const char **attributes)
{
    sheet_reader *reader = arg;
    if (!reader->in_rows) {
        reader->in_rows = strcmp(name, "sheetData") == 0;
        if (strcmp(name, "hyperlink") == 0)
            add_hyperlink(reader, attributes);
    } else if (strcmp(name, "c") == 0) {
        start_cell(reader, attributes);
    } else if (strcmp(name, "v") == 0 || strcmp(name, "is") == 0) {
        strbuf_resize(&reader->value, 0);
        return *name == 'v' ? &reader->value : NULL;
    } else if (strcmp(name, "f") == 0) {
        reader->shared_formula = parse_index(xml_attribute(attributes, "si"), INT32_MAX);
        return &reader->formula;
    } else if (strcmp(name, "row") == 0) {
        start_row(reader, xml_attribute(attributes, "r"));
    } else {
        return start_in_string(reader, name);
    }
    return NULL;
}

static void on_end(void *arg, const char *name)
{
    sheet_reader *reader = arg;
    if (reader->in_rows && strcmp(name, "c") == 0)
        end_cell(reader);
    reader->in_phonetic &= strcmp(name, "rPh") != 0;
    reader->in_rows &= strcmp(name, "sheetData") != 0;
}

static strbuf *on_string_start(void *reader, const char *name, const char **attributes)
{
    (void)attributes;
    return start_in_string(reader, name);
}

static void on_string_end(void *arg, const char *name)
{
    sheet_reader *reader = arg;
    reader->in_phonetic &= strcmp(name, "rPh") != 0;
    if (strcmp(name, "si") == 0) {
        cells_add_string(reader->cells, unescape(&reader->text, strbuf_string(&reader->value)));
        strbuf_resize(&reader->value, 0);
    }
}

static bool read_with(sheet_reader reader, const char *part, xml_visitor visitor)
{
    bool read = xml_read_part(reader.zip, part, &visitor, &reader);
    strbuf_free(&reader.value);
    strbuf_free(&reader.formula);
    strbuf_free(&reader.text);
    return read;
}

bool read_shared_strings(zip_reader *zip, const char *part, cell_store *cells)
{
    return read_with((sheet_reader){.zip = zip, .cells = cells}, part, (xml_visitor){on_string_start, on_string_end});
}

bool read_sheet(zip_reader *zip, const char *part, const number_styles *styles, cell_store *cells)
{
    return read_with((sheet_reader){.zip = zip, .cells = cells, .styles = styles}, part,
                     (xml_visitor){on_start, on_end});
}
