/* Makes input for the tests: compressed data, and damaged messages. */
#ifndef TESTS_HTTP_WIRE_SAMPLES_H
#define TESTS_HTTP_WIRE_SAMPLES_H

#include "model.h"

typedef enum format { GZIP, ZLIB, RAW_DEFLATE, BROTLI, ZSTD, FORMATS } format;

/* What Content-Encoding calls each format. */
extern const char *const labels[FORMATS];

void append_compressed(text *to, format as, weft__bytes plain);

/* Appends `size` bytes that compress about as text does. */
void append_prose(text *to, size_t size, uint64_t *seed);

/* Makes one small change among the first `within` bytes, often with a character that means something in HTTP. */
void mutate(text *message, size_t within, uint64_t *seed);

#endif
