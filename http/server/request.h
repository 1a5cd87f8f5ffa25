/* What a handler can ask about its request. */
#ifndef WEFT_HTTP_SERVER_REQUEST_H
#define WEFT_HTTP_SERVER_REQUEST_H

#include "server/server.h"

/* Sets the path, host and query. Returns 0, -ENOMEM, or WEFT_EHTTP with `head.problem`. */
int weft__exchange_decode_target(weft_http_exchange *exchange);

#endif
