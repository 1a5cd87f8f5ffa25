/* The rows of a delimited table. A row with broken quoting costs one line: reading resumes with the next. */
#ifndef WEFT_CLI_INPUT_RECORDS_H
#define WEFT_CLI_INPUT_RECORDS_H

#include "input/lines.h"
#include "input/stray_quotes.h"

#include <csv.h>

/** A byte that UTF-8 never has. As libcsv's delimiter or quote, it switches that feature off. */
#define NO_CHARACTER '\xFE'

typedef struct {
    line_reader *lines;
    struct csv_parser parser;
    int64_t unclosed_until; /* a quote still open at the end of an earlier line is known not to close properly */
    row_shape shape;
    table_record *record;
    bool complete;
} record_reader;

void records_open(record_reader *reader, line_reader *lines, char delimiter);

/** Skips rows whose cells are all blank. Returns false when there are no more. */
bool records_next(record_reader *reader, table_record *record);

void records_close(record_reader *reader);

#endif
