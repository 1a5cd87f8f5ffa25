/* Where the rows of a JSON file are: on its lines, in an array, or in an array that an object wraps. */
#ifndef WEFT_CLI_INPUT_JSON_SHAPE_H
#define WEFT_CLI_INPUT_JSON_SHAPE_H

#include "input/json/walk.h"
#include "input/reader.h"

/** Zeroed is JSON Lines. */
typedef struct {
    bool is_document;
    char *path;       /* of the wrapped array, or NULL */
    bool path_chosen; /* by --column, so other arrays do not matter */
} json_shape;

/** Takes the path of a wrapped array off the front of --column. Returns false as a format's start() does. */
bool json_find_shape(input *in, json_shape *shape);

/** Reads the text of the next row. Returns false as a format's next() does. */
bool json_next_row(input *in, const json_shape *shape, json_walker *walker, list_line *row);

#endif
