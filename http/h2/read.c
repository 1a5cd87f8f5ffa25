/* Handing the answer to the stream's holder, and opening the stream's window as it is read. */
#include "h2/h2.h"

/* The least round trip to assume. Below this, waking threads delays a window's update more than the network does. */
#define MIN_ROUND_TRIP (2 * WEFT_MS)

static bool has_head(const weft__h2_stream *stream)
{
    return stream->has_head;
}

static bool has_body(const weft__h2_stream *stream)
{
    return stream->body.size || stream->complete;
}

/* What arrived before a failure is given first. */
static int wait_until(weft_ctx *ctx, weft__h2 *self, weft__stream *outer, bool (*arrived)(const weft__h2_stream *))
{
    weft__h2_stream *stream = outer->state;
    for (int err = weft_ctx_err(ctx);; err = weft_cond_wait(ctx, &stream->readable, &self->lock)) {
        if (err || stream->cancelled) {
            if (!arrived(stream))
                weft__h2_gave_up(self, outer);
            return err ? err : WEFT_ECANCELED;
        }
        if (arrived(stream))
            return 0;
        if (stream->failure.err)
            return weft__h2_report(outer, stream->failure);
    }
}

static void note_progress(const weft__h2_stream *stream, weft__stream *outer)
{
    outer->ended = stream->complete && !stream->body.size;
    outer->ready = has_body(stream);
}

int weft__h2_head(weft_ctx *ctx, weft__connection *connection, weft__stream *outer)
{
    weft__h2 *self = (weft__h2 *)connection;
    weft__h2_stream *stream = outer->state;
    weft_mutex_lock(&self->lock);
    int err = wait_until(ctx, self, outer, has_head);
    if (!err) {
        outer->status = stream->status;
        outer->version = 20;
        outer->length = stream->length;
        weft__fields_free(&outer->fields);
        outer->fields = stream->fields;
        stream->fields = (weft__fields){0};
        note_progress(stream, outer);
    }
    weft__h2_unlock(self);
    return err;
}

/* If half a window is read within two round trips, the window is what limits the speed. So it doubles, and settles at a
 * few times what this reader takes in a round trip. A slow reader's stays small. */
static int tune_window(weft__h2 *self, weft__h2_stream *stream, size_t count)
{
    stream->consumed += count;
    if (stream->consumed < stream->window / 2)
        return 0;
    weft_time now = weft_now();
    weft_duration round_trip = self->round_trip > MIN_ROUND_TRIP ? self->round_trip : MIN_ROUND_TRIP;
    bool is_fast = now - stream->consumed_since < 2 * round_trip;
    stream->consumed = 0;
    stream->consumed_since = now;
    if (!is_fast || 2 * stream->window > WEFT__H2_WINDOW_LIMIT || self->growth + stream->window > WEFT__H2_GROWTH_LIMIT)
        return 0;
    self->growth += stream->window;
    stream->window *= 2;
    return nghttp2_session_set_local_window_size(self->session, NGHTTP2_FLAG_NONE, stream->id, (int32_t)stream->window);
}

int weft__h2_read(weft_ctx *ctx, weft__connection *connection, weft__stream *outer, void *buffer, size_t size,
                  size_t *count)
{
    weft__h2 *self = (weft__h2 *)connection;
    weft__h2_stream *stream = outer->state;
    *count = 0;
    weft_mutex_lock(&self->lock);
    int err = wait_until(ctx, self, outer, has_body);
    if (!err) {
        *count = weft__h2_buffer_take(&stream->body, buffer, size);
        note_progress(stream, outer);
        if (stream->open && !stream->response_ended && !stream->reset &&
            (nghttp2_session_consume_stream(self->session, stream->id, *count) || tune_window(self, stream, *count)))
            weft__h2_fail(self, (weft__h2_failure){.err = -ENOMEM});
    }
    weft__h2_unlock(self);
    return err;
}
