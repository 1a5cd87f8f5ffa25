/* What a row's columns add to its request: --json, --data-column, --header-column, --name and --checksum. The result is
 * the request's data, a JSON object that the job stores with it. Its members, each there only if it is needed:
 *
 *   body, type   the body, and its Content-Type if it is JSON
 *   headers      an array of "Name: value"
 *   name         of the saved file
 *   checksum     of that file, as hex digits in lower case
 *   page         of a page after the first; see paging/paging.h */
#ifndef WEFT_CLI_INPUT_REQUEST_TEMPLATE_H
#define WEFT_CLI_INPUT_REQUEST_TEMPLATE_H

#include "base/strbuf.h"
#include "base/vector.h"
#include "input/types.h"

/** The place of one column in a request. */
typedef struct {
    enum {
        SLOT_VALUE,     /**< A whole value of --json. */
        SLOT_IN_STRING, /**< Within one of its strings. */
        SLOT_BODY,
        SLOT_HEADER,
        SLOT_NAME,
        SLOT_PATH, /**< {+name} in --name, which may hold slashes. */
        SLOT_CHECKSUM,
    } kind;
    const char *option; /**< For messages. */
    char *name;         /**< The column's name, as the user wrote it. */
    strview before;     /**< The text of the template that leads up to it, or the header's name. */
    bool is_secret;     /**< By its name, or by that of its header or key. */

    size_t column; /**< The reader sets this. */
    strbuf value;  /**< The reader sets this for each row: as JSON, or empty if the row has none. */
} request_slot;

/** Zeroed adds nothing. */
typedef struct {
    VECTOR(request_slot) slots;
    const char *tail;      /**< The text of --json after its last slot; NULL without --json. */
    const char *name_tail; /**< The text of --name after its last slot; NULL without --name. */
    strbuf data, name, error;
} request_template;

/** `options` must outlive the template. Returns NULL, or what is wrong with them. */
const char *request_template_parse(request_template *pattern, const input_options *options);

/** Makes the data from the slots' values. It lasts until the next call. Returns NULL if there is none, or after adding
 *  to `problem` why a value cannot stand in its place. */
const char *request_template_fill(request_template *pattern, strbuf *problem);

/** Whether records are to show the column as "...", for its name or for its present value. */
bool slot_is_secret(const request_slot *slot);

void request_template_free(request_template *pattern);

#endif
