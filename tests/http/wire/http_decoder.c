/* Content decoding. */
#include "samples.h"
#include "support/test.h"
#include "wire/codec.h"
#include <stdlib.h>
#include <string.h>

/* Expects `result` however the body is split, and after a success `expected`. */
static void expect_decoding(const char *encoding, weft__decoding decoding, weft__bytes body, int result,
                            weft__bytes expected)
{
    for (uint64_t split = 0; split < 4; split++) {
        if (split == BYTEWISE && body.size + expected.size > 20000)
            continue;
        text decoded = {0};
        int error = decode(NULL, encoding, decoding, body, split, SIZE_MAX, &decoded);
        if (error != result || (!error && !same_bytes(bytes_of(&decoded), expected)))
            FAIL("%zu bytes of %s, split %d, give %zu bytes and %d", body.size, encoding, (int)split, decoded.size,
                 error);
        free(decoded.data);
    }
}

static void expect_decoded(const char *encoding, const text *body, weft__bytes expected)
{
    expect_decoding(encoding, WEFT__DECODE_ALL, bytes_of(body), 0, expected);
}

static void expect_failure(const char *encoding, weft__bytes body, int error)
{
    expect_decoding(encoding, WEFT__DECODE_ALL, body, error, BYTES(""));
}

static void wrap(text *body, format as)
{
    text wrapped = {0};
    append_compressed(&wrapped, as, bytes_of(body));
    free(body->data);
    *body = wrapped;
}

SINGLE_TEST(any_layers_give_back_what_went_in)
{
    for (uint64_t round = 1; round <= (uint64_t)scaled(200); round++) {
        uint64_t seed = round;
        text plain = {0}, body = {0}, encoding = {0};
        append_prose(&plain, random_below(&seed, 1U << random_below(&seed, 19)), &seed);
        append(&body, plain.data, plain.size);
        for (uint32_t i = random_below(&seed, WEFT__ENCODING_LIMIT); i < WEFT__ENCODING_LIMIT; i++) {
            format as = (format)random_below(&seed, FORMATS);
            wrap(&body, as);
            append_format(&encoding, "%s%s, ", random_below(&seed, 4) ? "" : "UTF-8,", labels[as]);
        }
        expect_decoded(encoding.data, &body, bytes_of(&plain));
        free(plain.data);
        free(body.data);
        free(encoding.data);
    }
}

SINGLE_TEST(labels_are_known_or_ignored)
{
    text body = {0};
    append_format(&body, "hello");
    expect_decoded("identity, aws-chunked, binary, UTF-8, none, gzipped", &body, BYTES("hello"));
    expect_failure("gzip", bytes_of(&body), WEFT_EENCODING);
    expect_failure("zstd", bytes_of(&body), WEFT_EENCODING);
    wrap(&body, GZIP);
    expect_decoded(" X-Gzip\v", &body, BYTES("hello"));
    expect_decoded("deflate", &body, BYTES("hello"));
    expect_decoding("gzip", WEFT__DECODE_NONE, bytes_of(&body), 0, bytes_of(&body));
    expect_failure("gzip,gzip,gzip,gzip,gzip", bytes_of(&body), WEFT_ETOOLARGE);
    free(body.data);
}

SINGLE_TEST(a_stream_that_is_cut_anywhere_fails)
{
    uint64_t seed = 1;
    for (format as = 0; as < FORMATS; as++) {
        text body = {0};
        expect_decoded(labels[as], &body, BYTES(""));
        append_prose(&body, 300, &seed);
        wrap(&body, as);
        for (size_t size = 1; size < body.size; size++) {
            expect_failure(labels[as], (weft__bytes){body.data, size}, WEFT_ETRUNCATED);
            if (as == GZIP)
                expect_decoding("gzip", WEFT__DECODE_KEEP_GZIP, (weft__bytes){body.data, size}, WEFT_ETRUNCATED,
                                BYTES(""));
        }

        /* The inner stream is whole, and only the outer one's checksum is missing. */
        text encoding = {0};
        append_format(&encoding, "%s, gzip", labels[as]);
        wrap(&body, GZIP);
        expect_failure(encoding.data, (weft__bytes){body.data, body.size - 1}, WEFT_ETRUNCATED);
        body.data[body.size - 5] ^= 1;
        expect_failure(encoding.data, bytes_of(&body), WEFT_EENCODING);
        free(encoding.data);
        free(body.data);
    }
}

