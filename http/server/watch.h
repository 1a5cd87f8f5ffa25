/* Cancels a handler's context when its client disconnects. */
#ifndef WEFT_HTTP_SERVER_WATCH_H
#define WEFT_HTTP_SERVER_WATCH_H

#include "server/server.h"

/* The first returns 0 or -ENOMEM, and the second may be called at any time. */
int weft__exchange_watch(weft_http_exchange *exchange);
void weft__exchange_unwatch(weft_http_exchange *exchange);

#endif
