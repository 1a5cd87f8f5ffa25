/* Runs the parsers and the decoder over bytes that arrive in pieces. The tests and the fuzzers share it. */
#ifndef TESTS_HTTP_WIRE_MODEL_H
#define TESTS_HTTP_WIRE_MODEL_H

#include "wire/body.h"
#include "wire/decoder.h"

#define BYTES(literal) ((weft__bytes){literal, sizeof(literal) - 1})

/* Bytes that grow, with a NUL after them. All zeros is empty. */
typedef struct text {
    char *data;
    size_t size, capacity;
} text;

void append(text *to, const void *data, size_t size);
__attribute__((format(printf, 2, 3))) void append_format(text *to, const char *format, ...);
weft__bytes bytes_of(const text *from);
bool same_bytes(weft__bytes a, weft__bytes b);

/* How input and output are split: not at all, into single bytes, or at random by any other seed. */
enum { WHOLE, BYTEWISE };

/* Describes the message at the start of `wire`, after which the connection ends, as in
 *     200 OK|Name=value|keep|body|what follows        or        GET /|Host=a|close|so far!the problem
 * A refused request has its status before the "!". The caller frees the text's data. */
text describe_message(weft__head_kind kind, weft__bytes wire, uint64_t split);

/* Appends the decoded `body` to `decoded`, and returns the decoder's result, or -E2BIG once it holds over `most`. */
int decode(weft_ctx *ctx, const char *encoding, weft__decoding decoding, weft__bytes body, uint64_t split, size_t most,
           text *decoded);

#endif
