/* A decoder undoes one layer of encoding. Several layers are a chain, in which each is the source of the next.
 *
 *   BETWEEN -> INSIDE      begin_stream(): at the start, and for each further gzip member or zstd frame
 *   INSIDE  -> BETWEEN     step(): the stream has ended
 *   BETWEEN -> TRAILING    begin_stream(): what follows is no stream, or nothing follows */
#include "wire/decoder.h"

#include "wire/codec.h"
#include <stdlib.h>
#include <string.h>
#include <weft/error.h>
#include <weft/task.h>

enum {
    INPUT_SIZE = 16 * 1024,      /* The most that a step reads. */
    STEP_SIZE = 64 * 1024,       /* The most that a step writes. */
    WORK_PER_YIELD = 128 * 1024, /* In bytes read and written. */
    WORK_PER_STEP = 64,          /* Counted for each step, so that tiny steps also lead to a yield. */
};

struct weft__decoder {
    const weft__codec *codec;
    void *stream; /* The codec's state. */
    weft__source *source;
    void *arg;
    weft__decoder *outer; /* The layer that is the source, if it is one. Owned. */
    enum { BETWEEN, INSIDE, TRAILING } state;
    enum { DECODE, UNDECIDED, KEEP } mode;
    bool source_ended;
    const char *problem;
    uint64_t taken, given; /* By all steps. */
    size_t work;           /* Since the last yield. */
    size_t start, end;     /* The part of `input` that is not taken yet. */
    char input[INPUT_SIZE];
};

static size_t min(size_t a, size_t b)
{
    return a < b ? a : b;
}

static weft__bytes unread(const weft__decoder *decoder)
{
    return (weft__bytes){decoder->input + decoder->start, decoder->end - decoder->start};
}

static int fail(weft__decoder *decoder, int error)
{
    decoder->problem = error == WEFT_ETRUNCATED  ? "the compressed data lacks its end"
                       : error == WEFT_EENCODING ? "a body that is damaged, or not compressed as its label says"
                       : error == WEFT_ETOOLARGE ? "a compressed body that needs too large a window"
                                                 : NULL;
    return error;
}

/* Reads until `wanted` bytes are unread, or the source has ended. */
static int fill(weft_ctx *ctx, weft__decoder *decoder, size_t wanted)
{
    while (unread(decoder).size < wanted && !decoder->source_ended) {
        if (decoder->start) {
            decoder->end -= decoder->start;
            memmove(decoder->input, decoder->input + decoder->start, decoder->end);
            decoder->start = 0;
        }
        size_t count;
        int error =
            decoder->source(ctx, decoder->arg, decoder->input + decoder->end, INPUT_SIZE - decoder->end, &count);
        if (error)
            return error;
        decoder->end += count;
        decoder->source_ended = count == 0;
    }
    return 0;
}

/* Decodes the first two bytes aside, to see whether the gzip stream holds another. It takes no input. */
static int decide_mode(weft_ctx *ctx, weft__decoder *decoder)
{
    void *stream = NULL;
    char inner[2];
    size_t have = 0, seen = 0;
    int error = decoder->codec->begin(&stream, unread(decoder));
    while (!error && have < sizeof inner && seen < INPUT_SIZE) {
        if ((error = fill(ctx, decoder, seen + 1)) || seen == decoder->end)
            break;
        weft__bytes input = {decoder->input + seen, decoder->end - seen};
        size_t count;
        int result = decoder->codec->step(stream, &input, inner + have, sizeof inner - have, &count);
        have += count;
        seen = decoder->end - input.size;
        if (result == -ENOMEM)
            error = result;
        if (result)
            break; /* The stream's own faults are found again when it is read. */
    }
    if (stream)
        (decoder->codec->free)(stream);
    bool holds_gzip = have == sizeof inner && weft__begins_as_gzip((weft__bytes){inner, have});
    decoder->mode = weft__begins_as_gzip(unread(decoder)) && !holds_gzip ? KEEP : DECODE;
    return error;
}

static int begin_stream(weft_ctx *ctx, weft__decoder *decoder)
{
    int error = fill(ctx, decoder, WEFT__MAGIC_SIZE);
    if (!error && decoder->mode == UNDECIDED && unread(decoder).size)
        error = decide_mode(ctx, decoder);
    if (error)
        return error;

    decoder->state = TRAILING;
    if (!unread(decoder).size)
        return 0;
    bool first = !decoder->stream;
    error = decoder->codec->begin(&decoder->stream, unread(decoder));
    if (!error)
        decoder->state = INSIDE;
    return error == WEFT_EENCODING && !first ? 0 : fail(decoder, error);
}

