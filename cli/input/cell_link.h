/* A cell of a workbook may show one thing and link to another. */
#ifndef WEFT_CLI_INPUT_CELL_LINK_H
#define WEFT_CLI_INPUT_CELL_LINK_H

#include "input/reader.h"
#include "input/records.h"

/** Sets the row's URL, and perhaps its problem, from a cell's text or its hyperlink. */
void take_url_from_cell(input *in, const table_record *record, size_t column);

#endif
