/* The limits, options and statuses of input.h, which the parts of the reader need too. */
#ifndef WEFT_CLI_INPUT_TYPES_H
#define WEFT_CLI_INPUT_TYPES_H

#include "base/strview.h"
#include "model/row.h"
#include "model/url.h"

#include <jansson.h>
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

typedef enum {
    INPUT_ROW,     /* a row, valid or not */
    INPUT_END,     /* the whole list has been read */
    INPUT_STOPPED, /* the wait callback returned false */
    INPUT_FAILED,  /* the rest cannot be read: see input_error() */
} input_status;

#endif
