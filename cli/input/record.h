/* One row of a table, split into cells. */
#ifndef WEFT_CLI_INPUT_RECORD_H
#define WEFT_CLI_INPUT_RECORD_H

#include "base/strbuf.h"

#include <stdint.h>

/** Zeroed is empty. */
typedef struct {
    int64_t line;
    const char *problem;
    bool unsplit;  /* the problem left the whole line in one cell */
    size_t count;  /* of cells */
    size_t extent; /* cells up to the last that is not blank */
    size_t filled; /* cells that are not blank */
    strbuf text;   /* the cells, each ended by a NUL */
    struct {
        size_t text, link; /* offsets in `text`; a link's is 0 if there is none */
    } * cells;
    size_t capacity;
} table_record;

void record_add_cell(table_record *record, strview cell);

/** "" past the last cell. */
const char *record_cell(const table_record *record, size_t index);

/** The target of a workbook cell's hyperlink: "" if it is not known, and NULL if there is none. */
const char *record_link(const table_record *record, size_t index);

/** Where a cell leads: the target of its link if that is known, and otherwise its text. */
const char *record_target(const table_record *record, size_t index);

void record_free(table_record *record);

#endif
