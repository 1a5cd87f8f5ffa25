/* CSV, TSV, their relatives, and the sheet of a workbook. */
#include "input/layout.h"

#include "base/json.h"
#include "base/memory.h"
#include "input/cell_link.h"
#include "input/workbook.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    input *in;
    char delimiter; /* as an option or a "sep=" line gave it, or 0 */
    table_layout layout;
    json_t *names; /* of the columns, made distinct */
    size_t url_column;
    bool has_full_urls; /* in the URL column */
    size_t named_width; /* a column past this one has no name in the header, and is left out where it is empty */
    record_reader reader;
    table_record record;
    json_t *others;
} table_state;

static const char *column_name(const table_state *table, size_t index)
{
    return json_string_value(json_array_get(table->names, index));
}

static strview header_cell(const table_state *table, size_t index)
{
    return strview_trim(strview_of(table->layout.header ? record_cell(table->layout.header, index) : ""));
}

/* An empty or repeated name gets the column's number. */
static void name_columns(table_state *table, size_t count)
{
    json_t *taken = allocated(json_object());
    strbuf name = {0};
    json_array_clear(table->names);
    for (size_t i = 0; i < count; i++) {
        strbuf_set(&name, header_cell(table, i));
        if (name.length == 0)
            strbuf_printf(&name, "column_%zu", i + 1);
        while (json_object_get(taken, name.data))
            strbuf_printf(&name, "_%zu", i + 1);
        json_object_set_new_nocheck(taken, name.data, json_null());
        json_array_append_new(table->names, allocated(json_string_nocheck(name.data)));
    }
    strbuf_free(&name);
    json_decref(taken);
}

static void choose_columns(table_state *table)
{
    const table_layout *layout = &table->layout;
    size_t count = layout->width < INPUT_MAX_COLUMNS ? layout->width : INPUT_MAX_COLUMNS;
    name_columns(table, count);
    column_evidence *columns = allocate((count + 1) * sizeof *columns);
    for (size_t c = 0; c < count; c++)
        columns[c].name = column_name(table, c);
    for (size_t i = layout->first_row; i < layout->sampled; i++)
        for (size_t c = 0; c < count && c < layout->sample[i].extent && !layout->sample[i].unsplit; c++)
            sample_value(&columns[c], record_target(&layout->sample[i], c));
    input *in = table->in;
    bool is_bare_list = count == 1 && !layout->header && !table->delimiter && !in->options.column;
    if (bind_columns(in, columns, count, &table->url_column) && is_bare_list && is_mostly_urls_with_names(columns))
        strbuf_add_string(&in->error, URLS_WITH_NAMES);
    table->has_full_urls = table->url_column != NO_COLUMN && columns[table->url_column].values[VALUE_FULL_URL] > 0;
    free(columns);
}

/* Two columns named "url" are ambiguous only if their values differ. */
static bool url_name_is_ambiguous(const table_state *table)
{
    const table_layout *layout = &table->layout;
    if (!layout->header || table->url_column == NO_COLUMN || table->in->options.column)
        return false;
    const char *name = column_name(table, table->url_column);
    for (size_t c = table->url_column + 1; c < layout->header->extent; c++)
        for (size_t i = layout->first_row; i < layout->sampled && strview_is(header_cell(table, c), name); i++)
            if (strcmp(record_cell(&layout->sample[i], c), record_cell(&layout->sample[i], table->url_column)) != 0)
                return true;
    return false;
}

/* Whether --url refers to its columns only by number. Then neither a name nor a URL tells a header from a row. */
static bool template_is_numbered(const input *in)
{
    for (size_t i = 0; i < in->pattern.count; i++)
        if (column_number(in->pattern.fields[i].name) == NO_COLUMN)
            return false;
    FOR_EACH (slot, in->request.slots)
        if (!in->pattern.count && column_number(slot->name) == NO_COLUMN)
            return false;
    return in->options.url_template;
}

/* Sets the reader's error if the layout cannot be used. */
static void check_layout(table_state *table)
{
    const table_layout *layout = &table->layout;
    const table_record *header = layout->header;
    strbuf *error = &table->in->error;
    if (table->in->options.header_line && (!header || header->line != (int64_t)table->in->options.header_line))
        strbuf_printf(error, "no row starts on line %zu, which --header-line names", table->in->options.header_line);
    else if (header && header->problem)
        strbuf_printf(error, "line %lld: %s", (long long)header->line, header->problem);
    else if (layout->width == 0)
        strbuf_printf(error, "line %lld: %s", (long long)layout->sample[0].line, layout->sample[0].problem);
    else if (!table->in->options.no_header && !table->in->options.header_line && template_is_numbered(table->in))
        strbuf_add_string(error, "--url numbers its columns, so say whether there is a header: add --no-header, or "
                                 "--header-line 1");
    else if (layout->tied_delimiter)
        strbuf_printf(error, "the cells could be separated by '%c' or by '%c'; choose one with --delimiter",
                      layout->delimiter, layout->tied_delimiter);
    else if ((header ? header->extent : layout->width) > INPUT_MAX_COLUMNS)
        strbuf_printf(error, "the table has more than %d columns", INPUT_MAX_COLUMNS);
    else
        choose_columns(table);
    if (error->length == 0 && url_name_is_ambiguous(table))
        strbuf_printf(error, "several columns have the name of column %zu; choose one by its number with --column",
                      table->url_column + 1);
}

static bool parse_sample(void *arg, bool last)
{
    table_state *table = arg;
    table_layout *layout = &table->layout;
    layout_free(layout);
    layout_find(layout, table->in, table->delimiter);
    if (layout->sampled == 0)
        return last;
    check_layout(table);
    bool has_row = layout->first_row < layout->sampled;
    if (last || layout->sampled == SAMPLE_ROWS || (has_row && table->in->error.length == 0))
        return true;
    strbuf_resize(&table->in->error, 0);
    return false;
}

