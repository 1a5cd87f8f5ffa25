/* Reading a request's body. */
#ifndef WEFT_HTTP_SERVER_RECEIVE_H
#define WEFT_HTTP_SERVER_RECEIVE_H

#include "server/server.h"

/* Skips what is left of the body, within limits. Returns whether it got to the end. */
bool weft__exchange_drain(weft_http_exchange *exchange);

#endif
