/* Cuts a JSON document of any size into items: the elements of its arrays, and the values outside them. It checks the
 * punctuation between items, and leaves the items themselves to the parser. */
#ifndef WEFT_CLI_INPUT_JSON_WALK_H
#define WEFT_CLI_INPUT_JSON_WALK_H

#include "input/json/row.h"
#include "input/lines.h"

/** The owner sets the first two fields, and zeroes the rest. */
typedef struct {
    line_reader *lines;
    bool enters_objects; /* or else an object at the top is an item */

    int64_t documents; /* values at the top that have begun */
    strbuf path;       /* the keys that lead to the item, or to its array, joined by dots */
    bool in_array;
    size_t depth;                       /* how many objects have been entered */
    size_t path_length[MAX_JSON_DEPTH]; /* the length of `path` at each depth */
    bool after_value;
    strbuf item;
    const char *problem; /* why the walk ended early, or NULL */
} json_walker;

/** Reads the next item. Returns false after setting `problem`, or as lines_next() does. */
bool json_walk(json_walker *walker, list_line *item);

/** Whether a line is a comment, or the fence around JSON that was pasted from Markdown. */
bool json_is_comment(const char *line);

/** Skips such lines, and white space. */
void json_skip_comments(line_reader *lines);

void json_walker_free(json_walker *walker);

#endif
