/* Removes the layers of compression and archiving from a list. Each is recognised by its first bytes, whatever the file
 * is called. */
#ifndef WEFT_CLI_INPUT_UNPACK_H
#define WEFT_CLI_INPUT_UNPACK_H

#include "input/source.h"

/** Wraps `*source` until it gives what is not packed. Returns false as source_read() does, but not at the end of the
 *  bytes. A file of a kind that cannot be read fails, with advice. */
bool unpack(list_source **source, bool may_wait);

/* Each of these takes over `inner`. */

list_source *gzip_open(list_source *inner);
list_source *xz_open(list_source *inner);
list_source *zstd_open(list_source *inner);
list_source *bzip2_open(list_source *inner);

/** Gives a workbook's first sheet, or else an archive's one file. Waits for the whole of `inner`. */
list_source *zip_open(list_source *inner);

#endif
