/* The list of a server's connections. */
#ifndef WEFT_HTTP_SERVER_ADMIT_H
#define WEFT_HTTP_SERVER_ADMIT_H

#include "server/server.h"

/* Starts `task` with a new connection, which owns `socket`. After an error the socket is freed. */
int weft__server_admit(weft__server *server, weft_socket *socket, weft_task *task);

/* Closes and frees a connection. It is the fiber's last use of the server. */
void weft__server_release(weft__server_connection *connection);

/* Waits until there are fewer than `limit` connections. Returns 0 or the context's error. */
int weft__server_await_fewer(weft_ctx *ctx, weft__server *server, size_t limit);

size_t weft__server_count(weft__server *server);

/* Asks some connections to end, for the sake of a client that waits. */
void weft__server_make_room(weft__server *server);

#endif
