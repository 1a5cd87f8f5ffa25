/* The decompression libraries behind one interface. */
#ifndef WEFT_WIRE_CODEC_H
#define WEFT_WIRE_CODEC_H

#include "wire/fields.h"

enum {
    WEFT__MAGIC_SIZE = 4,       /* This many bytes identify the start of a stream. */
    WEFT__ZSTD_WINDOW_LOG = 23, /* 8 MiB, the most that RFC 9659 lets a server ask for. */
};

typedef struct weft__codec {
    /* Prepares `*state`, which is NULL or has ended a stream, for the one that begins with `magic`. That has at least
     * WEFT__MAGIC_SIZE bytes, or all that are left, and at least one. Returns 0, -ENOMEM, or WEFT_EENCODING if no
     * stream begins here. */
    int (*begin)(void **state, weft__bytes magic);

    /* Takes bytes from the front of `input`, which may be empty, and writes `*count` bytes. It does at least one of
     * the two, unless it needs input. Returns 0, WEFT_EOF once the whole stream is written, or an error. */
    int (*step)(void *state, weft__bytes *input, void *buffer, size_t size, size_t *count);

    void (*free)(void *state);
} weft__codec;

extern const weft__codec weft__gzip_codec;

/* The codec for a label of Content-Encoding, or NULL. */
const weft__codec *weft__codec_find(weft__bytes label);

/* Whether `bytes` begin as gzip does, as far as they go. */
bool weft__begins_as_gzip(weft__bytes bytes);

#endif
