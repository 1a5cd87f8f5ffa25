#include "client/exchange.h"
#include "client/connect.h"
#include "client/message.h"
#include "client/report.h"
#include "client/response.h"
#include "client/timeout.h"
#include <string.h>

/* A healthy HTTP/2 server that takes few requests on each connection may refuse the same request many times while it
 * serves others. Such a refusal counts as an attempt, but not as a failure. */
enum { MAX_FAILURES = 8, MAX_ATTEMPTS = 1000 };

static bool is_idempotent(const weft__call *call)
{
    static const char *const methods[] = {"GET", "HEAD", "PUT", "DELETE", "OPTIONS", "TRACE"};
    for (size_t i = 0; i < sizeof methods / sizeof *methods; i++)
        if (strcmp(call->method, methods[i]) == 0)
            return true;
    return call->request->idempotent;
}

bool weft__can_send_body(const weft__call *call)
{
    return !call->has_body || !call->body_was_read || call->request->rewind_body;
}

int weft__rewind_body(weft__call *call)
{
    bool is_needed = call->has_body && call->body_was_read;
    call->body_was_read = false;
    return is_needed ? call->request->rewind_body(call->request->user) : 0;
}

static void start_over(weft__call *call)
{
    weft_http_response *response = call->response;
    weft_http_info *info = &response->info;
    weft__fields_free(&response->stream.fields);
    response->stream = (weft__stream){0};
    info->version = info->proxy_status = 0;
    info->reused = info->proxy_failed = info->has_address = false;
    info->resolved = info->connected = info->secured = info->sent = info->answered = 0;
    info->error[0] = '\0';
    info->started = weft_now();
    weft__enter_phase(call, WEFT_HTTP_STARTING, -1, NULL);
}

/* The upload enforces the time-outs, since the answer is not late while the body is still being sent. */
static int upload_and_wait(weft_ctx *ctx, weft__call *call)
{
    weft_http_response *response = call->response;
    weft__connection *connection = response->pooled->connection;
    call->body_was_read = call->request->read_body != NULL;
    int err = weft__upload_start(ctx, call->request, call->client->options.stall_timeout, connection, &response->stream,
                                 &response->upload);
    if (err)
        return err;
    weft__enter_phase(call, WEFT_HTTP_WAITING, -1, NULL);
    err = connection->ops->head(ctx, connection, &response->stream);
    response->info.sent = weft__upload_answered(response->upload);
    return err;
}

static int exchange(weft_ctx *ctx, weft__call *call, const weft__message *message)
{
    weft_http_response *response = call->response;
    weft__connection *connection = response->pooled->connection;
    weft__enter_phase(call, WEFT_HTTP_SENDING, -1, message);
    weft_ctx *limited = weft__timeout_begin(ctx, call->client->options.stall_timeout);
    int err = connection->ops->open(limited, connection, &response->stream, message);
    if (!err && !message->more_body) {
        response->info.sent = weft_now();
        weft__enter_phase(call, WEFT_HTTP_WAITING, -1, NULL);
        err = connection->ops->head(limited, connection, &response->stream);
    }
    err = weft__timeout_end(ctx, limited, err);
    if (!err && message->more_body)
        err = upload_and_wait(ctx, call);
    response->info.maybe_processed |= !err || !response->stream.unprocessed;
    return err;
}

/* Whether the stream failed because of its connection, and sending it again on another is both safe and useful. */
static bool should_send_again(weft__call *call, int err)
{
    const weft_http_response *response = call->response;
    const weft__stream *stream = &response->stream;
    if (err == -ENOMEM || !weft__can_send_body(call) || (response->upload && weft__upload_error(response->upload)))
        return false;
    if (!stream->unprocessed && (err == -ETIMEDOUT || !is_idempotent(call)))
        return false;
    if (stream->avoid_http2 || (stream->unprocessed && response->pooled->is_http2))
        return err != -ETIMEDOUT;
    if (!response->info.reused || call->stale_at || (!stream->unprocessed && !stream->unanswered))
        return false;
    call->stale_at = weft_now();
    return true;
}

static int send_message(weft_ctx *ctx, weft__call *call, const weft__message *message)
{
    weft_http_response *response = call->response;
    bool is_repeatable = is_idempotent(call) && !message->more_body;
    for (int attempts = 1, failures = 0;; attempts++) {
        int err = weft__connect(ctx, call, !is_repeatable, &response->pooled);
        if (err || !(err = exchange(ctx, call, message)))
            return err;
        failures += !response->stream.crowded_out || !response->info.reused;
        bool again =
            failures < MAX_FAILURES && attempts < MAX_ATTEMPTS && !weft_ctx_err(ctx) && should_send_again(call, err);
        err = weft__fail_stream(response, err);
        if (!again)
            return err;
        start_over(call);
        if ((err = weft__rewind_body(call)))
            return err;
    }
}

static int connect_only(weft_ctx *ctx, weft__call *call)
{
    weft__pooled *pooled;
    int err = weft__connect(ctx, call, true, &pooled);
    if (!err)
        weft__pool_release(&call->client->pool, pooled, false);
    return err;
}

int weft__send_hop(weft_ctx *ctx, weft__call *call)
{
    weft_http_response *response = call->response;
    call->proxy = weft_proxies_choose(call->client->options.proxies, response->url->secure, response->url->host);
    call->asks_for_range = false;
    call->stale_at = 0;
    response->answers_head = strcmp(call->method, "HEAD") == 0;
    start_over(call);
    if (call->request->connect_only)
        return connect_only(ctx, call);

    weft__draft draft;
    int err = weft__draft_init(&draft, call);
    if (!err)
        err = send_message(ctx, call, &draft.message);
    weft__draft_free(&draft);
    if (err)
        return err;
    response->info.version = response->stream.version;
    response->info.answered = weft_now();
    weft__enter_phase(call, WEFT_HTTP_RECEIVING, -1, NULL);
    return 0;
}
