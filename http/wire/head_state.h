/* The head of an HTTP/1.1 message, as head.h parses it and framing.h completes it. */
#ifndef WEFT_WIRE_HEAD_STATE_H
#define WEFT_WIRE_HEAD_STATE_H

#include "wire/fields.h"

typedef enum weft__framing {
    WEFT__FRAMING_LENGTH, /* `length` bytes. A message without a body has the length 0. */
    WEFT__FRAMING_CHUNKED,
    WEFT__FRAMING_CLOSE, /* Up to the end of the connection. Only a response can be framed so. */
} weft__framing;

typedef enum weft__head_kind {
    WEFT__REQUEST,
    WEFT__RESPONSE,
    WEFT__RESPONSE_TO_HEAD, /* It has no body, whatever it says. So has a successful answer to CONNECT. */
} weft__head_kind;

/* All zeros is ready for weft__head_start(). The results are set once the head is complete. */
typedef struct weft__head {
    weft__fields fields;         /* Owns all the strings, so they are valid until it is changed. It may be moved out. */
    const char *method, *target; /* Of a request. The target has no space or control character. */
    const char *reason;          /* Of a response. */
    int status;                  /* Of a response: 100 to 999. Of a refused request: 400, 414, 431, 501 or 505. */
    int minor;                   /* 0 for HTTP/1.0, or 1. */
    weft__framing framing;
    uint64_t length;     /* With WEFT__FRAMING_LENGTH; at most INT64_MAX. */
    bool keep_alive;     /* Whether another message may follow this one's body. */
    size_t size;         /* How many bytes have been taken. */
    const char *problem; /* After a failure: a static phrase that says what was wrong. */

    weft__head_kind kind;
    size_t limit;
    uint32_t line; /* Where the unfinished line starts in the text of `fields`. */
    bool started;  /* Whether the first line has been read. */
} weft__head;

#endif
