/* Undoes the Content-Encoding of a response while it is read: gzip, x-gzip, deflate (zlib or raw), br and zstd, also
 * on top of each other or as a Transfer-Encoding. Any other label is ignored. */
#ifndef WEFT_WIRE_DECODER_H
#define WEFT_WIRE_DECODER_H

#include "wire/fields.h"
#include <weft/context.h>

#define WEFT__ACCEPT_ENCODING "gzip, deflate, br, zstd"

enum {
    WEFT__ENCODING_LIMIT = 4,         /* Layers of encoding. */
    WEFT__TRAILING_LIMIT = 64 * 1024, /* After so many bytes that trail the stream, the source is read no further. */

    /* A stream within another may be this much larger than four times what it holds. Otherwise a few kilobytes could
     * unpack to gigabytes of empty blocks, which no limit on the size of a body would see. */
    WEFT__PADDING_LIMIT = 1024 * 1024,
};

typedef enum weft__decoding {
    WEFT__DECODE_ALL,
    WEFT__DECODE_NONE, /* The content as it was sent, unchecked: for ranges. A Transfer-Encoding is still undone. */

    /* For a file whose name says that it is gzip. If the innermost encoding is gzip, and what it holds is not, then the
     * encoding is the file itself: it is passed on byte for byte, and checked on the way. */
    WEFT__DECODE_KEEP_GZIP,
} weft__decoding;

/* Reads at least one byte of the encoded body, or none at its end. It is not called again after the end or an error. */
typedef int weft__source(weft_ctx *ctx, void *arg, void *buffer, size_t size, size_t *count);

typedef struct weft__decoder weft__decoder;

/* Sets `*decoder` to NULL if `fields` name nothing to undo: then read the source directly. It keeps no reference to
 * them. Returns 0, WEFT_ETOOLARGE for too many layers, or -ENOMEM. */
int weft__decoder_new(const weft__fields *fields, weft__decoding decoding, weft__source *source, void *arg,
                      weft__decoder **decoder);

/* Reads at least one byte, or none at the end; `size` is above 0. By the end the source has been read to its own end,
 * unless more than WEFT__TRAILING_LIMIT bytes trailed. An empty body is fine. It works in short steps, between which it
 * looks at `ctx` and lets other fibers run.
 * Returns 0, the source's error, the context's, WEFT_ETRUNCATED for a stream that was cut short, WEFT_EENCODING for a
 * corrupt one, WEFT_ETOOLARGE for a window or padding past the limit, or -ENOMEM. After an error, only free it. */
int weft__decoder_read(weft_ctx *ctx, weft__decoder *decoder, void *buffer, size_t size, size_t *count);

/* After a failed read: a static phrase that says what was wrong with the stream, or NULL if it was not at fault. */
const char *weft__decoder_problem(const weft__decoder *decoder);

void weft__decoder_free(weft__decoder *decoder);

#endif
