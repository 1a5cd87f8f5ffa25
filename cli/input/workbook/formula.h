/* A workbook saves what a HYPERLINK formula shows, but not where it leads, and some writers save no values at all. So
 * the formulas that build URLs are worked out here: those that only join text and other cells. */
#ifndef WEFT_CLI_INPUT_WORKBOOK_FORMULA_H
#define WEFT_CLI_INPUT_WORKBOOK_FORMULA_H

#include "input/workbook/cells.h"

bool formula_has_link(const char *formula);

/** Whether its first term shows that it does not give a number. */
bool formula_gives_text(const char *formula);

/** Adds what the cell's formula shows to `text`, and any link's target to `link`. Returns false if the formula is of
 *  another kind; `link` is then still set if it was known by that point. */
bool formula_evaluate(cell_store *cells, const sheet_cell *cell, strbuf *text, strbuf *link);

#endif
