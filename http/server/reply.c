/* Sending a reply.
 *
 *     UNREPLIED ── start() ──> REPLYING ── the last byte of its length, or weft__exchange_end_reply() ──> REPLIED
 */
#include "server/reply.h"
#include "server/io.h"
#include "server/reply_head.h"
#include "server/report.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COPY_LIMIT = 4096 }; /* A body up to this size is copied behind its head. */

#define UNKNOWN_LENGTH UINT64_MAX

static int send_text(weft_ctx *ctx, weft_http_exchange *exchange, const char *text)
{
    struct iovec part = weft__server_part(text, strlen(text));
    return weft__server_write(ctx, exchange->connection, &part, 1);
}

int weft__exchange_continue(weft_ctx *ctx, weft_http_exchange *exchange)
{
    int err = 0;
    weft_mutex_lock(&exchange->continuing);
    if (exchange->awaits_continue && !exchange->is_too_late_to_continue) {
        exchange->awaits_continue = false;
        err = send_text(ctx, exchange, "HTTP/1.1 100 Continue\r\n\r\n");
    }
    weft_mutex_unlock(&exchange->continuing);
    return err;
}

/* From now on only the reply writes, and `awaits_continue` stays as it is. */
static void rule_out_continue(weft_http_exchange *exchange)
{
    weft_mutex_lock(&exchange->continuing);
    exchange->is_too_late_to_continue = true;
    weft_mutex_unlock(&exchange->continuing);
}

int weft_http_add_header(weft_http_exchange *exchange, const char *name, const char *value)
{
    if (exchange->state != WEFT__UNREPLIED)
        return weft__exchange_report(exchange, -EALREADY, "a header came after the reply had begun");
    weft__bytes key = {name, name ? strlen(name) : 0}, text = {value, value ? strlen(value) : 0};
    if (!name || !value || !weft__is_token(key.data, key.size) || !weft__is_field_value(text.data, text.size))
        return weft__exchange_report(exchange, -EINVAL, "a header of the reply has a bad name or value");
    bool is_connection = weft__bytes_are(key, "Connection");
    if (is_connection && weft__bytes_are(text, "close")) {
        exchange->keeps_alive = false;
        return 0;
    }
    if (is_connection || weft__bytes_are(key, "Content-Length") || weft__bytes_are(key, "Transfer-Encoding"))
        return weft__exchange_report(exchange, -EINVAL, "a header of the reply is one that only the server sets");
    return weft__fields_add(&exchange->headers, key.data, key.size, text.data, text.size);
}

/* A client that was not told to continue may send its body or not, so what comes next would be ambiguous. */
static bool may_keep_alive(const weft_http_exchange *exchange)
{
    weft__server_connection *connection = exchange->connection;
    atomic_bool *crowded = &connection->server->crowded;
    return exchange->keeps_alive && exchange->framing != WEFT__FRAMING_CLOSE && !exchange->body_error &&
           !exchange->awaits_continue && exchange->ahead <= WEFT__DRAIN_LIMIT && !weft_ctx_err(connection->reusable) &&
           !weft_ctx_err(connection->ctx) && !(*crowded && atomic_exchange(crowded, false));
}

/* Sends the head, and the body too unless that is NULL. */
static int start(weft_ctx *ctx, weft_http_exchange *exchange, int status, const char *type, uint64_t length,
                 const void *body)
{
    bool omits_body = exchange->omits_body || !weft__status_has_body(status);
    if (length != UNKNOWN_LENGTH || !weft__status_has_body(status))
        exchange->framing = WEFT__FRAMING_LENGTH;
    else
        exchange->framing = exchange->head.minor ? WEFT__FRAMING_CHUNKED : WEFT__FRAMING_CLOSE;
    exchange->unsent = length;
    rule_out_continue(exchange);
    exchange->keeps_alive = may_keep_alive(exchange);

    size_t body_size = body && !omits_body ? (size_t)length : 0;
    size_t copied = body_size <= COPY_LIMIT ? body_size : 0;
    size_t head_size;
    char *head = weft__reply_head(exchange, status, type, copied, &head_size);
    if (!head)
        return -ENOMEM;
    if (copied)
        memcpy(head + head_size, body, copied);
    struct iovec parts[] = {{head, head_size + copied}, weft__server_part(body, body_size)};
    int err = weft__server_write(ctx, exchange->connection, parts, copied < body_size ? 2 : 1);
    free(head);

    exchange->omits_body = omits_body;
    exchange->unsent -= body_size;
    exchange->state = omits_body || !exchange->unsent ? WEFT__REPLIED : WEFT__REPLYING;
    return err;
}

