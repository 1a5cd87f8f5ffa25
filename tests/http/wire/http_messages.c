/* Fields, heads and the framing of bodies. describe_message() explains the expected texts. */
#include "samples.h"
#include "support/test.h"
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct example {
    const char *wire, *expected;
} example;

#define OK "HTTP/1.1 200 OK\r\n"
#define CHUNKS OK "Transfer-Encoding: chunked\r\n\r\n"
#define CHUNKS_SEEN "200 OK|Transfer-Encoding=chunked|keep|"

static const example responses[] = {
    {OK "Content-Length: 2\r\n\r\nhinext", "200 OK|Content-Length=2|keep|hi|next"},
    {OK "\r\nto the end", "200 OK|close|to the end|"},
    {"\r\n\nhttp/1.1  404\nA:b \t\r\r\nC:\n\n", "404 |A=b|C=|close||"},
    {"HTTP/1.0 200 All right \r\nContent-Length: 0\r\n\r\n", "200 All right|Content-Length=0|close||"},
    {"HTTP/1.0 304 X\r\nConnection: Keep-Alive\r\n\r\n", "304 X|Connection=Keep-Alive|keep||"},
    {"HTTP/1.1 304 X\r\nConnection: a,\tCLOSE ,b\r\n\r\n", "304 X|Connection=a,\tCLOSE ,b|close||"},
    {"HTTP/1.1 304 X\r\nContent-Length: 4\r\n\r\nnext", "304 X|Content-Length=4|keep||next"},
    {"HTTP/1.1 204 X\r\n\r\nnext", "204 X|keep||next"},
    {"HTTP/1.1 204 X\r\nContent-Length: 4\r\n\r\nbody", "204 X|Content-Length=4|close||body"},
    {"HTTP/1.1 103 Hints\r\nLink: a\r\n\r\nnext", "103 Hints|Link=a|keep||next"},
    {"HTTP/2 999\r\n\r\n", "999 |close||"},
    {OK " First: 1\r\nOdd name (\xe9) : a\rb\r\n: c\r\n\r\n", "200 OK|First=1|Odd name (\xe9)=a b|=c|close||"},
    {OK "A: b \r\n\t c\r\n \r\n d\r\nE:\r\n f\r\n\r\n", "200 OK|A=b c d|E=f|close||"},
    {OK "Content-Length: 2, 02\r\ncontent-length: +2;\r\n\r\nhi",
     "200 OK|Content-Length=2, 02|content-length=+2;|keep|hi|"},
    {OK "Content-Length: 18446744073709551615\r\n\r\nhi", "200 OK|Content-Length=18446744073709551615|close|hi|"},
    {OK "Content-Length: 3\r\n\r\nhi", "200 OK|Content-Length=3|keep|hi!the connection ended within the body"},
    {OK "Content-Length: 2\r\nContent-Length: 3\r\n\r\n", "!Content-Lengths that differ"},
    {OK "Content-Length: -1\r\n\r\n", "!an invalid Content-Length"},
    {OK "Content-Length: 1e3\r\n\r\n", "!an invalid Content-Length"},
    {OK "Content-Length:\r\n\r\n", "!an empty Content-Length"},
    {OK "Transfer-Encoding: identity\r\nContent-Length: 1\r\n\r\nab",
     "200 OK|Transfer-Encoding=identity|Content-Length=1|keep|a|b"},
    {OK "Transfer-Encoding: gzip\r\nContent-Length: 1\r\n\r\nab",
     "200 OK|Transfer-Encoding=gzip|Content-Length=1|close|ab|"},
    {OK "Content-Length: 1\r\nTransfer-Encoding: Chunked\r\n\r\n2\r\nab\r\n0\r\n\r\n",
     "200 OK|Content-Length=1|Transfer-Encoding=Chunked|close|ab|"},
    {OK "Transfer-Encoding: \"chunked\"\r\n\r\n", "!an unknown Transfer-Encoding"},
    {"HTTP/1.1 200 OK\n\rA: b\n\rC: d\n\r\n", "200 OK|A=b|C=d|close||"},
    {OK "<html>\r\n\r\n", "!a header without a colon"},
    {OK "A: b\r\n", "!unfinished"},
    {"HTTP/1.1 20 OK\r\n\r\n", "!a malformed status line"},
    {"HTTP/1.1 2000 OK\r\n\r\n", "!a malformed status line"},
    {"SSH-2.0", "!a message that is not HTTP"},
    {CHUNKS "2\r\nab\r\nA;x=\"y\"\r\n0123456789\r\n0\r\nT: v\r\n\r\nnext", CHUNKS_SEEN "ab0123456789|next"},
    {CHUNKS "000000000000000000002  \nab\n1 junk\r\nc\r\r\n0\no d:\n d\n\nnext", CHUNKS_SEEN "abc|next"},
    {CHUNKS "2\r\nabc\r\n", CHUNKS_SEEN "ab!a chunk that does not end where its size says"},
    {CHUNKS "0x2\r\nab\r\n\r\n", CHUNKS_SEEN "!a malformed trailer"},
    {CHUNKS "\r\n", CHUNKS_SEEN "!a malformed chunk size"},
    {CHUNKS "10000000000000002\r\nab\r\n0\r\n\r\n", CHUNKS_SEEN "!a malformed chunk size"},
    {CHUNKS "2\r\nab\r\n", CHUNKS_SEEN "ab!the connection ended within the body"},
};

