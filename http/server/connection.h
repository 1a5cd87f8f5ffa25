/* A connection's fiber: the handshake, one request after another, and the close. */
#ifndef WEFT_HTTP_SERVER_CONNECTION_H
#define WEFT_HTTP_SERVER_CONNECTION_H

#include "server/server.h"

/* The task of a connection's fiber, whose `arg` is the connection. */
int weft__server_run_connection(weft_ctx *ctx, void *arg);

#endif
