/* The rows of a delimited table. A row with broken quoting costs one line: reading resumes with the next. */
#ifndef WEFT_CLI_INPUT_RECORDS_H
#define WEFT_CLI_INPUT_RECORDS_H

#include "input/lines.h"

#include <csv.h>

/** A byte that UTF-8 never has. As libcsv's delimiter or quote, it switches that feature off. */
#define NO_CHARACTER '\xFE'

/** Zeroed is empty. */
typedef struct {
    int64_t line;
    const char *problem;
    bool unsplit;  /* the problem left the whole line in one cell */
    size_t count;  /* of cells */
    size_t extent; /* cells up to the last that is not blank */
    size_t filled; /* cells that are not blank */
    strbuf text;   /* the cells, each ended by a NUL */
    struct {
        size_t text, link; /* offsets in `text`; a link's is 0 if there is none */
    } * cells;
    size_t capacity;
} table_record;

typedef struct {
    line_reader *lines;
    struct csv_parser parser;
    int64_t unclosed_until;   /* a quote still open at the end of an earlier line is known not to close properly */
    size_t width, url_column; /* for has_swallowed_row(); 0 while they are not known */
    bool has_full_urls;       /* in the URL column */
    bool is_spaced;           /* on the row's first line, a space follows the first delimiter */
    table_record *record;
    bool complete;
} record_reader;

void records_open(record_reader *reader, line_reader *lines, char delimiter);

/** Skips rows whose cells are all blank. Returns false when there are no more. */
bool records_next(record_reader *reader, table_record *record);

void records_close(record_reader *reader);

/** Whether a cell with line breaks holds what would be a whole row, URL and all, but for the quotes around it. */
bool has_swallowed_row(const record_reader *reader);

/** "" past the last cell. */
const char *record_cell(const table_record *record, size_t index);

/** The target of a workbook cell's hyperlink: "" if it is not known, and NULL if there is none. */
const char *record_link(const table_record *record, size_t index);

/** Where a cell leads: the target of its link if that is known, and otherwise its text. */
const char *record_target(const table_record *record, size_t index);

void record_free(table_record *record);

#endif