#define POST "POST / HTTP/1.1\r\nHost: a\r\n"
#define UPLOAD POST "Transfer-Encoding: chunked\r\n\r\n"
#define UPLOAD_SEEN "POST /|Host=a|Transfer-Encoding=chunked|keep|"
#define NOT_CHUNKED "400!a Transfer-Encoding that does not end in a single chunked"

static const example requests[] = {
    {"\r\nGET /a?b=%20 HTTP/1.1\r\nHost: [::1]:80 \r\n\r\nnext", "GET /a?b=%20|Host=[::1]:80|keep||next"},
    {"OPTIONS * HTTP/1.0\r\n\r\n", "OPTIONS *|close||"},
    {POST "Content-Length: 2\r\nConnection: close\r\n\r\nhinext",
     "POST /|Host=a|Content-Length=2|Connection=close|close|hi|next"},
    {UPLOAD "2 ;a=b\r\nhi\r\n0\r\nT: v\r\n\r\nnext", UPLOAD_SEEN "hi|next"},
    {"\x16\x03\x01", "400!a message that is not HTTP"},
    {"GET /\r\n", "400!a malformed request line"},
    {"GET  / HTTP/1.1\r\n", "400!a malformed request line"},
    {"GET /a b HTTP/1.1\r\n", "400!a malformed request line"},
    {"GET /\t HTTP/1.1\r\n", "400!a malformed request line"},
    {"PRI * HTTP/2.0\r\n", "505!a version other than HTTP/1"},
    {"GET / HTTP/1.1\r\n\r\n", "400!no Host"},
    {"GET / HTTP/1.1\r\nHost: a/b\r\n\r\n", "400!an invalid Host"},
    {POST "host: a\r\n\r\n", "400!more than one Host"},
    {POST "A: b\n", "400!a line feed without a carriage return"},
    {POST "A: b\rC: d\r\n", "400!a control character in the head"},
    {POST "A: \v\r\n", "400!a control character in a header"},
    {POST " A: b\r\n", "400!a folded header"},
    {POST "Content-Length : 1\r\n", "400!an invalid header name"},
    {POST ": 1\r\n", "400!an invalid header name"},
    {POST "Content-Length: +1\r\n\r\n", "400!an invalid Content-Length"},
    {POST "Content-Length: 1, 1\r\n\r\n", "400!an invalid Content-Length"},
    {POST "Content-Length:\r\n\r\n", "400!an invalid Content-Length"},
    {POST "Content-Length: 9223372036854775808\r\n\r\n", "400!an invalid Content-Length"},
    {POST "Content-Length: 1\r\nContent-Length: 1\r\n\r\n", "400!more than one Content-Length"},
    {POST "Content-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n", "400!both Transfer-Encoding and Content-Length"},
    {"POST / HTTP/1.0\r\nTransfer-Encoding: chunked\r\n\r\n", "400!Transfer-Encoding in HTTP/1.0"},
    {POST "Transfer-Encoding: identity\r\n\r\n", NOT_CHUNKED},
    {POST "Transfer-Encoding:\r\n\r\n", NOT_CHUNKED},
    {POST "Transfer-Encoding: chunked, gzip\r\n\r\n", NOT_CHUNKED},
    {POST "Transfer-Encoding: chunked\r\nTransfer-Encoding: chunked\r\n\r\n", NOT_CHUNKED},
    {POST "Transfer-Encoding: ,chunked\r\n\r\n", "400!an empty item in Transfer-Encoding"},
    {POST "Transfer-Encoding: gzip, chunked\r\n\r\n", "501!a Transfer-Encoding other than chunked"},
    {UPLOAD "2\nhi", UPLOAD_SEEN "!a malformed chunk size"},
    {UPLOAD "2 \r\nhi", UPLOAD_SEEN "!a malformed chunk size"},
    {UPLOAD "2;a\nb\r\nhi", UPLOAD_SEEN "!a malformed chunk size"},
    {UPLOAD "2;a\rb\r\nhi", UPLOAD_SEEN "!a malformed chunk size"},
    {UPLOAD "2\r\nhi\n", UPLOAD_SEEN "hi!a chunk that does not end where its size says"},
    {UPLOAD "0\r\nGET / HTTP/1.1\r\n\r\n", UPLOAD_SEEN "!a malformed trailer"},
    {UPLOAD "0\r\n\n", UPLOAD_SEEN "!a malformed trailer"},
};

