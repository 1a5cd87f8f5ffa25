/* Opening a stream with a request, and sending its body. */
#include "h2/h2.h"
#include <stdlib.h>
#include <string.h>

enum { PSEUDO_HEADERS = 4, USUAL_HEADERS = 32 };

#define TEXT(literal) ((weft__bytes){literal, sizeof(literal) - 1})

/* nghttp2 copies both, and puts the name in lower case. */
static nghttp2_nv make_field(weft__bytes name, weft__bytes value)
{
    union {
        const char *given;
        uint8_t *taken;
    } name_data = {name.data}, value_data = {value.data};
    return (nghttp2_nv){name_data.taken, value_data.taken, name.size, value.size, NGHTTP2_NV_FLAG_NONE};
}

/* RFC 9113, 8.2.2. A server must treat any of these as an error. */
static bool is_forbidden(weft__bytes name, weft__bytes value)
{
    switch (name.size) {
    case 2:
        return weft__bytes_are(name, "te") && !weft__bytes_are(value, "trailers");
    case 7:
        return weft__bytes_are(name, "upgrade");
    case 10:
        return weft__bytes_are(name, "connection") || weft__bytes_are(name, "keep-alive");
    case 14:
        return weft__bytes_are(name, "http2-settings");
    case 16:
        return weft__bytes_are(name, "proxy-connection");
    default:
        return false;
    }
}

static size_t list_fields(const weft__message *message, nghttp2_nv *fields)
{
    size_t count = 0;
    fields[count++] = make_field(TEXT(":method"), (weft__bytes){message->method, strlen(message->method)});
    fields[count++] = make_field(TEXT(":scheme"), TEXT("https"));
    if (message->authority.size)
        fields[count++] = make_field(TEXT(":authority"), message->authority);
    fields[count++] = make_field(TEXT(":path"), message->target);
    for (size_t i = 0; i < message->header_count; i++) {
        weft__bytes name = message->headers[i].name, value = weft__h2_trim(message->headers[i].value);
        if (!is_forbidden(name, value))
            fields[count++] = make_field(name, value);
    }
    return count;
}

/* nghttp2 asks when the windows have room. */
static ssize_t give_body(nghttp2_session *session, int32_t id, uint8_t *buffer, size_t size, uint32_t *flags,
                         nghttp2_data_source *source, void *arg)
{
    (void)session, (void)id, (void)arg;
    weft__h2_stream *stream = source->ptr;
    size_t count = size < stream->outgoing.size ? size : stream->outgoing.size;
    if (count) {
        memcpy(buffer, stream->outgoing.data, count);
        stream->outgoing = (weft__bytes){stream->outgoing.data + count, stream->outgoing.size - count};
        if (!stream->outgoing.size)
            weft_cond_signal(&stream->writable);
    }
    if (!stream->outgoing.size && stream->last)
        *flags |= NGHTTP2_DATA_FLAG_EOF;
    else if (!count)
        return NGHTTP2_ERR_DEFERRED;
    return (ssize_t)count;
}

/* Waits until a request may be sent. Only the first may go before the server's SETTINGS have arrived, and none while a
 * PING is unanswered. */
static int wait_until_sendable(weft_ctx *ctx, weft__h2 *self, weft__stream *outer)
{
    weft_time now = weft_now();
    weft__h2_check_if_stale(self, now);
    int err = weft_ctx_err(ctx);
    while (!err && !weft__h2_is_retired(self) && (self->pinged_at || (!self->has_settings && self->streams))) {
        weft__h2_update_tasks(self);
        if (!weft__h2_is_retired(self))
            err = weft_cond_wait(ctx, &self->changed, &self->lock);
        now = weft_now();
    }
    if (err) {
        outer->unprocessed = true;
        return err;
    }
    if (self->busy >= atomic_load_explicit(&self->capacity, memory_order_relaxed))
        return weft__h2_report(outer, (weft__h2_failure){WEFT_EREFUSED, "the HTTP/2 connection takes no more streams",
                                                         .unprocessed = true, .crowded_out = true,
                                                         .avoid_http2 = self->failure.avoid_http2});
    if (!self->requested_at)
        self->requested_at = now;
    return 0;
}

