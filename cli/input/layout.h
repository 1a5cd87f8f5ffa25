/* How a table is laid out: its delimiter, its header, and where its rows begin. */
#ifndef WEFT_CLI_INPUT_LAYOUT_H
#define WEFT_CLI_INPUT_LAYOUT_H

#include "input/reader.h"
#include "input/records.h"

typedef struct {
    char delimiter;
    table_record *sample; /* the first records, as that delimiter splits them */
    size_t sampled;
    const table_record *header; /* one of them, or NULL */
    size_t first_row;           /* the index of the first that is data; those before the header are titles */
    size_t width;               /* a row with a value past this many cells is invalid */
    char tied_delimiter;        /* another delimiter that fits just as well, or 0 */
} table_layout;

/** Finds the layout of the sample. Call it from a callback of lines_sample(). `delimiter` is 0 if it has to be
 *  detected. */
void layout_find(table_layout *layout, input *in, char delimiter);

void layout_free(table_layout *layout);

/** Whether the record is one cell that starts with "# ". */
bool is_comment(const table_record *record);

#endif
