#include "samples.h"

#define ZLIB_CONST
#include "support/test.h"
#include <brotli/encode.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>
#include <zstd.h>

const char *const labels[FORMATS] = {"gzip", "deflate", "deflate", "br", "zstd"};

void append_compressed(text *to, format as, weft__bytes plain)
{
    size_t size = plain.size + plain.size / 8 + 1024;
    uint8_t *packed = malloc(size);
    EXPECT(packed);
    if (as == BROTLI) {
        EXPECT(
            BrotliEncoderCompress(2, 18, BROTLI_MODE_GENERIC, plain.size, (const uint8_t *)plain.data, &size, packed));
    } else if (as == ZSTD) {
        size = ZSTD_compress(packed, size, plain.data, plain.size, 1);
        EXPECT(!ZSTD_isError(size));
    } else {
        z_stream stream = {.next_in = (const Bytef *)plain.data,
                           .avail_in = (uInt)plain.size,
                           .next_out = packed,
                           .avail_out = (uInt)size};
        EXPECT_OK(deflateInit2(&stream, 1, Z_DEFLATED, as == GZIP ? 31 : as == ZLIB ? 15 : -15, 8, Z_DEFAULT_STRATEGY));
        EXPECT_EQ(deflate(&stream, Z_FINISH), Z_STREAM_END);
        size = stream.total_out;
        deflateEnd(&stream);
    }
    append(to, packed, size);
    free(packed);
}

void append_prose(text *to, size_t size, uint64_t *seed)
{
    static const char words[] = "the warp is held taut on a loom, and the weft goes over and under it";
    append(to, "", 0);
    while (size) {
        size_t part = 1 + random_below(seed, size < 8 ? (uint32_t)size : 8);
        append(to, words + random_below(seed, sizeof words - 8), part);
        size -= part;
    }
}

void mutate(text *message, size_t within, uint64_t *seed)
{
    static const char meaningful[] = "\r\n\r\n \t:;,0159af-+x\"/.";
    size_t at = random_below(seed, (uint32_t)(within < message->size ? within : message->size) + 1);
    char c = random_below(seed, 5) ? meaningful[random_below(seed, sizeof meaningful)] : (char)random_below(seed, 256);
    uint32_t change = random_below(seed, 16);
    size_t left = message->size - at, removed = change < 6 ? 0 : change < 14 ? 1 : change < 15 ? 4 : left;

    text changed = {0};
    append(&changed, message->data, at);
    append(&changed, &c, change < 10);
    if (removed < left)
        append(&changed, message->data + at + removed, left - removed);
    free(message->data);
    *message = changed;
}