static int submit(weft__h2 *self, weft__stream *outer, const weft__message *message, nghttp2_nv *fields)
{
    weft__h2_stream *stream = malloc(sizeof *stream + message->body.size);
    if (!stream)
        return -ENOMEM;
    *stream = (weft__h2_stream){.outgoing = {stream->small_body, message->body.size},
                                .last = !message->more_body,
                                .is_head_request = strcmp(message->method, "HEAD") == 0,
                                .length = -1,
                                .window = WEFT__H2_FIRST_WINDOW,
                                .consumed_since = self->requested_at};
    if (message->body.size)
        memcpy(stream->small_body, message->body.data, message->body.size);
    nghttp2_data_provider body = {{.ptr = stream}, give_body};
    int32_t id = nghttp2_submit_request(self->session, NULL, fields, list_fields(message, fields),
                                        message->body.size || message->more_body ? &body : NULL, stream);
    if (id < 0) {
        free(stream);
        if (id != NGHTTP2_ERR_STREAM_ID_NOT_AVAILABLE)
            return -ENOMEM;
        weft__h2_retire(self);
        return weft__h2_report(outer, (weft__h2_failure){.err = WEFT_EREFUSED, .unprocessed = true});
    }
    stream->id = id;
    weft__h2_stream_opened(self, stream);
    outer->state = stream;
    return 0;
}

int weft__h2_open(weft_ctx *ctx, weft__connection *connection, weft__stream *outer, const weft__message *message)
{
    weft__h2 *self = (weft__h2 *)connection;
    nghttp2_nv usual[PSEUDO_HEADERS + USUAL_HEADERS];
    nghttp2_nv *fields =
        message->header_count <= USUAL_HEADERS ? usual : calloc(PSEUDO_HEADERS + message->header_count, sizeof *fields);
    if (!fields)
        return -ENOMEM;
    weft_mutex_lock(&self->lock);
    int err = wait_until_sendable(ctx, self, outer);
    if (!err)
        err = submit(self, outer, message, fields);
    weft__h2_unlock(self);
    if (fields != usual)
        free(fields);
    return err;
}

static int check_writable(const weft__h2_stream *stream)
{
    return stream->cancelled ? WEFT_ECANCELED : !stream->open || stream->reset || stream->failure.err ? -EPIPE : 0;
}

/* After an early answer, the caller may close the stream and free the connection as soon as the last write returns. */
static int wait_for_last_batch(weft_ctx *ctx, weft__h2 *self, const weft__h2_stream *stream)
{
    int err = 0;
    while (!err && self->batches < stream->last_batch)
        err = stream->cancelled ? WEFT_ECANCELED
              : !self->writing  ? -EPIPE
                                : weft_cond_wait(ctx, &self->changed, &self->lock);
    return err;
}

/* The writer task copies straight from `data`, under the lock, so nothing refers to it once this returns. */
int weft__h2_write(weft_ctx *ctx, weft__connection *connection, weft__stream *outer, const void *data, size_t size,
                   bool last)
{
    weft__h2 *self = (weft__h2 *)connection;
    weft__h2_stream *stream = outer->state;
    int err = weft_ctx_err(ctx);
    if (err)
        return err;
    weft_mutex_lock(&self->lock);
    if (!(err = check_writable(stream))) {
        stream->outgoing = (weft__bytes){data, size};
        stream->last = last;
        if (nghttp2_session_resume_data(self->session, stream->id) == NGHTTP2_ERR_NOMEM)
            err = -ENOMEM;
        weft__h2_update_tasks(self);
    }
    while (!err && (last ? !stream->request_ended : stream->outgoing.size > 0) && !(err = check_writable(stream)))
        err = weft_cond_wait(ctx, &stream->writable, &self->lock);
    if (!err && last)
        err = wait_for_last_batch(ctx, self, stream);
    /* A body that was cut must never get its END_STREAM. */
    if (err) {
        stream->outgoing.size = 0;
        stream->last = false;
    }
    weft_mutex_unlock(&self->lock);
    return err;
}
