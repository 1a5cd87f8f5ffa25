/* The first sheet of an .xlsx workbook, as text that the reader of tables can take.
 *
 * Each row is one line, so that the numbers agree. The marks below are characters that XML cannot hold. */
#ifndef WEFT_CLI_INPUT_WORKBOOK_H
#define WEFT_CLI_INPUT_WORKBOOK_H

#include "input/zip.h"

#define SHEET_DELIMITER '\x1F'
#define SHEET_LF '\x1E'   /* within a cell */
#define SHEET_CR '\x1D'   /* likewise */
#define SHEET_LINK '\x1C' /* ends a cell's text; its link's target follows, which is empty if it is not known */

/** Takes over `inner`, and reads the whole of `zip`, which belongs to it. */
list_source *workbook_open(list_source *inner, zip_reader *zip);

/** For --dry-run: which sheet it is. NULL if `source` is not a workbook. */
const char *workbook_description(const list_source *source);

#endif
