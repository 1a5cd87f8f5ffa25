/* What the formats share: the reader's state, and the calls that each of them provides. */
#ifndef WEFT_CLI_INPUT_READER_H
#define WEFT_CLI_INPUT_READER_H

#include "input/lines.h"
#include "input/request_template.h"
#include "input/template.h"
#include "input/url_column.h"

#include <jansson.h>

typedef struct {
    /** Learns the layout, and may set `state`. Returns false with `error` set, or because the lines ended. */
    bool (*start)(input *in);
    /** Fills `line`, `given` and perhaps `problem` and `columns`, which start empty. Returns false as start() does. */
    bool (*next)(input *in);
    void (*free_state)(void *state);
} list_format;

extern const list_format text_format, table_format, jsonl_format, json_format, html_format, sitemap_format;

struct input {
    char *path;
    input_options options;
    url_template pattern;
    request_template request; /* a format gives its slots their values */
    char delimiter;           /* from --delimiter, or 0 */
    char default_delimiter;   /* the format's default */
    line_reader lines;

    const list_format *format; /* NULL until it is known */
    strbuf first_bytes;        /* the raw bytes read to detect the format, which a markup parser decodes itself */
    const char *own_encoding;  /* the encoding that the markup declares, or NULL */
    void *state;
    bool started;
    strbuf description; /* for --dry-run: lines on how the format reads the list */

    char *url_column;         /* its name, or NULL */
    json_t *names, *name_set; /* of the other columns, as an array and as an object's keys */

    int64_t line;
    strbuf given, problem, columns;
    clean_url url;

    input_status status;
    strbuf error;   /* the bare cause */
    strbuf message; /* the cause after the file's name */
};

/** `line` without its comment and the spaces around it. */
strview without_comment(const char *line);

/** How well `name` fits the column that the options ask for, or else a column of URLs. */
name_kind kind_of_wanted_name(const input *in, const char *name);

/** Finds the template's columns, or else the URL's, which goes in `*url_column`. Returns false with `error` set. */
bool bind_columns(input *in, const column_evidence *columns, size_t count, size_t *url_column);

/** The column of the first field or slot, or NULL if there are none. */
const char *first_named_column(const input *in);

/** Whether records are to show the column at `index` as MASKED_COLUMN. */
bool column_is_secret(const input *in, size_t index);
#define MASKED_COLUMN "..."

/** Whether any column is secret. */
bool has_secret_column(const input *in);

void add_list_name(strbuf *out, const input *in);
void note_url_column(input *in, const char *name);
void note_column(input *in, const char *name);

/** Sets the row's other columns. */
void set_columns(input *in, const json_t *object);

/** For a list without columns. Returns false with `error` set if its `entries` seem not to be URLs, and --input-format
 *  does not say that they are. */
bool check_entries(input *in, const column_evidence *entries, const char *format);

/** The first problem of a row is the one reported. Ignores NULL. */
void set_problem(input *in, const char *problem);

#endif
