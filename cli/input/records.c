#include "input/records.h"

#include "input/workbook.h"

#include <string.h>

void records_open(record_reader *reader, line_reader *lines, char delimiter)
{
    *reader = (record_reader){.lines = lines, .shape.delimiter = (unsigned char)delimiter};
    csv_init(&reader->parser, CSV_STRICT);
    csv_set_delim(&reader->parser, (unsigned char)delimiter);
    csv_set_blk_size(&reader->parser, INPUT_MAX_ROW / 16);
}

void records_close(record_reader *reader)
{
    csv_free(&reader->parser);
}

static void on_cell(void *data, size_t size, void *arg)
{
    record_add_cell(((record_reader *)arg)->record, (strview){data, size});
}

static void on_row_end(int terminator, void *arg)
{
    (void)terminator;
    ((record_reader *)arg)->complete = true;
}

static void restart(record_reader *reader)
{
    table_record *record = reader->record;
    record->count = record->extent = record->filled = 0;
    strbuf_resize(&record->text, 0);
    csv_set_opts(&reader->parser, 0);
    csv_fini(&reader->parser, NULL, NULL, NULL);
    csv_set_opts(&reader->parser, CSV_STRICT);
    reader->complete = false;
}

/* Strict about what follows a closing quote, which is how an unclosed one shows, but a quote in an unquoted cell
 * (5" disk) is plain text. */
static bool feed(record_reader *reader, strview text)
{
    struct csv_parser *parser = &reader->parser;
    size_t done = 0;
    while ((done += csv_parse(parser, text.data + done, text.length - done, on_cell, on_row_end, reader)) <
           text.length) {
        if (parser->quoted || csv_error(parser) != CSV_EPARSE)
            return false;
        csv_set_opts(parser, 0);
        done += csv_parse(parser, text.data + done, 1, on_cell, on_row_end, reader);
        csv_set_opts(parser, CSV_STRICT);
    }
    return true;
}

/* Whether a break was CR, LF or both is known only with the next line, so the parser is fed LF, and a break inside
 * a cell is put right afterwards. */
static bool feed_line(record_reader *reader, const list_line *line)
{
    if (line->problem)
        reader->record->problem = line->problem;
    return feed(reader, (strview){line->text, line->length}) && feed(reader, strview_of("\n"));
}

static bool restore_break(record_reader *reader, const char *line_break)
{
    reader->parser.entry_pos--;
    return feed(reader, strview_of(line_break));
}

typedef enum { QUOTE_CLOSED, QUOTE_BROKEN, QUOTE_STRAY, QUOTE_CUT_OFF } quote_result;

static quote_result read_to_closing_quote(record_reader *reader, uint64_t last_offset)
{
    line_reader *lines = reader->lines;
    for (list_line line; !reader->complete;) {
        if (!lines_next(lines, &line))
            return lines_status(lines) == INPUT_END ? QUOTE_BROKEN : QUOTE_CUT_OFF;
        if (lines->position.offset > last_offset || !restore_break(reader, line.previous_break) ||
            !feed_line(reader, &line))
            return QUOTE_BROKEN;
    }
    return has_swallowed_row(reader->record, &reader->shape) ? QUOTE_STRAY : QUOTE_CLOSED;
}

/* If the quote is broken or stray, goes back to the line after `first`. */
static quote_result finish_quoted(record_reader *reader, const list_line *first)
{
    line_reader *lines = reader->lines;
    if (first->number < reader->unclosed_until)
        return QUOTE_BROKEN;
    line_position second = lines->position;
    lines->held = &second;
    quote_result result = read_to_closing_quote(reader, second.offset + INPUT_MAX_ROW - first->length);
    lines->held = NULL;
    if (result == QUOTE_BROKEN || result == QUOTE_STRAY) {
        reader->unclosed_until = lines->position.lines_before;
        lines->position = second;
    }
    return result;
}

/* Most programs that write tab-separated values quote nothing, so there a stray quote is plain text. */
static void recover(record_reader *reader, const list_line *line, const char *problem)
{
    table_record *record = reader->record;
    restart(reader);
    record->problem = NULL;
    if (csv_get_delim(&reader->parser) == '\t' && strchr(line->text, '\t')) {
        csv_set_quote(&reader->parser, (unsigned char)NO_CHARACTER);
        feed_line(reader, line);
        csv_set_quote(&reader->parser, '"');
    } else {
        record_add_cell(record, (strview){line->text, line->length});
        record->problem = line->problem ? line->problem : problem;
        record->unsplit = true;
    }
}

/* Splits a row of a workbook at the SHEET_ characters of workbook.h. */
static void split_sheet_row(table_record *record, const list_line *line)
{
    record->problem = line->problem;
    for (const char *cell = line->text, *end = cell; *end; cell = end + 1) {
        end = strchrnul(cell, SHEET_DELIMITER);
        size_t start = record->text.length;
        record_add_cell(record, (strview){cell, (size_t)(end - cell)});
        for (char *at = record->text.data + start; *at; at++) {
            if (*at == SHEET_LF || *at == SHEET_CR) {
                *at = *at == SHEET_LF ? '\n' : '\r';
            } else if (*at == SHEET_LINK) {
                *at = '\0';
                record->cells[record->count - 1].link = (size_t)(at + 1 - record->text.data);
            }
        }
    }
}

/* Returns false if the text was cut off in the middle of the row. */
static bool read_record(record_reader *reader, list_line *line)
{
    if (csv_get_delim(&reader->parser) == SHEET_DELIMITER) {
        split_sheet_row(reader->record, line);
        return true;
    }
    if (!feed_line(reader, line)) {
        recover(reader, line, "text follows a closing quote; write a quote inside a quoted cell as \"\"");
        return true;
    }
    if (reader->complete)
        return true;

    const char *delimiter = strchr(line->text, csv_get_delim(&reader->parser));
    reader->shape.is_spaced =
        delimiter && delimiter[1] == ' ' && !memchr(line->text, '"', (size_t)(delimiter - line->text));
    strbuf first = {0};
    line->text = strbuf_set(&first, (strview){line->text, line->length});
    quote_result result = finish_quoted(reader, line);
    if (result == QUOTE_BROKEN)
        recover(reader, line, "a quote opens on this line, and does not close at the end of a cell within 1 MiB");
    else if (result == QUOTE_STRAY)
        recover(reader, line,
                "a quote opens on this line, and would swallow rows with their URLs; write a quote that is part of a "
                "cell as \"\", inside quotes");
    strbuf_free(&first);
    return result != QUOTE_CUT_OFF;
}

bool records_next(record_reader *reader, table_record *record)
{
    reader->record = record;
    for (list_line line; lines_next(reader->lines, &line);) {
        if (strview_trim((strview){line.text, line.length}).length == 0 && !line.problem)
            continue;
        restart(reader);
        record->line = line.number;
        record->problem = NULL;
        record->unsplit = false;
        if (!read_record(reader, &line))
            return false;
        if (record->filled > 0 || record->problem)
            return true;
    }
    return false;
}
