/* The rows of a delimited table. A row with broken quoting costs one line: reading resumes with the next. */
#ifndef WEFT_CLI_INPUT_RECORDS_H
#define WEFT_CLI_INPUT_RECORDS_H

#include "input/lines.h"

#include <csv.h>

/** As a delimiter or a quote, a byte that no line has. */
#define NO_CHARACTER '\xFE'

/** Zeroed is empty. */
typedef struct {
    int64_t line;
    const char *problem;
    bool unsplit;  /* the problem left the whole line in one cell */
    size_t count;  /* of cells */
    size_t extent; /* of cells up to the last that is not blank */
    size_t filled; /* of cells that are not blank */
    strbuf text;   /* the cells, each ended by a NUL */
    size_t *starts, capacity;
} table_record;

typedef struct {
    line_reader *lines;
    struct csv_parser parser;
    int64_t unclosed_until; /* a quote still open at the end of an earlier line is known not to close properly */
    table_record *record;
    bool complete;
} record_reader;

void records_open(record_reader *reader, line_reader *lines, char delimiter);

/** Skips rows whose cells are all blank. Returns false when there are no more. */
bool records_next(record_reader *reader, table_record *record);

void records_close(record_reader *reader);

/** "" past the last cell. */
const char *record_cell(const table_record *record, size_t index);
void record_free(table_record *record);

#endif