/* Decodes a bounded amount, which may come to nothing. To keep the encoding, it passes on the input instead. */
static int step(weft_ctx *ctx, weft__decoder *decoder, void *buffer, size_t size, size_t *count)
{
    const char *start = unread(decoder).data;
    weft__bytes input = unread(decoder);
    size_t decoded;
    int result;
    if (decoder->mode == KEEP) {
        char dropped[4096];
        input.size = min(input.size, size);
        result = decoder->codec->step(decoder->stream, &input, dropped, sizeof dropped, &decoded);
        *count = (size_t)(input.data - start);
        memcpy(buffer, start, *count);
    } else {
        result = decoder->codec->step(decoder->stream, &input, buffer, min(size, STEP_SIZE), &decoded);
        *count = decoded;
    }
    if (result && result != WEFT_EOF)
        return fail(decoder, result);

    size_t taken = (size_t)(input.data - start);
    decoder->start += taken;
    decoder->taken += taken;
    decoder->given += *count;
    if (decoder->outer && decoder->taken > WEFT__PADDING_LIMIT + 4 * decoder->given) {
        decoder->problem = "layers of compression that hold mostly padding";
        return WEFT_ETOOLARGE;
    }
    if ((decoder->work += taken + decoded + WORK_PER_STEP) >= WORK_PER_YIELD) {
        decoder->work = 0;
        weft_yield();
    }

    if (result == WEFT_EOF)
        decoder->state = BETWEEN;
    else if (!taken && !decoded)
        return decoder->source_ended ? fail(decoder, WEFT_ETRUNCATED) : fill(ctx, decoder, 1);
    return 0;
}

/* Reads the source to its end, so that its own checks are made and its connection can be used again. */
static int read_trailing(weft_ctx *ctx, weft__decoder *decoder, void *buffer, size_t size, size_t *count)
{
    for (size_t dropped = 0; dropped <= WEFT__TRAILING_LIMIT;) {
        int error = fill(ctx, decoder, 1);
        weft__bytes rest = unread(decoder);
        if (error || !rest.size)
            return error;
        if (decoder->mode == KEEP) {
            *count = min(rest.size, size);
            memcpy(buffer, rest.data, *count);
            decoder->start += *count;
            return 0;
        }
        dropped += rest.size;
        decoder->start = decoder->end;
    }
    decoder->source_ended = true;
    return 0;
}

int weft__decoder_read(weft_ctx *ctx, weft__decoder *decoder, void *buffer, size_t size, size_t *count)
{
    int error = 0;
    for (*count = 0; !error && !*count && !(error = weft_ctx_err(ctx));) {
        if (decoder->state == TRAILING)
            return read_trailing(ctx, decoder, buffer, size, count);
        error = decoder->state == INSIDE ? step(ctx, decoder, buffer, size, count) : begin_stream(ctx, decoder);
    }
    if (error)
        *count = 0;
    return error;
}

static int read_layer(weft_ctx *ctx, void *layer, void *buffer, size_t size, size_t *count)
{
    return weft__decoder_read(ctx, layer, buffer, size, count);
}

/* Appends the codecs that the fields called `name` list. Returns false if that makes too many. */
static bool list_codecs(const weft__fields *fields, const char *name, const weft__codec **codecs, size_t *count)
{
    size_t index = 0;
    for (const char *list; (list = weft__fields_next(fields, name, &index));) {
        for (weft__bytes label; weft__list_next(&list, &label);) {
            const weft__codec *codec = weft__codec_find(label);
            if (codec && *count == WEFT__ENCODING_LIMIT)
                return false;
            if (codec)
                codecs[(*count)++] = codec;
        }
    }
    return true;
}

int weft__decoder_new(const weft__fields *fields, weft__decoding decoding, weft__source *source, void *arg,
                      weft__decoder **decoder)
{
    const weft__codec *codecs[WEFT__ENCODING_LIMIT]; /* The innermost first. */
    size_t count = 0;
    *decoder = NULL;
    if (decoding != WEFT__DECODE_NONE && !list_codecs(fields, "Content-Encoding", codecs, &count))
        return WEFT_ETOOLARGE;
    bool may_keep = decoding == WEFT__DECODE_KEEP_GZIP && count && codecs[0] == &weft__gzip_codec;
    if (!list_codecs(fields, "Transfer-Encoding", codecs, &count))
        return WEFT_ETOOLARGE;

    weft__decoder *outer = NULL;
    while (count--) {
        weft__decoder *layer = malloc(sizeof *layer);
        if (!layer) {
            weft__decoder_free(outer);
            return -ENOMEM;
        }
        memset(layer, 0, offsetof(weft__decoder, input));
        layer->codec = codecs[count];
        layer->source = outer ? read_layer : source;
        layer->arg = outer ? outer : arg;
        layer->outer = outer;
        layer->mode = may_keep && count == 0 ? UNDECIDED : DECODE;
        outer = layer;
    }
    *decoder = outer;
    return 0;
}

const char *weft__decoder_problem(const weft__decoder *decoder)
{
    return decoder->problem || !decoder->outer ? decoder->problem : weft__decoder_problem(decoder->outer);
}

void weft__decoder_free(weft__decoder *decoder)
{
    if (!decoder)
        return;
    weft__decoder_free(decoder->outer);
    if (decoder->stream)
        (decoder->codec->free)(decoder->stream);
    free(decoder);
}
