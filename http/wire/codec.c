#include "wire/codec.h"

#define ZLIB_CONST
#include <brotli/decode.h>
#include <stdlib.h>
#include <string.h>
#include <weft/error.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

static bool begins_as(weft__bytes bytes, const char *magic)
{
    size_t size = strlen(magic);
    return memcmp(bytes.data, magic, bytes.size < size ? bytes.size : size) == 0;
}

bool weft__begins_as_gzip(weft__bytes bytes)
{
    return begins_as(bytes, "\x1f\x8b");
}

static bool begins_as_zlib(weft__bytes bytes)
{
    const unsigned char *head = (const unsigned char *)bytes.data;
    return bytes.size >= 2 && (head[0] & 0x8f) == Z_DEFLATED && (head[0] * 256 + head[1]) % 31 == 0;
}

/* zlib's way to name the wrapping of a stream. */
enum { GZIP_OR_ZLIB = MAX_WBITS + 32, RAW = -MAX_WBITS };

static int begin_inflate(void **state, weft__bytes magic, int wrapping)
{
    if (*state)
        return weft__begins_as_gzip(magic) && inflateReset2(*state, GZIP_OR_ZLIB) == Z_OK ? 0 : WEFT_EENCODING;
    z_stream *stream = calloc(1, sizeof *stream);
    if (!stream || inflateInit2(stream, wrapping) != Z_OK) {
        free(stream);
        return -ENOMEM;
    }
    *state = stream;
    return 0;
}

static int begin_gzip(void **state, weft__bytes magic)
{
    return begin_inflate(state, magic, GZIP_OR_ZLIB);
}

/* The label stands for zlib's format, but servers also send the other two under it. */
static int begin_deflate(void **state, weft__bytes magic)
{
    return begin_inflate(state, magic, begins_as_zlib(magic) || weft__begins_as_gzip(magic) ? GZIP_OR_ZLIB : RAW);
}

static int step_inflate(void *state, weft__bytes *input, void *buffer, size_t size, size_t *count)
{
    z_stream *stream = state;
    stream->next_in = (const Bytef *)input->data;
    stream->avail_in = (uInt)input->size;
    stream->next_out = buffer;
    stream->avail_out = (uInt)size;
    /* With Z_FINISH a stream that ends within one step needs no window. A longer one goes on after Z_BUF_ERROR. */
    int result = inflate(stream, Z_FINISH);
    *input = (weft__bytes){(const char *)stream->next_in, stream->avail_in};
    *count = size - stream->avail_out;
    if (result == Z_OK || result == Z_BUF_ERROR)
        return 0;
    return result == Z_STREAM_END ? WEFT_EOF : result == Z_MEM_ERROR ? -ENOMEM : WEFT_EENCODING;
}

static void free_inflate(void *state)
{
    inflateEnd(state);
    free(state);
}

static int begin_brotli(void **state, weft__bytes magic)
{
    (void)magic;
    if (*state)
        return WEFT_EENCODING; /* Without a magic number, a second stream cannot be told from rubbish. */
    return (*state = BrotliDecoderCreateInstance(NULL, NULL, NULL)) ? 0 : -ENOMEM;
}

static int step_brotli(void *state, weft__bytes *input, void *buffer, size_t size, size_t *count)
{
    const uint8_t *in = (const uint8_t *)input->data;
    uint8_t *out = buffer;
    size_t room = size;
    BrotliDecoderResult result = BrotliDecoderDecompressStream(state, &input->size, &in, &room, &out, NULL);
    input->data = (const char *)in;
    *count = size - room;
    if (result != BROTLI_DECODER_RESULT_ERROR)
        return result == BROTLI_DECODER_RESULT_SUCCESS ? WEFT_EOF : 0;
    BrotliDecoderErrorCode code = BrotliDecoderGetErrorCode(state);
    return code <= BROTLI_DECODER_ERROR_ALLOC_CONTEXT_MODES && code >= BROTLI_DECODER_ERROR_ALLOC_BLOCK_TYPE_TREES
               ? -ENOMEM
               : WEFT_EENCODING;
}

static void free_brotli(void *state)
{
    BrotliDecoderDestroyInstance(state);
}

/* The library also knows formats from before the standard, to which it does not apply the limit on windows. */
static int begin_zstd(void **state, weft__bytes magic)
{
    bool skippable =
        (magic.data[0] & 0xf0) == 0x50 && begins_as((weft__bytes){magic.data + 1, magic.size - 1}, "\x2a\x4d\x18");
    if (!skippable && !begins_as(magic, "\x28\xb5\x2f\xfd"))
        return WEFT_EENCODING;
    if (!*state && !(*state = ZSTD_createDCtx()))
        return -ENOMEM;
    ZSTD_DCtx_setParameter(*state, ZSTD_d_windowLogMax, WEFT__ZSTD_WINDOW_LOG);
    return 0;
}

static int step_zstd(void *state, weft__bytes *input, void *buffer, size_t size, size_t *count)
{
    ZSTD_inBuffer in = {input->data, input->size, 0};
    ZSTD_outBuffer out = {buffer, size, 0};
    size_t result = ZSTD_decompressStream(state, &out, &in);
    *input = (weft__bytes){input->data + in.pos, in.size - in.pos};
    *count = out.pos;
    switch (ZSTD_getErrorCode(result)) {
    case ZSTD_error_no_error:
        return result ? 0 : WEFT_EOF;
    case ZSTD_error_frameParameter_windowTooLarge:
        return WEFT_ETOOLARGE;
    case ZSTD_error_memory_allocation:
        return -ENOMEM;
    default:
        return WEFT_EENCODING;
    }
}

static void free_zstd(void *state)
{
    ZSTD_freeDCtx(state);
}

const weft__codec weft__gzip_codec = {begin_gzip, step_inflate, free_inflate};
static const weft__codec deflate_codec = {begin_deflate, step_inflate, free_inflate};
static const weft__codec brotli_codec = {begin_brotli, step_brotli, free_brotli};
static const weft__codec zstd_codec = {begin_zstd, step_zstd, free_zstd};

const weft__codec *weft__codec_find(weft__bytes label)
{
    if (weft__bytes_are(label, "gzip") || weft__bytes_are(label, "x-gzip"))
        return &weft__gzip_codec;
    if (weft__bytes_are(label, "deflate"))
        return &deflate_codec;
    if (weft__bytes_are(label, "br"))
        return &brotli_codec;
    return weft__bytes_are(label, "zstd") ? &zstd_codec : NULL;
}
