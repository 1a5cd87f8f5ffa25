#include "server/receive.h"
#include "deadline.h"
#include "server/io.h"
#include "server/reply.h"
#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 4096 };

/* Long stretches of data go straight to `buffer`, and all else through the connection's input. */
static int next_piece(weft_ctx *ctx, weft_http_exchange *exchange, char *buffer, size_t size, weft__bytes *piece)
{
    weft__server_connection *connection = exchange->connection;
    weft__bytes direct = {buffer, 0};
    if (!connection->input.size) {
        weft_time deadline = weft__time_after(weft_now(), connection->server->options.io_timeout);
        uint64_t ahead = weft__body_ahead(&exchange->body);
        size_t wanted = ahead < size ? (size_t)ahead : size;
        int err = buffer && wanted >= WEFT__INPUT_SIZE
                      ? weft__server_read(ctx, connection, deadline, buffer, wanted, &direct.size)
                      : weft__server_fill(ctx, connection, deadline);
        if (err || (!direct.size && !connection->input.size))
            return err ? err : WEFT_EOF;
    }
    return weft__body_parse(&exchange->body, direct.size ? &direct : &connection->input, size, piece);
}

static int fail(weft_ctx *ctx, weft_http_exchange *exchange, int err)
{
    if (err == weft_ctx_err(ctx) || err == -ENOMEM)
        return err;
    if (err != WEFT_EHTTP && err != WEFT_ETOOLARGE && err != -ETIMEDOUT) {
        weft_ctx_cancel(exchange->connection->ctx, -ECONNRESET);
        exchange->body.problem = "the body is incomplete";
    }
    exchange->body_error = err == WEFT_EOF ? WEFT_ETRUNCATED : err;
    return exchange->body_error;
}

/* With a NULL `buffer` the bytes are dropped. */
static int receive(weft_ctx *ctx, weft_http_exchange *exchange, char *buffer, size_t size, size_t *count)
{
    weft__server_connection *connection = exchange->connection;
    weft__bytes piece = {0};
    int err = 0;
    weft_mutex_lock(&connection->reading);
    while (!err && !piece.size && !weft__body_done(&exchange->body))
        err = next_piece(ctx, exchange, buffer, size, &piece);
    if (buffer && piece.size && piece.data != buffer)
        memcpy(buffer, piece.data, piece.size);
    weft_mutex_unlock(&connection->reading);

    exchange->ahead = weft__body_ahead(&exchange->body);
    exchange->received += piece.size;
    if (!err && exchange->received > connection->server->options.max_body_size)
        err = WEFT_ETOOLARGE;
    *count = err ? 0 : piece.size;
    exchange->is_body_late = err == WEFT_EDEADLINE;
    return err ? fail(ctx, exchange, err) : 0;
}

int weft_http_receive(weft_ctx *ctx, weft_http_exchange *exchange, void *buffer, size_t size, size_t *count)
{
    *count = 0;
    ctx = ctx ? ctx : exchange->connection->ctx;
    int err = exchange->body_error ? exchange->body_error : weft_ctx_err(ctx);
    if (!err)
        err = size ? weft__exchange_continue(ctx, exchange) : -EINVAL;
    return err ? err : receive(ctx, exchange, buffer, size, count);
}

/* The buffer grows with the bytes that have arrived, and not with the length that the client claims. */
static int collect(weft_ctx *ctx, weft_http_exchange *exchange, size_t limit, char **data, size_t *size)
{
    for (size_t capacity = 0, count;; *size += count) {
        if (*size > limit || weft__body_ahead(&exchange->body) > limit - *size) {
            exchange->body_error = WEFT_ETOOLARGE;
            return WEFT_ETOOLARGE;
        }
        if (*size == capacity) {
            capacity = capacity ? 2 * capacity : FIRST_CAPACITY;
            capacity = capacity > limit ? limit + 1 : capacity;
            char *grown = realloc(*data, capacity);
            if (!grown)
                return -ENOMEM;
            *data = grown;
        }
        int err = weft_http_receive(ctx, exchange, *data + *size, capacity - *size, &count);
        if (err || !count)
            return err;
    }
}

int weft_http_receive_all(weft_ctx *ctx, weft_http_exchange *exchange, size_t limit, char **data, size_t *size)
{
    char *body = NULL;
    *data = NULL;
    *size = 0;
    int err = collect(ctx, exchange, limit, &body, size);
    if (err) {
        free(body);
        *size = 0;
        return err;
    }
    body[*size] = '\0';
    *data = body;
    return 0;
}

bool weft__exchange_drain(weft_http_exchange *exchange)
{
    if (exchange->body_error || weft__body_done(&exchange->body))
        return !exchange->body_error;
    weft__server_connection *connection = exchange->connection;
    weft_ctx *ctx = weft_ctx_with_timeout(connection->reusable, connection->server->options.head_timeout);
    int err = 0;
    for (size_t left = WEFT__DRAIN_LIMIT, count; !err && left && !weft__body_done(&exchange->body); left -= count)
        err = receive(ctx, exchange, NULL, left, &count);
    weft_ctx_free(ctx);
    return !err && weft__body_done(&exchange->body);
}
