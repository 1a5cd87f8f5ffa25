/* Sending a reply. */
#ifndef WEFT_HTTP_SERVER_REPLY_H
#define WEFT_HTTP_SERVER_REPLY_H

#include "server/server.h"

/* Sends "100 Continue", if the client still waits for it. */
int weft__exchange_continue(weft_ctx *ctx, weft_http_exchange *exchange);

/* Sends a reply of the server's own, in place of the handler's. `reason` may be NULL. */
void weft__exchange_refuse(weft_http_exchange *exchange, int status, const char *reason);

/* Ends a reply that has begun. Unless it is whole, the client gets to see that it was cut off. */
void weft__exchange_end_reply(weft_http_exchange *exchange, bool is_whole);

#endif