/* Excel's way to name the delimiter: "sep=;" as the first line. */
static void read_sep_line(table_state *table)
{
    line_reader *lines = &table->in->lines;
    line_position start = lines->position;
    list_line line;
    if (!lines_next(lines, &line))
        return;
    const char *text = line.text + (line.text[0] == '"');
    if (!starts_with(text, "sep=") || !(ispunct((unsigned char)text[4]) || text[4] == '\t') || text[4] == '"')
        lines->position = start; /* choose_format() left this line in the window */
    else if (!table->delimiter)
        table->delimiter = text[4];
}

static void write_description(const table_state *table)
{
    const table_layout *layout = &table->layout;
    strbuf *description = &table->in->description;
    if (layout->delimiter == SHEET_DELIMITER)
        strbuf_printf(description, "format: workbook, %s\n", workbook_description(table->in->lines.decoder.source));
    else if (layout->delimiter == NO_CHARACTER)
        strbuf_add_string(description, "format: table of one column\n");
    else if (layout->delimiter == '\t')
        strbuf_add_string(description, "format: table, separated by tabs\n");
    else
        strbuf_printf(description, "format: table, separated by '%c'\n", layout->delimiter);
    if (layout->header)
        strbuf_printf(description, "header: line %lld\n", (long long)layout->header->line);
    else
        strbuf_add_string(description, "header: none\n");
    size_t titles = layout->first_row - (layout->header != NULL);
    if (titles > 0)
        strbuf_printf(description, "title rows skipped: %zu\n", titles);
    if (table->url_column != NO_COLUMN)
        note_url_column(table->in, column_name(table, table->url_column));
}

static bool start(input *in)
{
    table_state *table = in->state = allocate(sizeof *table);
    *table = (table_state){.in = in, .delimiter = in->delimiter, .url_column = NO_COLUMN};
    table->names = allocated(json_array());
    table->others = allocated(json_object());
    if (workbook_description(in->lines.decoder.source))
        table->delimiter = SHEET_DELIMITER;
    else
        read_sep_line(table);
    if (!lines_sample(&in->lines, parse_sample, table) || in->error.length > 0)
        return false;

    const table_layout *layout = &table->layout;
    write_description(table);
    table->named_width = layout->header ? layout->header->extent : 0;
    for (size_t c = 0; c < table->named_width; c++)
        if (c != table->url_column)
            note_column(in, column_name(table, c));
    records_open(&table->reader, &in->lines, layout->delimiter);
    for (size_t i = 0; i < layout->first_row; i++)
        records_next(&table->reader, &table->record);
    if (table->url_column != NO_COLUMN) {
        table->reader.shape.width = layout->width;
        table->reader.shape.url_column = table->url_column;
        table->reader.shape.has_full_urls = table->has_full_urls;
    }
    return true;
}

/* Whether the record repeats the header, as it does in concatenated files. In a single column of values for --url, a
 * value may really equal the name. */
static bool repeats_header(const table_state *table)
{
    const table_record *header = table->layout.header;
    if (!header || table->record.extent != header->extent || (header->extent == 1 && table->in->options.url_template))
        return false;
    for (size_t c = 0; c < header->extent; c++)
        if (!name_matches(record_cell(&table->record, c), record_cell(header, c)))
            return false;
    return true;
}

static const char *field_value(void *record, const template_field *field)
{
    return field->verbatim ? record_target(record, field->column) : record_cell(record, field->column);
}

static void take_other_columns(table_state *table)
{
    const table_record *record = &table->record;
    size_t count = record->extent > table->named_width ? record->extent : table->named_width;
    if (count > json_array_size(table->names))
        count = json_array_size(table->names);
    /* In a row with too many cells, a secret may be in any of them. */
    bool masks_all = record->extent > count && has_secret_column(table->in);
    json_object_clear(table->others);
    for (size_t c = 0; c < count; c++) {
        if (c == table->url_column)
            continue;
        if (c >= table->named_width)
            note_column(table->in, column_name(table, c));
        const char *shown = masks_all || column_is_secret(table->in, c) ? MASKED_COLUMN : record_cell(record, c);
        json_object_set_new_nocheck(table->others, column_name(table, c), allocated(json_string_nocheck(shown)));
    }
    set_columns(table->in, table->others);
}

static bool next(input *in)
{
    table_state *table = in->state;
    table_record *record = &table->record;
    do {
        if (!records_next(&table->reader, record))
            return false;
    } while (repeats_header(table) || (!in->options.url_template && is_comment(record)));

    in->line = record->line;
    set_problem(in, record->problem);
    if (record->unsplit) {
        strbuf_set(&in->given, strview_trim(strview_of(record_cell(record, 0))));
        return true;
    }
    /* A delimiter that should have been quoted has cut a cell in two, perhaps the URL. */
    if (!record->problem && record->extent > json_array_size(table->names))
        strbuf_printf(&in->problem, "the row has %zu cells and the table %zu; quote any cell that holds the delimiter",
                      record->extent, json_array_size(table->names));
    FOR_EACH (slot, in->request.slots)
        add_json_string(&slot->value, strview_of(record_cell(record, slot->column)));
    if (in->options.url_template)
        template_expand(&in->pattern, field_value, record, &in->given, &in->problem);
    else
        take_url_from_cell(in, record, table->url_column);
    take_other_columns(table);
    return true;
}

static void free_state(void *arg)
{
    table_state *table = arg;
    layout_free(&table->layout);
    records_close(&table->reader);
    record_free(&table->record);
    json_decref(table->names);
    json_decref(table->others);
    free(table);
}

const list_format table_format = {.start = start, .next = next, .free_state = free_state};
