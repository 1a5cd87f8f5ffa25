#include "server/connection.h"
#include "deadline.h"
#include "server/admit.h"
#include "server/exchange.h"
#include "server/io.h"
#include "server/receive.h"
#include "server/reply.h"
#include "server/report.h"
#include <stdlib.h>
#include <sys/socket.h>

/* When a connection must take no more requests, a request that may be on its way still gets this long. */
#define FIRST_REQUEST_TIME (250 * WEFT_MS) /* from the accept; a client would not retry a first request */
#define UNDER_WAY_TIME WEFT_SECOND         /* from the start of a handshake or a head */

/* linger() discards input for at most this long, and stops after this much silence. */
#define LINGER_TIME (5 * WEFT_SECOND)
#define LINGER_SILENCE WEFT_SECOND

static int run_handshake(weft_ctx *ctx, void *arg)
{
    weft__server_connection *connection = arg;
    char peer[WEFT_ADDRESS_SIZE];
    weft_socket_peer_address(connection->socket, peer);
    int err = weft_tls_accept(ctx, connection->server->options.tls, connection->socket);
    /* Health checks connect and leave. */
    if (err && !weft_ctx_err(ctx) && err != WEFT_ETRUNCATED && err != -ECONNRESET)
        weft__server_report(connection->server, err, "no TLS with %s: %s", peer,
                            weft_tls_strerror(connection->socket, err));
    return err;
}

typedef struct handshake {
    weft_ctx *ctx;
    weft_time shutdown_deadline;
} handshake;

static void cancel_at_deadline(void *arg)
{
    const handshake *late = arg;
    weft_sleep(late->ctx, late->shutdown_deadline - weft_now());
    weft_ctx_cancel(late->ctx, 0);
}

/* Runs the handshake as a task of its own, since OpenSSL would leave several pages of this fiber's stack resident. */
static int secure(weft__server_connection *connection)
{
    handshake self = {weft_ctx_with_timeout(connection->ctx, connection->server->options.head_timeout),
                      weft_now() + UNDER_WAY_TIME};
    weft_hook *hook = weft_ctx_on_cancel(connection->reusable, cancel_at_deadline, &self);
    int err = hook ? weft_run(self.ctx, run_handshake, connection) : -ENOMEM;
    weft_ctx_cancel(self.ctx, 0);
    weft_hook_free(hook);
    weft_ctx_free(self.ctx);
    return err;
}

/* Waits for input until `deadline`, or only until `shutdown_deadline` once the connection is not reusable. */
static int await_input(weft__server_connection *connection, weft_time deadline, weft_time shutdown_deadline)
{
    int err = weft__server_fill_while_reusable(connection, deadline);
    if (!err || !weft_ctx_err(connection->reusable))
        return err;
    err = weft__server_try_fill(connection);
    return err == WEFT_EAGAIN
               ? weft__server_fill(connection->ctx, connection, weft__earlier(deadline, shutdown_deadline))
               : err;
}

/* Waits for the first byte of a request. Some clients send an empty line after a body, which begins none. */
static int await_request(weft__server_connection *connection, bool is_first)
{
    const weft_http_server_options *options = &connection->server->options;
    weft_time now = weft_now();
    weft_time deadline = weft__time_after(now, is_first ? options->head_timeout : options->idle_timeout);
    /* Relaxed, and pairs with nothing: weft__server_make_room() reads it only as a hint. */
    atomic_store_explicit(&connection->waiting_since, now, memory_order_relaxed);
    for (size_t skipped = 0; skipped <= options->max_head_size; skipped++) {
        weft__bytes *input = &connection->input;
        int err = input->size ? 0 : await_input(connection, deadline, is_first ? now + FIRST_REQUEST_TIME : now);
        if (err || (*input->data != '\r' && *input->data != '\n'))
            return err;
        *input = (weft__bytes){input->data + 1, input->size - 1};
    }
    return WEFT_ETOOLARGE;
}

static int read_head(weft__server_connection *connection, weft__head *head)
{
    const weft_http_server_options *options = &connection->server->options;
    weft__head_start(head, WEFT__REQUEST, options->max_head_size);
    int err = weft__head_parse(head, &connection->input);
    weft_time start = err == WEFT_EAGAIN ? weft_now() : 0;
    while (err == WEFT_EAGAIN) {
        err = await_input(connection, weft__time_after(start, options->head_timeout), start + UNDER_WAY_TIME);
        if (!err)
            err = weft__head_parse(head, &connection->input);
    }
    /* Relaxed: as above. */
    atomic_store_explicit(&connection->waiting_since, WEFT_FOREVER, memory_order_relaxed);
    return err;
}

typedef enum outcome { GO_ON, CLOSE, LINGER /* the client may still be sending */ } outcome;

static outcome refuse_head(weft_http_exchange *exchange, int err)
{
    if (err == WEFT_EHTTP || err == WEFT_ETOOLARGE)
        weft__exchange_refuse(exchange, exchange->head.status, exchange->head.problem);
    else if (err == WEFT_EOF)
        weft__exchange_refuse(exchange, 400, "the head is incomplete");
    else if (err == -ETIMEDOUT)
        weft__exchange_refuse(exchange, 408, NULL);
    else if (err == -ENOMEM)
        weft__exchange_refuse(exchange, 503, NULL);
    return LINGER;
}

static outcome serve_request(weft__server_connection *connection)
{
    weft_http_exchange *exchange = &connection->exchange;
    *exchange = (weft_http_exchange){.connection = connection};
    int err = read_head(connection, &exchange->head);
    outcome next;
    if (err) {
        next = refuse_head(exchange, err);
    } else {
        weft__exchange_run(exchange);
        if (exchange->keeps_alive && !weft_ctx_err(connection->ctx) && weft__exchange_drain(exchange))
            next = GO_ON;
        else
            next = weft__body_done(&exchange->body) ? CLOSE : LINGER;
    }
    weft__head_free(&exchange->head);
    weft__fields_free(&exchange->query);
    weft__fields_free(&exchange->headers);
    free(exchange->decoded);
    return next;
}

/* Closing a socket that has unread input resets it, and the client may then lose the reply. */
static void linger(weft__server_connection *connection)
{
    weft_time end = weft_now() + LINGER_TIME;
    int err = weft_socket_close_write(connection->socket);
    while (!err)
        err = weft__server_fill(connection->ctx, connection, weft__earlier(end, weft_now() + LINGER_SILENCE));
}

static void hang_up(weft__server_connection *connection, outcome last)
{
    if (connection->must_reset)
        weft_socket_set_option(connection->socket, SOL_SOCKET, SO_LINGER, &(struct linger){.l_onoff = 1},
                               sizeof(struct linger));
    else if (last == LINGER || (last == CLOSE && (connection->input.size || weft__server_try_fill(connection) == 0)))
        linger(connection);
}

int weft__server_run_connection(weft_ctx *ctx, void *arg)
{
    (void)ctx;
    weft__server_connection *connection = arg;
    if (!connection->server->options.tls || secure(connection) == 0) {
        outcome last = GO_ON;
        for (bool is_first = true; last == GO_ON && await_request(connection, is_first) == 0; is_first = false)
            last = serve_request(connection);
        hang_up(connection, last);
    }
    weft__server_release(connection);
    return 0;
}
