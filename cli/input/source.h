/* The bytes of a file or a pipe, unpacked if they are gzipped. */
#ifndef WEFT_CLI_INPUT_SOURCE_H
#define WEFT_CLI_INPUT_SOURCE_H

#include "base/strbuf.h"
#include "input/input.h"

#include <zlib.h>

typedef struct {
    int fd;
    bool owns_fd, can_block;
    input_wait *wait;
    void *wait_arg;

    bool sniffed, gzipped, inside_member;
    strbuf packed; /* read, and not yet passed on or inflated */
    z_stream zlib;

    input_status status; /* INPUT_ROW for as long as more may come */
    strbuf error;        /* the cause of INPUT_FAILED */
} list_source;

void source_open(list_source *source, const char *path, const input_options *options);

/** Appends some bytes to `out`. Returns false if `status` has changed, or if there are none yet and not `may_wait`. */
bool source_read(list_source *source, strbuf *out, bool may_wait);

/** Ends the source with INPUT_FAILED, and returns false. */
bool source_fail(list_source *source, const char *cause);

void source_close(list_source *source);

#endif
