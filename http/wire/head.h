/* Parses the head of an HTTP/1.1 message, and works out how its body is framed. It does no I/O.
 *
 * Responses are read as tolerantly as libcurl reads them. Requests are read strictly, by RFC 9112, since a proxy in
 * front of the server must never see a different end of a request than we do. */
#ifndef WEFT_WIRE_HEAD_H
#define WEFT_WIRE_HEAD_H

#include "wire/fields.h"

enum {
    WEFT__RESPONSE_HEAD_LIMIT = 300 * 1024, /* The default limits, in bytes on the wire. */
    WEFT__REQUEST_HEAD_LIMIT = 64 * 1024,
};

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

/* Begins a message, and reuses the memory of the one before. A `limit` of 0 is the default. */
void weft__head_start(weft__head *head, weft__head_kind kind, size_t limit);

/* Takes bytes from the front of `input`, in pieces of any size, and copies what it needs. Returns
 *   0               when the head is complete: `input` is then what follows it;
 *   WEFT_EAGAIN     when it took all of `input`, and needs more;
 *   WEFT_EHTTP      for a malformed head, WEFT_ETOOLARGE for one past the limit, or -ENOMEM.
 * An informational response (1xx) is a head of its own, without a body: start again for the next. An HTTP/1.1 request
 * must have exactly one Host field. */
int weft__head_parse(weft__head *head, weft__bytes *input);

void weft__head_free(weft__head *head);

#endif
