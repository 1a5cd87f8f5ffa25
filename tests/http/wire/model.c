#include "model.h"

#undef NDEBUG
#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <weft/error.h>

void append(text *to, const void *data, size_t size)
{
    if (!to->data || to->size + size >= to->capacity) {
        to->capacity = 2 * (to->size + size) + 64;
        char *grown = realloc(to->data, to->capacity);
        assert(grown);
        to->data = grown;
    }
    if (size)
        memcpy(to->data + to->size, data, size);
    to->data[to->size += size] = '\0';
}

void append_format(text *to, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *made;
    int size = vasprintf(&made, format, arguments);
    va_end(arguments);
    assert(size >= 0);
    append(to, made, (size_t)size);
    free(made);
}

weft__bytes bytes_of(const text *from)
{
    return (weft__bytes){from->data ? from->data : "", from->size};
}

bool same_bytes(weft__bytes a, weft__bytes b)
{
    return a.size == b.size && memcmp(a.data, b.data, a.size) == 0;
}

typedef struct feeder {
    weft__bytes rest;
    uint64_t split, state;
    bool ended;
} feeder;

/* A size from 1 to `most`. */
static size_t next_size(feeder *from, size_t most)
{
    from->state = (from->state + from->split) * 6364136223846793005U + 1;
    size_t size = 1 + (from->state >> 40) % (1U << (from->state >> 32) % 12);
    return from->split == BYTEWISE ? 1 : from->split == WHOLE || size > most ? most : size;
}

static weft__bytes next_piece(feeder *from, size_t most)
{
    size_t size = from->rest.size ? next_size(from, from->rest.size < most ? from->rest.size : most) : 0;
    weft__bytes piece = {from->rest.data, size};
    from->rest = (weft__bytes){from->rest.data + size, from->rest.size - size};
    return piece;
}

static void describe_head(text *out, const weft__head *head)
{
    if (head->kind == WEFT__REQUEST)
        append_format(out, "%s %s|", head->method, head->target);
    else
        append_format(out, "%d %s|", head->status, head->reason);
    for (size_t i = 0; i < head->fields.count; i++) {
        weft__field field = weft__fields_at(&head->fields, i);
        assert(strcspn(field.name, "\r\n") == field.name_size && !field.name[field.name_size]);
        assert(strcspn(field.value, "\r\n") == field.value_size && !field.value[field.value_size]);
        append_format(out, "%s=%s|", field.name, field.value);
    }
    append_format(out, head->keep_alive ? "keep|" : "close|");
}

static void describe_body(text *out, const weft__head *head, weft__bytes input, feeder *from)
{
    weft__body body;
    weft__body_start(&body, head);
    int error = 0;
    while (!error && !weft__body_done(&body)) {
        if (!input.size && !(input = next_piece(from, SIZE_MAX)).size) {
            error = weft__body_end(&body);
            break;
        }
        uint64_t ahead = weft__body_ahead(&body);
        size_t most = next_size(from, 1 << 20), offered = input.size < most ? input.size : most;
        weft__bytes piece;
        error = weft__body_parse(&body, &input, most, &piece);
        assert(piece.size <= most && piece.size >= (ahead < offered ? ahead : offered));
        assert(error || piece.size || !input.size || weft__body_done(&body));
        append(out, piece.data, piece.size);
    }
    if (error) {
        append_format(out, "!%s", body.problem);
        return;
    }
    append(out, "|", 1);
    append(out, input.data, input.size);
    append(out, from->rest.data, from->rest.size);
}

text describe_message(weft__head_kind kind, weft__bytes wire, uint64_t split)
{
    text out = {0};
    feeder from = {.rest = wire, .split = split};
    weft__head head = {0};
    weft__head_start(&head, kind, 0);
    weft__bytes input = {wire.data, 0};
    int result = WEFT_EAGAIN;
    while (result == WEFT_EAGAIN && from.rest.size) {
        assert(!input.size);
        input = next_piece(&from, SIZE_MAX);
        result = weft__head_parse(&head, &input);
    }

    if (result == 0) {
        describe_head(&out, &head);
        describe_body(&out, &head, input, &from);
    } else if (result == WEFT_EAGAIN) {
        append_format(&out, "!unfinished");
    } else if (kind == WEFT__REQUEST) {
        append_format(&out, "%d!%s", head.status, head.problem);
    } else {
        append_format(&out, "!%s", head.problem);
    }
    weft__head_free(&head);
    return out;
}

static int read_piece(weft_ctx *ctx, void *arg, void *buffer, size_t size, size_t *count)
{
    (void)ctx;
    feeder *from = arg;
    assert(size > 0 && !from->ended);
    weft__bytes piece = next_piece(from, size);
    memcpy(buffer, piece.data, *count = piece.size);
    from->ended = !piece.size;
    return 0;
}

int decode(weft_ctx *ctx, const char *encoding, weft__decoding decoding, weft__bytes body, uint64_t split, size_t most,
           text *decoded)
{
    weft__fields fields = {0};
    feeder from = {.rest = body, .split = split};
    weft__decoder *decoder = NULL;
    int error = weft__fields_add(&fields, "content-encoding", 16, encoding, strlen(encoding));
    if (!error)
        error = weft__decoder_new(&fields, decoding, read_piece, &from, &decoder);
    weft__fields_free(&fields);

    char buffer[20000];
    for (size_t count = 1; !error && count;) {
        size_t size = next_size(&from, sizeof buffer);
        error = decoder ? weft__decoder_read(ctx, decoder, buffer, size, &count)
                        : read_piece(ctx, &from, buffer, size, &count);
        assert(count <= size);
        append(decoded, buffer, count);
        if (decoded->size > most)
            error = -E2BIG;
    }
    assert(error || from.ended || body.size > WEFT__TRAILING_LIMIT || strchr(encoding, ','));
    weft__decoder_free(decoder);
    return error;
}
