#include "server/io.h"
#include <string.h>

/* Frees `limited`, a child of `ctx`. If it ended the wait while `ctx` lives, the error becomes -ETIMEDOUT or
 * -ENOMEM. */
static int end_timeout(weft_ctx *ctx, weft_ctx *limited, int err)
{
    if (err && err == weft_ctx_err(limited) && !weft_ctx_err(ctx))
        err = err == WEFT_EDEADLINE ? -ETIMEDOUT : -ENOMEM;
    weft_ctx_free(limited);
    return err;
}

int weft__server_read(weft_ctx *ctx, weft__server_connection *connection, weft_time deadline, void *buffer, size_t size,
                      size_t *count)
{
    weft_ctx *limited = weft_ctx_with_deadline(ctx, deadline);
    return end_timeout(ctx, limited, weft_socket_read(limited, connection->socket, buffer, size, count));
}

static int fill(weft_ctx *ctx, weft__server_connection *connection)
{
    weft__bytes *input = &connection->input;
    input->data = connection->buffer;
    int err = weft_socket_read(ctx, connection->socket, connection->buffer, WEFT__INPUT_SIZE, &input->size);
    return err || input->size ? err : WEFT_EOF;
}

int weft__server_fill(weft_ctx *ctx, weft__server_connection *connection, weft_time deadline)
{
    weft_ctx *limited = weft_ctx_with_deadline(ctx, deadline);
    return end_timeout(ctx, limited, fill(limited, connection));
}

/* Reuses the context of an earlier wait until it expires, which saves a timer for each request. If it expires too
 * early, the wait goes on with a new one. */
int weft__server_fill_while_reusable(weft__server_connection *connection, weft_time deadline)
{
    if (!connection->alarm)
        connection->alarm = weft_ctx_with_deadline(connection->reusable, deadline);
    if (weft_ctx_deadline(connection->alarm) <= deadline) {
        int err = fill(connection->alarm, connection);
        if (!err || err != weft_ctx_err(connection->alarm))
            return err;
    }
    weft_ctx_free(connection->alarm);
    connection->alarm = NULL;
    return weft__server_fill(connection->reusable, connection, deadline);
}

int weft__server_try_fill(weft__server_connection *connection)
{
    weft__bytes *input = &connection->input;
    if (input->size == WEFT__INPUT_SIZE)
        return WEFT_EFULL;
    input->data = memmove(connection->buffer, input->data, input->size);
    size_t count;
    int err = weft_socket_try_read(connection->socket, connection->buffer + input->size, WEFT__INPUT_SIZE - input->size,
                                   &count);
    input->size += count;
    return err || count ? err : WEFT_EOF;
}

/* Writes all of `parts` but the first `done` bytes. The time-out starts again whenever it has seen progress. */
static int write_rest(weft_ctx *ctx, weft__server_connection *connection, struct iovec *parts, size_t n, size_t done)
{
    for (;;) {
        for (; n && done >= parts->iov_len; n--)
            done -= parts++->iov_len;
        if (!n)
            return 0;
        *parts = (struct iovec){(char *)parts->iov_base + done, parts->iov_len - done};
        weft_ctx *limited = weft_ctx_with_timeout(ctx, connection->server->options.io_timeout);
        int err = end_timeout(ctx, limited, weft_socket_writev(limited, connection->socket, parts, n, &done));
        if (err != -ETIMEDOUT || !done)
            return err;
    }
}

int weft__server_write(weft_ctx *ctx, weft__server_connection *connection, struct iovec *parts, size_t n)
{
    /* Most replies fit the socket's buffer, and need no timer. TLS may hold back the end of a write that does not wait,
     * so with TLS this is tried only for a last reply after the context has ended. */
    size_t done = 0;
    int err = 0;
    if (n == 1 && (!connection->server->options.tls || weft_ctx_err(ctx)))
        err = weft_socket_try_write(connection->socket, parts->iov_base, parts->iov_len, &done);
    if (!err || err == WEFT_EAGAIN)
        err = write_rest(ctx, connection, parts, n, done);
    if (err) {
        connection->must_reset = true;
        weft_ctx_cancel(connection->ctx, err);
    }
    return err;
}
