/* Detects stray quotes. One that opens a cell and a later one that ends a cell are valid CSV, and merge all the rows
 * between them into one cell. Only the text of that cell reveals the mistake. */
#ifndef WEFT_CLI_INPUT_STRAY_QUOTES_H
#define WEFT_CLI_INPUT_STRAY_QUOTES_H

#include "input/record.h"

/** What a row of the table looks like. */
typedef struct {
    unsigned char delimiter;
    size_t width, url_column; /* 0 while they are not known */
    bool has_full_urls;       /* in the URL column */
    bool is_spaced;           /* on the row's first line, a space follows the first delimiter */
} row_shape;

/** Whether a cell with line breaks holds what would be a whole row, URL and all, but for the quotes around it. */
bool has_swallowed_row(const table_record *record, const row_shape *shape);

#endif
