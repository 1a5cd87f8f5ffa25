/* xz, zstd and bzip2, through libarchive. */
#ifndef WEFT_CLI_INPUT_COMPRESSED_H
#define WEFT_CLI_INPUT_COMPRESSED_H

#include "input/source.h"

/* Each of these takes over `inner`. */
list_source *xz_open(list_source *inner);
list_source *zstd_open(list_source *inner);
list_source *bzip2_open(list_source *inner);

#endif
