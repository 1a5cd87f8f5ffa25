/* Gzip, through zlib itself: libarchive would hold back a slow pipe, and does not check gzip's checksum. */
#ifndef WEFT_CLI_INPUT_GZIP_H
#define WEFT_CLI_INPUT_GZIP_H

#include "input/source.h"

/** Takes over `inner`. */
list_source *gzip_open(list_source *inner);

#endif