static int check_start(weft_ctx *ctx, const weft_http_exchange *exchange, int status, const char *type)
{
    if (exchange->state != WEFT__UNREPLIED)
        return weft__exchange_report(exchange, -EALREADY, "the handler replied twice");
    if (status < 200 || status > 599)
        return weft__exchange_report(exchange, -EINVAL, "the reply's status is not from 200 to 599");
    if (type && (!weft__is_field_value(type, strlen(type)) || weft__fields_get(&exchange->headers, "Content-Type")))
        return weft__exchange_report(exchange, -EINVAL, "the reply's type has a control character, or is given twice");
    return weft_ctx_err(ctx);
}

int weft_http_reply(weft_ctx *ctx, weft_http_exchange *exchange, int status, const char *type, const void *body,
                    size_t size)
{
    ctx = ctx ? ctx : exchange->connection->ctx;
    int err = check_start(ctx, exchange, status, type);
    if (!err && size && !body)
        err = weft__exchange_report(exchange, -EINVAL, "the reply's body is NULL");
    return err ? err : start(ctx, exchange, status, type, size, body);
}

int weft_http_begin_reply(weft_ctx *ctx, weft_http_exchange *exchange, int status, const char *type, int64_t length)
{
    ctx = ctx ? ctx : exchange->connection->ctx;
    int err = check_start(ctx, exchange, status, type);
    if (!err && status < 300) /* the handler may still read the body, and "100 Continue" cannot follow the head */
        err = weft__exchange_continue(ctx, exchange);
    return err ? err : start(ctx, exchange, status, type, length < 0 ? UNKNOWN_LENGTH : (uint64_t)length, NULL);
}

static int send_piece(weft_ctx *ctx, weft_http_exchange *exchange, const void *data, size_t size)
{
    char line[20];
    struct iovec parts[] = {{line, 0}, weft__server_part(data, size), weft__server_part("\r\n", 2)};
    if (exchange->framing == WEFT__FRAMING_CHUNKED) {
        parts[0].iov_len = (size_t)snprintf(line, sizeof line, "%zx\r\n", size);
        return weft__server_write(ctx, exchange->connection, parts, 3);
    }
    exchange->unsent -= size;
    if (!exchange->unsent)
        exchange->state = WEFT__REPLIED;
    return weft__server_write(ctx, exchange->connection, &parts[1], 1);
}

int weft_http_write(weft_ctx *ctx, weft_http_exchange *exchange, const void *data, size_t size)
{
    ctx = ctx ? ctx : exchange->connection->ctx;
    if (exchange->state == WEFT__UNREPLIED)
        return weft__exchange_report(exchange, -EINVAL, "the handler wrote before weft_http_begin_reply()");
    if (!exchange->omits_body && size > exchange->unsent)
        return weft__exchange_report(exchange, -EMSGSIZE, "the handler wrote more than the length that it gave");
    int err = weft_ctx_err(ctx);
    if (!err && exchange->connection->must_reset)
        err = -EPIPE;
    if (!err && size && !exchange->omits_body)
        err = send_piece(ctx, exchange, data, size);
    exchange->has_failed_write = err != 0;
    return err;
}

void weft__exchange_end_reply(weft_http_exchange *exchange, bool is_whole)
{
    weft__server_connection *connection = exchange->connection;
    if (exchange->state != WEFT__REPLYING || connection->must_reset)
        return;
    exchange->state = WEFT__REPLIED;
    if (!is_whole) {
        exchange->keeps_alive = false;
        connection->must_reset = exchange->framing == WEFT__FRAMING_CLOSE;
    } else if (exchange->framing == WEFT__FRAMING_CHUNKED) {
        send_text(connection->ctx, exchange, "0\r\n\r\n");
    }
}

void weft__exchange_refuse(weft_http_exchange *exchange, int status, const char *reason)
{
    char text[160];
    snprintf(text, sizeof text, "%d %s%s%s\n", status, weft_http_reason(status), reason ? ": " : "",
             reason ? reason : "");
    weft__fields_clear(&exchange->headers); /* they described another reply */
    if (status == 503)
        weft__fields_add(&exchange->headers, "Retry-After", strlen("Retry-After"), "1", 1);
    if (exchange->connection->must_reset ||
        start(exchange->connection->ctx, exchange, status, "text/plain", strlen(text), text) != 0)
        exchange->keeps_alive = false;
}
