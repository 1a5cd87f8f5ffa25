/* Writes the head of a reply as text. */
#ifndef WEFT_SERVER_REPLY_HEAD_H
#define WEFT_SERVER_REPLY_HEAD_H

#include "server/server.h"

/* Returns the head for the exchange's headers, framing and `keeps_alive`, with `spare` bytes of room after its `*size`.
 * The caller frees it. NULL without memory. */
char *weft__reply_head(weft_http_exchange *exchange, int status, const char *type, size_t spare, size_t *size);

static inline bool weft__status_has_body(int status)
{
    return status != 204 && status != 304;
}

#endif