static void expect_examples(weft__head_kind kind, const example *examples, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        for (uint64_t split = 0; split < 8; split++) {
            text seen = describe_message(kind, (weft__bytes){examples[i].wire, strlen(examples[i].wire)}, split);
            EXPECT_STR(seen.data, examples[i].expected);
            free(seen.data);
        }
    }
}

SINGLE_TEST(responses_are_read_leniently)
{
    expect_examples(WEFT__RESPONSE, responses, COUNT_OF(responses));
    example to_head = {CHUNKS "next", CHUNKS_SEEN "|next"};
    expect_examples(WEFT__RESPONSE_TO_HEAD, &to_head, 1);
}

SINGLE_TEST(requests_are_read_strictly)
{
    expect_examples(WEFT__REQUEST, requests, COUNT_OF(requests));
}

SINGLE_TEST(any_split_of_a_damaged_message_gives_the_same)
{
    for (uint64_t round = 2; round < (uint64_t)scaled(30000); round++) {
        uint64_t seed = round;
        weft__head_kind kind = round % 2 ? WEFT__REQUEST : WEFT__RESPONSE;
        text wire = {0};
        append_format(&wire, "%s",
                      kind == WEFT__REQUEST ? requests[random_below(&seed, COUNT_OF(requests))].wire
                                            : responses[random_below(&seed, COUNT_OF(responses))].wire);
        for (uint32_t i = random_below(&seed, 3); i < 3; i++)
            mutate(&wire, wire.size, &seed);

        text whole = describe_message(kind, bytes_of(&wire), WHOLE);
        text split = describe_message(kind, bytes_of(&wire), round % 3 ? round : BYTEWISE);
        if (!same_bytes(bytes_of(&whole), bytes_of(&split)))
            FAIL("%s\nis %s\nor %s", wire.data, whole.data, split.data);
        free(wire.data);
        free(whole.data);
        free(split.data);
    }
}

/* Expects the end of the description of `start`, `times` of `unit`, and `end`. */
static void expect_repeated(weft__head_kind kind, const char *start, const char *unit, size_t times, const char *end,
                            const char *expected)
{
    text wire = {0};
    append_format(&wire, "%s", start);
    while (times--)
        append(&wire, unit, strlen(unit));
    append_format(&wire, "%s", end);
    for (uint64_t split = WHOLE; split <= BYTEWISE; split++) {
        text seen = describe_message(kind, bytes_of(&wire), split);
        EXPECT_GE(seen.size, strlen(expected));
        EXPECT_STR(seen.data + seen.size - strlen(expected), expected);
        free(seen.data);
    }
    free(wire.data);
}

