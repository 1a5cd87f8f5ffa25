/* A sheet's cells, in a temporary SQLite database that spills to disk.
 *
 * A workbook cannot be streamed: its strings are in one part and its cells in another, the hyperlinks come after the
 * last row, and their targets are in a third part. */
#ifndef WEFT_CLI_INPUT_WORKBOOK_CELLS_H
#define WEFT_CLI_INPUT_WORKBOOK_CELLS_H

#include "input/source.h"

/** The size of a sheet. */
enum { SHEET_ROWS = 1048576, SHEET_COLUMNS = 16384 };

/** row * SHEET_COLUMNS + column, both from 0, so that positions sort as they are read. */
typedef int64_t cell_position;

/** Reads "B7" or "$B$7", and moves `*text` past it. A row or column without a "$" is shifted as when a formula is
 *  copied from `from` to `to`. Returns -1 if it is not a position on the sheet. */
cell_position parse_cell_name(const char **text, cell_position from, cell_position to);

typedef struct {
    cell_position position;
    const char *text;     /* NULL for a formula that was saved without its value */
    const char *link;     /* a hyperlink's target, or NULL */
    const char *formula;  /* NULL unless it is needed */
    cell_position origin; /* the cell that `formula` was written for */
} sheet_cell;

typedef struct cell_store cell_store;

/** If the store fails, it fails `owner`, and later calls do nothing. */
cell_store *cells_open(list_source *owner);
void cells_close(cell_store *cells);

/** Shared strings are numbered from 0. A lookup's result lasts until the next, and is NULL if there is none. */
void cells_add_string(cell_store *cells, const char *text);
const char *cells_string(cell_store *cells, int64_t number);

/** The targets of hyperlinks, by the ids of their relationships. */
void cells_add_target(cell_store *cells, const char *id, const char *target);
const char *cells_target(cell_store *cells, const char *id);

/** Formulas that several cells share, with the first of those cells. */
void cells_add_formula(cell_store *cells, int64_t number, const char *formula, cell_position origin);
const char *cells_formula(cell_store *cells, int64_t number, cell_position *origin);

/** Returns false if that position is taken. */
bool cells_add(cell_store *cells, const sheet_cell *cell);

/** Links the cells of a rectangle. Returns false if such rectangles overlap so much that it would take too long. */
bool cells_link(cell_store *cells, cell_position first, cell_position last, const char *target);

/** These return false if there is no such cell. Its strings last until the next call of the same function. */
bool cells_get(cell_store *cells, cell_position position, sheet_cell *cell);
bool cells_next(cell_store *cells, sheet_cell *cell);

/** One more than the last column that has a cell. */
size_t cells_width(const cell_store *cells);

#endif
