/* The states of a chunked body. Strict parsing needs exactly one CR before each LF, and lenient parsing takes any
 * number:
 *
 *   SIZE_START -> SIZE -> [BLANKS] -> [EXTENSION] -> SIZE_LF -> DATA -> DATA_CR -> DATA_LF -> SIZE_START
 *                                                       | size 0
 *                                                       v
 *             DONE <- LAST_LF <- TRAILER_START -> TRAILER_NAME -> TRAILER_VALUE -> TRAILER_LF -> TRAILER_START
 *
 * Any other body is DATA and then DONE. */
#include "wire/body.h"

#include "ascii.h"

#include <weft/error.h>

enum {
    DONE,
    DATA,
    DATA_CR,
    DATA_LF,
    SIZE_START,
    SIZE,
    BLANKS,
    EXTENSION,
    SIZE_LF,
    TRAILER_START,
    TRAILER_NAME,
    TRAILER_VALUE,
    TRAILER_LF,
    LAST_LF,
    INVALID,
};

/* The state that a line's end leads to from `state`. */
static int after_line(const weft__body *body, int state)
{
    if (state == SIZE_LF)
        return body->left ? DATA : TRAILER_START;
    return state == DATA_LF ? SIZE_START : state == TRAILER_LF ? TRAILER_START : DONE;
}

/* Where a line may end: a CR leads to `lf_state`, and what is no line break to `otherwise`. */
static int end_line(const weft__body *body, char c, int lf_state, int otherwise)
{
    if (c == '\n')
        return body->strict ? INVALID : after_line(body, lf_state);
    return c == '\r' ? lf_state : otherwise;
}

static int in_size_line(const weft__body *body, char c)
{
    if (body->state <= SIZE && hex_value(c) < 16)
        return body->left > INT64_MAX / 16 ? INVALID : SIZE;
    if (body->state == SIZE_START)
        return INVALID;
    if (!body->strict || c == ';')
        return end_line(body, c, SIZE_LF, EXTENSION);
    if (body->state == EXTENSION)
        return end_line(body, c, SIZE_LF, weft__is_field_value(&c, 1) ? EXTENSION : INVALID);
    if (weft__is_blank(c))
        return BLANKS;
    return body->state == SIZE ? end_line(body, c, SIZE_LF, INVALID) : INVALID;
}

/* Even a lenient trailer needs its colon. Otherwise a size that was misread as 0 would drop the rest of the body. */
static int in_trailer(const weft__body *body, char c)
{
    bool strict = body->strict;
    if (body->state == TRAILER_VALUE)
        return end_line(body, c, TRAILER_LF, !strict || weft__is_field_value(&c, 1) ? TRAILER_VALUE : INVALID);
    int in_name = (strict ? weft__is_token(&c, 1) : c != '\r' && c != '\n') ? TRAILER_NAME : INVALID;
    if (body->state == TRAILER_NAME)
        return c == ':' ? TRAILER_VALUE : in_name;
    return end_line(body, c, LAST_LF, !strict && (weft__is_blank(c) || c == ':') ? TRAILER_VALUE : in_name);
}

static int next_state(const weft__body *body, char c)
{
    switch (body->state) {
    case SIZE_START:
    case SIZE:
    case BLANKS:
    case EXTENSION:
        return in_size_line(body, c);
    case DATA_CR:
        return end_line(body, c, DATA_LF, INVALID);
    case TRAILER_START:
    case TRAILER_NAME:
    case TRAILER_VALUE:
        return in_trailer(body, c);
    default: /* After a CR. */
        return c == '\n' ? after_line(body, body->state) : c == '\r' && !body->strict ? body->state : INVALID;
    }
}

/* Takes one byte of framing. A failure changes nothing, so it comes again with the same byte. */
static int take_framing(weft__body *body, char c)
{
    bool in_trailers = body->state >= TRAILER_START;
    if (!body->budget) {
        body->problem = in_trailers ? "trailers that are too large" : "chunk extensions that are too large";
        return WEFT_ETOOLARGE;
    }
    int state = next_state(body, c);
    if (state == INVALID) {
        body->problem = in_trailers                 ? "a malformed trailer"
                        : body->state >= SIZE_START ? "a malformed chunk size"
                                                    : "a chunk that does not end where its size says";
        return WEFT_EHTTP;
    }

    body->budget--;
    if (state == SIZE) {
        body->left = body->left * 16 + hex_value(c);
    } else if (state == DATA) {
        body->budget += body->left + WEFT__CHUNK_LINE_ALLOWANCE;
        if (body->budget > WEFT__CHUNK_LINE_LIMIT)
            body->budget = WEFT__CHUNK_LINE_LIMIT;
    } else if (state == TRAILER_START && !in_trailers) {
        body->budget = WEFT__TRAILER_LIMIT;
    }
    body->state = state;
    return 0;
}

static void take_data(weft__body *body, weft__bytes *input, size_t most, weft__bytes *piece)
{
    size_t size = input->size < most ? input->size : most;
    if (size > body->left)
        size = (size_t)body->left;
    *piece = (weft__bytes){input->data, size};
    *input = (weft__bytes){input->data + size, input->size - size};
    if (body->framing != WEFT__FRAMING_CLOSE && !(body->left -= size))
        body->state = body->framing == WEFT__FRAMING_CHUNKED ? DATA_CR : DONE;
}

void weft__body_start(weft__body *body, const weft__head *head)
{
    *body = (weft__body){.framing = head->framing, .strict = head->kind == WEFT__REQUEST};
    if (head->framing == WEFT__FRAMING_CHUNKED) {
        body->state = SIZE_START;
        body->budget = WEFT__CHUNK_LINE_LIMIT;
    } else {
        body->left = head->framing == WEFT__FRAMING_CLOSE ? UINT64_MAX : head->length;
        body->state = body->left ? DATA : DONE;
    }
}

int weft__body_parse(weft__body *body, weft__bytes *input, size_t most, weft__bytes *piece)
{
    *piece = (weft__bytes){input->data, 0};
    while (input->size && body->state != DONE) {
        if (body->state == DATA) {
            if (piece->size || !most)
                break;
            take_data(body, input, most, piece);
            continue;
        }
        int error = take_framing(body, *input->data);
        if (error)
            return piece->size ? 0 : error; /* The data before a fault comes first, however the input was split. */
        *input = (weft__bytes){input->data + 1, input->size - 1};
    }
    return 0;
}

bool weft__body_done(const weft__body *body)
{
    return body->state == DONE;
}

uint64_t weft__body_ahead(const weft__body *body)
{
    return body->state == DATA ? body->left : 0;
}

int weft__body_end(weft__body *body)
{
    if (body->state != DONE && body->framing != WEFT__FRAMING_CLOSE) {
        body->problem = "the connection ended within the body";
        return WEFT_ETRUNCATED;
    }
    body->state = DONE;
    return 0;
}
