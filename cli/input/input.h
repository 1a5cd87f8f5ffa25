/* Reads a list of URLs a row at a time, in constant memory: text, a table, a workbook, JSON, a sitemap or HTML,
 * compressed or not. A reader belongs to one caller at a time. docs/lists.md has the rules. */
#ifndef WEFT_CLI_INPUT_INPUT_H
#define WEFT_CLI_INPUT_INPUT_H

#include "base/strview.h"
#include "model/url.h"

#include <jansson.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/** The longest line, and the longest CSV row, in bytes of UTF-8. */
#define INPUT_MAX_ROW ((size_t)1024 * 1024)

#define INPUT_MAX_COLUMNS 4096

typedef struct input input;

/** Called whenever a pipe or a terminal has nothing to read, so every complete row has been handed over. Returns true
 *  once `fd` may be readable (early is harmless), or false to stop reading. */
typedef bool input_wait(void *arg, int fd);

/** Zero means the default. The strings must outlive the reader, which checks them. */
typedef struct {
    const char *format;       /* --input-format: by default the file's extension and content decide */
    const char *encoding;     /* --encoding: a name that iconv knows; by default UTF-8, or UTF-16 with a BOM */
    const char *column;       /* --column: the name of the URL column, a path of keys, or its number from 1 */
    const char *url_template; /* --url: https://host/orders/{id} */
    const char *delimiter;    /* --delimiter: one character, or "tab" */
    size_t header_line;       /* --header-line: the line of a table that names its columns */
    bool no_header;           /* --no-header: a table's first row is data */
    strview json;             /* --json; this and the next two are as in request_template.h */
    const char *data_column;  /* --data-column */
    text_list header_columns; /* --header-column: each is HEADER=NAME */
    const char *file_name;    /* --name */
    const char *checksum;     /* --checksum */
    input_wait *wait;         /* by default the thread blocks */
    void *wait_arg;
} input_options;

/** Every string is valid UTF-8 that belongs to the reader, until its next call. */
typedef struct {
    int64_t line;        /* where the row starts, from 1; several rows may share one */
    const char *given;   /* the URL as written (or as --url built it), without the spaces around it; never NULL */
    const char *url;     /* clean_url.text; NULL if the row is invalid */
    const char *host;    /* clean_url.host; NULL if the row is invalid */
    const char *problem; /* why the row is invalid; otherwise NULL */
    const char *columns; /* the other columns as a compact JSON object, "{}" if there are none; never NULL */
    const char *data;    /* the request's data, as in request_template.h; NULL if it has none */
    const char *name;    /* the name of the saved file, which `data` has too; or NULL */
    int64_t page;        /* with --next, from 1; otherwise 0 */
} input_row;

typedef enum {
    INPUT_ROW,     /* a row, valid or not */
    INPUT_END,     /* the whole list has been read */
    INPUT_STOPPED, /* the wait callback returned false */
    INPUT_FAILED,  /* the rest cannot be read: see input_error() */
} input_status;

/** Opens `path`, or standard input for "-". Never waits or reads. Never NULL: if the file is missing or an option is
 *  wrong, input_error() says so at once. `options` may be NULL. Running out of memory ends the process. */
input *input_open(const char *path, const input_options *options);

/** Reads the next row, waiting for it if need be. Any status but INPUT_ROW is final. */
input_status input_next(input *in, input_row *row);

/** NULL, or a message for the user that names the file, the line where there is one, the cause and the remedy. */
const char *input_error(const input *in);

/** The keys of input_row.columns met so far, distinct and in order, up to 4,096. The list may grow with any row,
 *  since rows of JSON Lines can differ, and a table's last columns can lack names. */
size_t input_column_count(const input *in);
const char *input_column_name(const input *in, size_t index);

/** Parses input_row.columns for the caller to free. An integer that is too large for jansson becomes a string. */
json_t *input_parse_columns(const char *columns);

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
