/* The description of a list that --dry-run prints. */
#include "base/printable.h"
#include "input/input.h"
#include "input/reader.h"
#include "input/workbook.h"

#include <string.h>

/* These keep the description to about one screen. */
#define ROWS_SHOWN 10
#define INVALID_ROWS_SHOWN 20
#define BYTES_SHOWN 200

static void add_row(strbuf *out, const input_row *row)
{
    strbuf_printf(out, "  line %lld: ", (long long)row->line);
    strbuf_add_printable(out, row->url ? row->url : row->problem, BYTES_SHOWN);
    if (!row->url && *row->given) {
        strbuf_add_string(out, ": ");
        strbuf_add_printable(out, row->given, BYTES_SHOWN);
    }
    if (strcmp(row->columns, "{}") != 0) {
        strbuf_add_string(out, "  ");
        strbuf_add_printable(out, row->columns, BYTES_SHOWN);
    }
    strbuf_add_string(out, "\n");
}

static void add_layers(strbuf *out, const list_source *source)
{
    for (; source; source = source->inner)
        if (source->kind->label)
            strbuf_printf(out, ", %s", source->kind->label);
}

static void add_heading(strbuf *out, const input *in)
{
    const list_source *source = in->lines.decoder.source;
    strbuf_add_string(out, "list: ");
    add_list_name(out, in);
    if (!workbook_description(source)) {
        strbuf_printf(out, "\nencoding: %s", in->own_encoding ? in->own_encoding : in->lines.decoder.encoding);
        add_layers(out, source);
    }
    strbuf_printf(out, "\n%s", strbuf_string(&in->description));
    for (size_t i = 0; i < input_column_count(in); i++) {
        strbuf_add_string(out, i == 0 ? "other columns: " : ", ");
        strbuf_add_printable(out, input_column_name(in, i), BYTES_SHOWN);
    }
    strbuf_add_string(out, input_column_count(in) ? "\n" : "");
}

static void add_section(strbuf *out, const char *title, int64_t count, int64_t shown, const strbuf *rows)
{
    strbuf_printf(out, "%s: %lld\n%s", title, (long long)count, strbuf_string(rows));
    if (count > shown)
        strbuf_printf(out, "  and %lld more\n", (long long)(count - shown));
}

input_status input_describe(input *in, FILE *out, int64_t *invalid, input_admit *admit, const void *arg)
{
    strbuf valid_rows = {0};
    strbuf invalid_rows = {0};
    int64_t valid = 0;
    *invalid = 0;
    for (input_row row; input_next(in, &row) == INPUT_ROW;) {
        if (admit && !admit(arg, &row))
            in->status = INPUT_STOPPED;
        else if (row.url && valid++ < ROWS_SHOWN)
            add_row(&valid_rows, &row);
        else if (!row.url && (*invalid)++ < INVALID_ROWS_SHOWN)
            add_row(&invalid_rows, &row);
    }
    if (in->started && in->status != INPUT_STOPPED) {
        strbuf text = {0};
        add_heading(&text, in);
        add_section(&text, "valid rows", valid, ROWS_SHOWN, &valid_rows);
        add_section(&text, "invalid rows", *invalid, INVALID_ROWS_SHOWN, &invalid_rows);
        (void)fputs(text.data, out); /* the stream keeps any error for its owner */
        strbuf_free(&text);
    }
    strbuf_free(&valid_rows);
    strbuf_free(&invalid_rows);
    return in->status;
}
