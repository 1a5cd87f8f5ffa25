/* Runs the handler for one request, and sees to it that the client gets an answer whatever the handler does. */
#ifndef WEFT_HTTP_SERVER_EXCHANGE_H
#define WEFT_HTTP_SERVER_EXCHANGE_H

#include "server/server.h"

/* Answers the request whose head has been parsed. */
void weft__exchange_run(weft_http_exchange *exchange);

#endif
