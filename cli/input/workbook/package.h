/* Finds the parts of a workbook by following its relationships, since neither their names nor their order is fixed. */
#ifndef WEFT_CLI_INPUT_WORKBOOK_PACKAGE_H
#define WEFT_CLI_INPUT_WORKBOOK_PACKAGE_H

#include "input/workbook/cells.h"
#include "input/zip.h"

typedef struct {
    strbuf name;   /* of the sheet that was read */
    size_t sheets; /* how many are visible and are not charts */
} sheet_choice;

/** Loads the first of those sheets into `cells`, or fails the archive's owner. */
void read_first_sheet(zip_reader *zip, cell_store *cells, sheet_choice *choice);

#endif
