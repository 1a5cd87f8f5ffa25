/* Reading and writing a connection, with time-outs. */
#ifndef WEFT_HTTP_SERVER_IO_H
#define WEFT_HTTP_SERVER_IO_H

#include "server/server.h"

/* The first two return 0, -ETIMEDOUT, the context's error or the socket's. */

/* Reads as weft_socket_read() does, until `deadline`. */
int weft__server_read(weft_ctx *ctx, weft__server_connection *connection, weft_time deadline, void *buffer, size_t size,
                      size_t *count);

/* Writes all of `parts`, which it changes. A failure cancels the connection's context. */
int weft__server_write(weft_ctx *ctx, weft__server_connection *connection, struct iovec *parts, size_t n);

/* Refills the input, which is empty. Returns WEFT_EOF at the end of the stream. */
int weft__server_fill(weft_ctx *ctx, weft__server_connection *connection, weft_time deadline);

/* The same with the context `reusable`. It is for the wait between requests, and seldom sets a timer. */
int weft__server_fill_while_reusable(weft__server_connection *connection, weft_time deadline);

/* Adds to the input without waiting. Also returns WEFT_EOF, WEFT_EAGAIN, or WEFT_EFULL. */
int weft__server_try_fill(weft__server_connection *connection);

static inline struct iovec weft__server_part(const void *data, size_t size)
{
    return (struct iovec){(void *)(uintptr_t)data, size}; /* NOLINT(performance-no-int-to-ptr) */
}

#endif
