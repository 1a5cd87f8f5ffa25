/* The keys of JSON rows as columns. The column of a nested value is named by its path, such as "image.url" or
 * "images.0". */
#ifndef WEFT_CLI_INPUT_JSON_KEYS_H
#define WEFT_CLI_INPUT_JSON_KEYS_H

#include "input/url_column.h"

typedef struct {
    json_t *value;   /* NULL if there is none */
    json_t *object;  /* the value's parent; NULL if that is an array */
    const char *key; /* as the object spells it */
} json_place;

/** A key that has dots in it comes before a path, and an exact spelling before one in another case. */
json_place json_find_key(json_t *row, const char *name);

/** What a sample of rows holds. Zeroed is empty. */
typedef struct {
    json_t *indexes; /* name → index */
    column_evidence columns[INPUT_MAX_COLUMNS];
    size_t count;
} json_columns;

/** These are separate so that a row's top-level keys are added first, and nested keys do not change their numbers. */
void sample_keys(json_columns *sample, json_t *row);
void sample_nested_keys(json_columns *sample, json_t *row, bool through_arrays);

void json_columns_clear(json_columns *sample);

#endif
