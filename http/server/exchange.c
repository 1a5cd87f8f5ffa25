#include "server/exchange.h"

#include "server/reply.h"
#include "server/report.h"
#include "server/request.h"
#include "server/watch.h"
#include <string.h>

static void leave_flight(weft_http_exchange *exchange)
{
    weft__exchange_unwatch(exchange);
    if (exchange->is_in_flight)
        exchange->connection->server->in_flight--;
    exchange->is_in_flight = false;
}

static bool enter_flight(weft_http_exchange *exchange)
{
    weft__server *server = exchange->connection->server;
    size_t in_flight = server->in_flight;
    while (in_flight < server->options.max_in_flight && !exchange->is_in_flight)
        exchange->is_in_flight = atomic_compare_exchange_weak(&server->in_flight, &in_flight, in_flight + 1);
    return exchange->is_in_flight;
}

static int call_handler(weft_ctx *ctx, void *arg)
{
    weft_http_exchange *exchange = arg;
    const weft_http_server_options *options = &exchange->connection->server->options;
    int err = weft__exchange_watch(exchange);
    if (!err)
        err = options->handle(ctx, exchange, options->user);
    leave_flight(exchange); /* here, since the connection's fiber resumes only after all other runnable ones */
    return err;
}

/* The handler has failed with `err`. That is reported, unless the client caused it. */
static void answer_failure(weft_ctx *ctx, weft_http_exchange *exchange, int err)
{
    if (exchange->is_body_late && !exchange->body_error)
        exchange->body_error = -ETIMEDOUT;
    int gone = weft_ctx_cause(exchange->connection->ctx);
    bool is_clients_fault = exchange->body_error || (gone && gone != -ESHUTDOWN && gone != WEFT_EDEADLINE);
    if (err == WEFT_EPANIC || !is_clients_fault)
        weft__exchange_report(exchange, err, NULL);

    if (exchange->state != WEFT__UNREPLIED)
        weft__exchange_end_reply(exchange, false);
    else if (err == WEFT_EPANIC || (!exchange->body_error && !weft_ctx_err(ctx)))
        weft__exchange_refuse(exchange, 500, NULL);
    else if (exchange->body_error == WEFT_ETOOLARGE)
        weft__exchange_refuse(exchange, 413, exchange->body.problem);
    else if (exchange->body_error == -ETIMEDOUT)
        weft__exchange_refuse(exchange, 408, NULL);
    else if (exchange->body_error)
        weft__exchange_refuse(exchange, 400, exchange->body.problem);
    else
        weft__exchange_refuse(exchange, 503, NULL);
}

static void finish(weft_ctx *ctx, weft_http_exchange *exchange, int err)
{
    bool is_short = exchange->state == WEFT__REPLYING && exchange->framing == WEFT__FRAMING_LENGTH;
    if (!err && (exchange->state == WEFT__UNREPLIED || is_short))
        err = exchange->body_error ? exchange->body_error : weft_ctx_err(ctx);
    if (err) {
        answer_failure(ctx, exchange, err);
    } else if (exchange->state == WEFT__UNREPLIED) {
        weft__exchange_report(exchange, -ENODATA, "the handler returned without a reply");
        weft__exchange_refuse(exchange, 500, NULL);
    } else {
        if (is_short)
            weft__exchange_report(exchange, -ENODATA, "the handler wrote less than the length that it gave");
        weft__exchange_end_reply(exchange, !is_short && !exchange->has_failed_write);
    }
}

static void handle(weft_http_exchange *exchange)
{
    const weft_http_server_options *options = &exchange->connection->server->options;
    weft_ctx *ctx = weft_ctx_with_timeout(exchange->connection->ctx, options->request_timeout);
    int err = weft_run_with(ctx, call_handler, exchange, &(weft_task_options){.stack_size = options->stack_size});
    leave_flight(exchange); /* after a panic or a refusal */
    finish(ctx, exchange, err);
    weft_ctx_free(ctx);
}

/* Returns false for an expectation that cannot be met. HTTP/1.0 has none. */
static bool read_expectation(weft_http_exchange *exchange)
{
    const char *expected = exchange->head.minor ? weft__fields_get(&exchange->head.fields, "Expect") : NULL;
    if (!expected)
        return true;
    exchange->awaits_continue = !weft__body_done(&exchange->body);
    return weft__bytes_are((weft__bytes){expected, strlen(expected)}, "100-continue");
}

void weft__exchange_run(weft_http_exchange *exchange)
{
    const weft__head *head = &exchange->head;
    weft__body_start(&exchange->body, head);
    atomic_init(&exchange->ahead, weft__body_ahead(&exchange->body));
    exchange->omits_body = strcmp(head->method, "HEAD") == 0;
    int err = weft__exchange_decode_target(exchange);
    exchange->keeps_alive = head->keep_alive && !err;

    if (strcmp(head->method, "CONNECT") == 0) {
        exchange->keeps_alive = false;
        weft__exchange_refuse(exchange, 501, "this is not a proxy");
    } else if (err) {
        weft__exchange_refuse(exchange, err == -ENOMEM ? 503 : 400, head->problem);
    } else if (!read_expectation(exchange)) {
        weft__exchange_refuse(exchange, 417, NULL);
    } else if (head->framing == WEFT__FRAMING_LENGTH &&
               head->length > exchange->connection->server->options.max_body_size) {
        exchange->body_error = WEFT_ETOOLARGE;
        weft__exchange_refuse(exchange, 413, NULL);
    } else if (!enter_flight(exchange)) {
        weft__exchange_report(exchange, WEFT_EFULL, "refused, since max_in_flight is reached");
        weft__exchange_refuse(exchange, 503, "too many requests are in flight");
    } else {
        handle(exchange);
    }
}
