/* Parses the head of an HTTP/1.1 message, and works out how its body is framed. It does no I/O.
 *
 * Responses are read as tolerantly as libcurl reads them. Requests are read strictly, by RFC 9112, since a proxy in
 * front of the server must never see a different end of a request than we do. */
#ifndef WEFT_WIRE_HEAD_H
#define WEFT_WIRE_HEAD_H

#include "wire/head_state.h"

enum {
    WEFT__RESPONSE_HEAD_LIMIT = 300 * 1024, /* The default limits, in bytes on the wire. */
    WEFT__REQUEST_HEAD_LIMIT = 64 * 1024,
};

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