SINGLE_TEST(limits_hold_to_the_byte)
{
    const char *large = "!a head that is too large";
    size_t room = WEFT__RESPONSE_HEAD_LIMIT - strlen(OK "A: \r\n\r\n");
    expect_repeated(WEFT__RESPONSE, OK "A: ", "x", room, "\r\n\r\n", "xx|close||");
    expect_repeated(WEFT__RESPONSE, OK "A: ", "x", room + 1, "\r\n\r\n", large);
    expect_repeated(WEFT__RESPONSE, OK "A: ", "\n x", room / 3, "\n\n", "x x|close||");
    expect_repeated(WEFT__RESPONSE, OK, "a:\n", room / 3, "\n", "a=|a=|close||");
    expect_repeated(WEFT__RESPONSE, "", "\n", WEFT__RESPONSE_HEAD_LIMIT + 1, "", large);
    expect_repeated(WEFT__REQUEST, "GET /", "x", WEFT__REQUEST_HEAD_LIMIT, "", "414!a head that is too large");
    expect_repeated(WEFT__REQUEST, POST, "A: b\r\n", WEFT__REQUEST_HEAD_LIMIT / 6, "", "431!a head that is too large");

    expect_repeated(WEFT__RESPONSE, CHUNKS "0\r\n", ":\n", WEFT__TRAILER_LIMIT / 2 - 1, "\r\n", "keep||");
    expect_repeated(WEFT__RESPONSE, CHUNKS "0\r\n", ":\n", WEFT__TRAILER_LIMIT / 2, "\n",
                    "trailers that are too large");

    large = "!chunk extensions that are too large";
    expect_repeated(WEFT__RESPONSE, CHUNKS "0;", "x", WEFT__CHUNK_LINE_LIMIT - 4, "\r\n\r\n", "keep||");
    expect_repeated(WEFT__RESPONSE, CHUNKS "0;", "x", WEFT__CHUNK_LINE_LIMIT - 3, "\r\n\r\n", large);
    char chunk[300];
    snprintf(chunk, sizeof chunk, "1;signature=%0*d\r\nx\r\n", 64, 0);
    expect_repeated(WEFT__REQUEST, UPLOAD, chunk, 1000, "0\r\n\r\n", "xx|");
    snprintf(chunk, sizeof chunk, "1;signature=%0*d\r\nx\r\n", 2 * WEFT__CHUNK_LINE_ALLOWANCE, 0);
    expect_repeated(WEFT__REQUEST, UPLOAD, chunk, 1000, "0\r\n\r\n", large);
}

SINGLE_TEST(fields_keep_their_order_and_are_found_in_any_case)
{
    weft__fields fields = {0};
    EXPECT(!weft__fields_get(&fields, "a"));
    char value[16];
    for (int i = 0; i < 1000; i++)
        EXPECT_OK(weft__fields_add(&fields, i % 2 ? "X-Odd" : "x-even", 6 - i % 2, value, sprintf(value, "%d", i)));
    EXPECT_STR(weft__fields_at(&fields, 999).name, "X-Odd");
    EXPECT_STR(weft__fields_get(&fields, "X-EVEN"), "0");
    EXPECT(!weft__fields_get(&fields, "x-od") && !weft__fields_get(&fields, "x\rodd"));

    size_t index = 0;
    for (int i = 1; i < 1000; i += 2) {
        sprintf(value, "%d", i);
        EXPECT_STR(weft__fields_next(&fields, "x-odd", &index), value);
    }
    EXPECT(!weft__fields_next(&fields, "x-odd", &index));
    weft__fields_free(&fields);

    for (int i = 0; i < 256; i++) {
        char c = (char)i;
        EXPECT_EQ(weft__is_token(&c, 1), isgraph(i) && !strchr("\"(),/:;<=>?@[\\]{}", i));
        EXPECT_EQ(weft__is_field_value(&c, 1), c == '\t' || !iscntrl(i));
    }
}
