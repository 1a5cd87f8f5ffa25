/* A row of a list, on its way to the store. */
#ifndef WEFT_CLI_MODEL_ROW_H
#define WEFT_CLI_MODEL_ROW_H

#include <stdint.h>

/** Every string is borrowed, and valid UTF-8. */
typedef struct {
    int64_t line;        /* where the row starts, from 1; several rows may share one */
    const char *given;   /* the URL as written (or as --url built it), without the spaces around it; never NULL */
    const char *url;     /* clean_url.text; NULL if the row is invalid */
    const char *host;    /* clean_url.host; NULL if the row is invalid */
    const char *problem; /* why the row is invalid; otherwise NULL */
    const char *columns; /* the other columns as a compact JSON object, "{}" if there are none; never NULL */
    const char *data;    /* the request's data, as in input/request_template.h; NULL if it has none */
    const char *name;    /* the name of the saved file, which `data` has too; or NULL */
    int64_t page;        /* with --next, from 1; otherwise 0 */
} input_row;

#endif
