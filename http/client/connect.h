/* Getting a connection for a hop: from the pool, or by dialling, TLS and the choice of a protocol. */
#ifndef WEFT_HTTP_CLIENT_CONNECT_H
#define WEFT_HTTP_CLIENT_CONNECT_H

#include "client/client.h"

/* Waits for room for a stream on a pooled or new connection. With `must_be_alive`, a pooled one is
 * always checked first. */
int weft__connect(weft_ctx *ctx, weft__call *call, bool must_be_alive, weft__pooled **pooled);

#endif
