/* Reads a list of URLs a row at a time, in constant memory: text, a table, a workbook, JSON, a sitemap or HTML,
 * compressed or not. A reader belongs to one caller at a time. docs/lists.md has the rules. */
#ifndef WEFT_CLI_INPUT_INPUT_H
#define WEFT_CLI_INPUT_INPUT_H

#include "input/types.h"

/** Opens `path`, or standard input for "-". Never waits or reads. Never NULL: if the file is missing or an option is
 *  wrong, input_error() says so at once. `options` may be NULL. Running out of memory ends the process. */
input *input_open(const char *path, const input_options *options);

/** Reads the next row, waiting for it if need be. Its strings last until the next call. Any status but INPUT_ROW is
 * final. */
input_status input_next(input *in, input_row *row);

/** NULL, or a message for the user that names the file, the line where there is one, the cause and the remedy. */
const char *input_error(const input *in);

/** The keys of input_row.columns met so far, distinct and in order, up to 4,096. The list may grow with any row,
 *  since rows of JSON Lines can differ, and a table's last columns can lack names. */
size_t input_column_count(const input *in);
const char *input_column_name(const input *in, size_t index);

/** The name of the column that holds the URLs, once a row has been read. NULL if there is none. */
const char *input_url_column(const input *in);

/** Returns false to end the reading, with INPUT_STOPPED. */
typedef bool input_admit(const void *arg, const input_row *row);

/** For --dry-run: reads a newly opened list to its end, and prints how it was read, its first rows, its first invalid
 *  rows and the totals. Returns the final status, and the number of invalid rows in `*invalid`. `admit` may be NULL. */
input_status input_describe(input *in, FILE *out, int64_t *invalid, input_admit *admit, const void *arg);

/** Closes the file (but not standard input) and frees the reader. Accepts NULL. */
void input_close(input *in);

#endif
