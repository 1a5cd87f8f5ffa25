/* Takes the framing off the body of an HTTP/1.1 message. It does no I/O, and neither copies nor allocates. */
#ifndef WEFT_WIRE_BODY_H
#define WEFT_WIRE_BODY_H

#include "wire/head.h"

enum {
    WEFT__TRAILER_LIMIT = 64 * 1024, /* Trailers are checked and dropped. */

    /* The lines that announce chunks draw on a budget, which starts at the limit. Each chunk adds its own size and the
     * allowance back to it. So extensions can be neither endless nor nearly all of a body. */
    WEFT__CHUNK_LINE_ALLOWANCE = 128,
    WEFT__CHUNK_LINE_LIMIT = 16 * 1024,
};

typedef struct weft__body {
    const char *problem; /* After a failure: a static phrase that says what was wrong. */

    uint64_t left;   /* Of the body, or of the chunk. */
    uint64_t budget; /* How many more bytes of framing may come before the next data. */
    int state;
    weft__framing framing;
    bool strict;
} weft__body;

/* Begins the body that follows the complete `head`, to which it keeps no reference. */
void weft__body_start(weft__body *body, const weft__head *head);

/* Takes bytes from the front of `input`, and points `piece` at up to `most` bytes of data among them. It also takes the
 * framing that follows the piece, so the end is known as early as can be. With `most` above 0, the piece is empty only
 * if the body is done or `input` is used up. Nothing past the body's end is taken.
 * Returns 0, WEFT_EHTTP or WEFT_ETOOLARGE. */
int weft__body_parse(weft__body *body, weft__bytes *input, size_t most, weft__bytes *piece);

/* Whether all of it has been taken, trailers too. */
bool weft__body_done(const weft__body *body);

/* How many of the next bytes are certain to be data. A caller with no input left may read up to that many straight into
 * their destination, and then pass them through weft__body_parse() where they lie. */
uint64_t weft__body_ahead(const weft__body *body);

/* Tells it that the connection has ended. Returns 0 if the body is whole, and is now done, or WEFT_ETRUNCATED. */
int weft__body_end(weft__body *body);

#endif