SINGLE_TEST(every_member_is_decoded_and_what_trails_is_ignored)
{
    for (format as = 0; as < FORMATS; as++) {
        text body = {0};
        append_compressed(&body, as, BYTES("one"));
        weft__bytes expected = BYTES("one");
        if (as == GZIP || as == ZSTD) {
            append_compressed(&body, as, BYTES(""));
            if (as == ZSTD)
                append(&body, "\x53\x2a\x4d\x18\x02\0\0\0xy", 10); /* A skippable frame. */
            size_t before_last = body.size;
            append_compressed(&body, as, BYTES(" two"));
            expected = BYTES("one two");
            for (size_t size = before_last + 1; size < body.size; size++)
                expect_failure(labels[as], (weft__bytes){body.data, size}, WEFT_ETRUNCATED);
        }
        expect_decoded(labels[as], &body, expected);
        append(&body, "\n", 1);
        expect_decoded(labels[as], &body, expected);
        uint64_t seed = 1;
        append_prose(&body, 2 * WEFT__TRAILING_LIMIT, &seed);
        expect_decoded(labels[as], &body, expected);
        free(body.data);
    }
}

SINGLE_TEST(a_gzip_file_keeps_its_published_bytes)
{
    static const size_t sizes[] = {0, 1, 2, 1000, 200000};
    uint64_t seed = 1;
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        text file = {0}, body = {0};
        append_prose(&file, sizes[i], &seed);
        wrap(&file, GZIP);
        append_compressed(&file, GZIP, BYTES("a second member"));
        append(&file, "\0\0\0\0", i);
        expect_decoding("x-gzip", WEFT__DECODE_KEEP_GZIP, bytes_of(&file), 0, bytes_of(&file));

        for (format as = 0; as < FORMATS; as++) {
            body.size = 0;
            append_compressed(&body, as, bytes_of(&file));
            expect_decoding(labels[as], WEFT__DECODE_KEEP_GZIP, bytes_of(&body), 0, bytes_of(&file));
        }
        expect_decoding("gzip, zstd", WEFT__DECODE_KEEP_GZIP, bytes_of(&body), 0, bytes_of(&file));
        free(file.data);
        free(body.data);
    }
}

SINGLE_TEST(a_zstd_window_is_bounded)
{
    char frame[] = "\x28\xb5\x2f\xfd\0?\x11\0\0hi"; /* The question mark stands for the window's size. */
    weft__bytes body = {frame, sizeof frame - 1};
    frame[5] = (WEFT__ZSTD_WINDOW_LOG - 10) << 3;
    expect_decoding("zstd", WEFT__DECODE_ALL, body, 0, BYTES("hi"));
    frame[5]++;
    expect_failure("zstd", body, WEFT_ETOOLARGE);
}

#define GZIP_START "\x1f\x8b\x08\0\0\0\0\0\0\x03"
#define EMPTY_BLOCK "\0\0\0\xff\xff"

SINGLE_TEST(empty_blocks_within_other_layers_are_refused)
{
    text body = {0};
    append(&body, GZIP_START, 10);
    while (body.size < 2 * WEFT__PADDING_LIMIT)
        append(&body, EMPTY_BLOCK, 5);
    append(&body, "\x03\0\0\0\0\0\0\0\0\0", 10);
    expect_decoded("gzip", &body, BYTES(""));
    wrap(&body, GZIP);
    wrap(&body, GZIP);
    expect_failure("gzip, gzip, gzip", bytes_of(&body), WEFT_ETOOLARGE);
    free(body.data);
}

static int cancel(weft_ctx *ctx, void *target)
{
    (void)ctx;
    weft_ctx_cancel(target, 0);
    return 0;
}

/* Never waits and never ends. The task that its first call starts can run only if the decoder yields. */
static int read_empty_blocks(weft_ctx *ctx, void *calls, void *buffer, size_t size, size_t *count)
{
    EXPECT_GE(size, 10);
    EXPECT_LT(*(int *)calls, 1000000);
    bool first = (*(int *)calls)++ == 0;
    memcpy(buffer, first ? GZIP_START : EMPTY_BLOCK EMPTY_BLOCK, *count = 10);
    return first ? weft_go(NULL, cancel, ctx) : 0;
}

static int read_endlessly(weft_ctx *parent, void *unused)
{
    (void)unused;
    weft__fields fields = {0};
    EXPECT_OK(weft__fields_add(&fields, "Transfer-Encoding", 17, "gzip", 4));
    int calls = 0;
    weft__decoder *decoder;
    EXPECT_OK(weft__decoder_new(&fields, WEFT__DECODE_NONE, read_empty_blocks, &calls, &decoder));
    weft_ctx *ctx = weft_ctx_new(parent);
    char byte;
    size_t count;
    int error = weft__decoder_read(ctx, decoder, &byte, 1, &count);
    weft_ctx_free(ctx);
    weft__decoder_free(decoder);
    weft__fields_free(&fields);
    return error;
}

SINGLE_TEST(endless_work_lets_others_run_and_is_cancelled)
{
    EXPECT_OK(weft_configure(&(weft_config){.procs = 1, .no_preemption = true}));
    weft_group *group = weft_group_new(NULL, 0);
    EXPECT_OK(weft_group_go(group, read_endlessly, NULL));
    EXPECT_EQ(weft_group_wait(group), WEFT_ECANCELED);
    weft_group_free(group);
}
