/* A list inside a ZIP archive, or a workbook, which is one. */
#ifndef WEFT_CLI_INPUT_ZIP_SOURCE_H
#define WEFT_CLI_INPUT_ZIP_SOURCE_H

#include "input/source.h"

/** Takes over `inner`. Gives a workbook's first sheet, or else an archive's one file. Waits for the whole of `inner`.
 */
list_source *zip_open(list_source *inner);

#endif
