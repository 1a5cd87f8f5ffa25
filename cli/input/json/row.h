/* Parses one row of JSON. It also accepts what real programs write and jansson refuses, such as NaN and huge
 * integers. */
#ifndef WEFT_CLI_INPUT_JSON_ROW_H
#define WEFT_CLI_INPUT_JSON_ROW_H

#include "base/strbuf.h"

#include <jansson.h>

/** jansson recurses, and the caller may be on a fiber's small stack. */
#define MAX_JSON_DEPTH 64

/** Zeroed is none. */
typedef struct {
    json_t *value;
    size_t precision;  /* jansson's flag that writes its numbers as they were read */
    bool was_repaired; /* if so, a U+FFFD in its strings may not be in the file */
} json_row;

/** Replaces `row`. Its value is NULL if `problem` has gained the reason. A NUL follows `text`, perhaps after spaces.
 *  NaN and the infinities become null, and \u0000 and half a surrogate pair become U+FFFD. */
void json_row_parse(json_row *row, strview text, strbuf *problem);

/** The text of a string in a row, or NULL for any other value. */
const char *json_row_string(const json_t *value);

/** Adds a row, or a value in it, as compact JSON. */
void json_row_write(const json_row *row, const json_t *value, strbuf *out);

/** Parses input_row.columns for the caller to free. An integer that is too large for jansson becomes a string. */
json_t *input_parse_columns(const char *columns);

#endif
