/* A stream's life, and how one is abandoned.
 *
 * Since the "rapid reset" attack, servers end a connection that resets many streams: Netty after 200 in 30 s. So an
 * abandoned body that is small may finish, and a connection retires once it has sent RESET_LIMIT resets. Even if it
 * then resets all its remaining streams, it stays below 200. */
#include "h2/h2.h"
#include <stdlib.h>

enum { RESET_LIMIT = 64, DRAIN_SIZE = 64 << 10 };

/* How long an abandoned stream may take to finish, plus two round trips. It is short, since that stream still counts
 * against the server's limit. */
#define DRAIN_TIME (250 * WEFT_MS)

static void free_if_unused(weft__h2_stream *stream)
{
    if (stream->held || stream->open)
        return;
    weft__fields_free(&stream->fields);
    free(stream);
}

void weft__h2_stream_opened(weft__h2 *self, weft__h2_stream *stream)
{
    stream->open = stream->held = true;
    stream->next = self->streams;
    if (stream->next)
        stream->next->previous = stream;
    self->streams = stream;
    self->busy++;
}

void weft__h2_stream_closed(weft__h2 *self, weft__h2_stream *stream)
{
    if (self->streams == stream)
        self->streams = stream->next;
    else
        stream->previous->next = stream->next;
    if (stream->next)
        stream->next->previous = stream->previous;
    stream->open = false;
    self->busy -= stream->held;
    weft_cond_signal(&stream->writable);
    free_if_unused(stream);
}

void weft__h2_stream_fail(weft__h2_stream *stream, weft__h2_failure failure)
{
    if (stream->failure.err || stream->complete)
        return;
    stream->failure = failure;
    weft_cond_signal(&stream->readable);
    weft_cond_signal(&stream->writable);
}

int weft__h2_report(weft__stream *outer, weft__h2_failure failure)
{
    outer->problem = failure.problem;
    outer->unprocessed = failure.unprocessed;
    outer->crowded_out = failure.crowded_out;
    outer->unanswered = failure.unanswered;
    outer->avoid_http2 = failure.avoid_http2;
    return failure.err;
}

/* For a request that is still queued, nghttp2 sends neither it nor the reset. */
void weft__h2_stream_reset(weft__h2 *self, weft__h2_stream *stream, uint32_t code)
{
    bool ends_anyway = stream->request_ended && stream->response_ended;
    bool needed = stream->open && !stream->reset && !ends_anyway;
    stream->reset = true;
    stream->drain_until = 0;
    if (!needed)
        return;
    self->resets += stream->sent;
    /* A stream that could not be reset ends with the connection. */
    if (nghttp2_submit_rst_stream(self->session, NGHTTP2_FLAG_NONE, stream->id, code) || self->resets >= RESET_LIMIT)
        weft__h2_retire(self);
}

/* Returns false if it is not worth the wait. */
static bool start_draining(weft__h2 *self, weft__h2_stream *stream, size_t unread)
{
    if (!stream->has_head || !stream->request_ended || stream->reset || stream->length - stream->received > DRAIN_SIZE)
        return false;
    stream->drain_limit = stream->received + DRAIN_SIZE;
    stream->drain_until = weft_now() + DRAIN_TIME + 2 * self->round_trip;
    if (stream->drain_until < self->drain_at)
        self->drain_at = stream->drain_until;
    return nghttp2_session_consume_stream(self->session, stream->id, unread) == 0;
}

void weft__h2_stream_drained(weft__h2 *self, weft__h2_stream *stream, size_t size)
{
    stream->received += (int64_t)size;
    if (stream->received > stream->drain_limit)
        weft__h2_stream_reset(self, stream, NGHTTP2_CANCEL);
}

void weft__h2_end_drains(weft__h2 *self, weft_time now)
{
    self->drain_at = WEFT_FOREVER;
    for (weft__h2_stream *stream = self->streams; stream; stream = stream->next) {
        if (stream->drain_until && stream->drain_until <= now)
            weft__h2_stream_reset(self, stream, NGHTTP2_CANCEL);
        else if (stream->drain_until && stream->drain_until < self->drain_at)
            self->drain_at = stream->drain_until;
    }
}

/* weft__h2_close(), which follows, decides whether to reset the stream. */
void weft__h2_cancel(weft__connection *connection, weft__stream *outer)
{
    weft__h2 *self = (weft__h2 *)connection;
    weft__h2_stream *stream = outer->state;
    if (!stream)
        return;
    weft_mutex_lock(&self->lock);
    stream->cancelled = true;
    weft_cond_signal(&stream->readable);
    weft_cond_signal(&stream->writable);
    weft_cond_broadcast(&self->changed);
    weft_mutex_unlock(&self->lock);
}

void weft__h2_close(weft__connection *connection, weft__stream *outer)
{
    weft__h2 *self = (weft__h2 *)connection;
    weft__h2_stream *stream = outer->state;
    if (!stream)
        return;
    outer->state = NULL;
    weft_mutex_lock(&self->lock);
    size_t unread = weft__h2_buffer_take(&stream->body, NULL, SIZE_MAX);
    self->growth -= stream->window - WEFT__H2_FIRST_WINDOW;
    self->busy -= stream->open;
    stream->held = false;
    if (stream->open && !start_draining(self, stream, unread))
        weft__h2_stream_reset(self, stream, NGHTTP2_CANCEL);
    free_if_unused(stream);
    weft__h2_unlock(self);
}
