/* Loads a worksheet, and the strings that it shares with others. Both calls return as xml_read_part() does. */
#ifndef WEFT_CLI_INPUT_WORKBOOK_SHEET_H
#define WEFT_CLI_INPUT_WORKBOOK_SHEET_H

#include "input/workbook/cells.h"
#include "input/workbook/numbers.h"

bool read_shared_strings(zip_reader *zip, const char *part, cell_store *cells);

/** `cells` must have the shared strings, and the targets of the sheet's relationships. */
bool read_sheet(zip_reader *zip, const char *part, const number_styles *styles, cell_store *cells);

#endif
