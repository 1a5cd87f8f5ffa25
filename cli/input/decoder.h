/* Turns the bytes of a list, once unpacked, into UTF-8. */
#ifndef WEFT_CLI_INPUT_DECODER_H
#define WEFT_CLI_INPUT_DECODER_H

#include "input/source.h"

#include <iconv.h>

/** Stands in the output for bytes that are not valid in the encoding. UTF-8 never has it. */
#define UNDECODABLE "\xFF"

typedef struct {
    list_source *source; /* the last of the chain of decompressors found so far */
    bool unpacked;
    const char *encoding;
    iconv_t converter; /* NULL until the first bytes have been seen */
    bool finished;
    strbuf bytes; /* not yet converted */
    strbuf *copy; /* if set, gets the bytes as they are read */
} list_decoder;

bool decoder_knows(const char *encoding);
void decoder_open(list_decoder *decoder, const char *path, const input_options *options);

/** Like source_read(), though a call that returns true may have appended nothing. */
bool decoder_read(list_decoder *decoder, strbuf *out, bool may_wait);

void decoder_close(list_decoder *decoder);

#endif
