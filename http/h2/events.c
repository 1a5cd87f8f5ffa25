/* Setting up nghttp2, and what its callbacks mean for the connection and its streams. */
#include "h2/h2.h"

/* The connection's window is given back as data arrives, read or not, so that no stream can hold up another. */
enum { CONNECTION_WINDOW = 1 << 30 };

enum { MIN_CONTINUATION = 1 << 10 }; /* A head may be cut into frames as small as this. */

static weft__h2_stream *find(const weft__h2 *self, int32_t id)
{
    /* After a failure we have closed the streams without telling nghttp2, so its pointers to them dangle. */
    return self->failure.err ? NULL : nghttp2_session_get_stream_user_data(self->session, id);
}

/* Whether the error code means that the server's HTTP/2 is broken. Two of the codes may also mean overload, so they
 * count only if the server has never answered. */
static bool blames_http2(const weft__h2 *self, uint32_t code)
{
    switch (code) {
    case NGHTTP2_NO_ERROR:
    case NGHTTP2_REFUSED_STREAM:
    case NGHTTP2_CANCEL:
        return false;
    case NGHTTP2_INTERNAL_ERROR:
    case NGHTTP2_ENHANCE_YOUR_CALM:
        return !self->has_answered;
    default:
        return true;
    }
}

static void on_settings(weft__h2 *self)
{
    size_t limit = nghttp2_session_get_remote_settings(self->session, NGHTTP2_SETTINGS_MAX_CONCURRENT_STREAMS);
    if (!weft__h2_is_retired(self))
        atomic_store_explicit(&self->capacity, limit < WEFT__H2_STREAM_LIMIT ? limit : WEFT__H2_STREAM_LIMIT,
                              memory_order_relaxed);
    self->has_settings = true;
    weft_cond_broadcast(&self->changed);
    /* nghttp2 would keep these queued, and send them if the server raised its limit. */
    for (weft__h2_stream *stream = self->streams; stream && !limit; stream = stream->next) {
        if (stream->sent)
            continue;
        weft__h2_stream_fail(stream,
                             (weft__h2_failure){WEFT_EREFUSED, "the server takes no streams", .unprocessed = true});
        weft__h2_stream_reset(self, stream, NGHTTP2_CANCEL);
    }
}

static void on_goaway(weft__h2 *self, const nghttp2_goaway *frame)
{
    self->has_goaway = true;
    self->has_protocol_error |= blames_http2(self, frame->error_code);
    weft__h2_retire(self);
    for (weft__h2_stream *stream = self->streams; stream; stream = stream->next)
        if (!stream->answered && (!stream->sent || stream->id > frame->last_stream_id))
            weft__h2_stream_fail(stream,
                                 (weft__h2_failure){WEFT_EREFUSED, "the server is closing the connection (GOAWAY)",
                                                    .unprocessed = true, .crowded_out = frame->last_stream_id > 0,
                                                    .avoid_http2 = self->has_protocol_error});
}

static int on_frame_received(nghttp2_session *session, const nghttp2_frame *frame, void *arg)
{
    (void)session;
    weft__h2 *self = arg;
    if (frame->hd.type == NGHTTP2_SETTINGS && !(frame->hd.flags & NGHTTP2_FLAG_ACK))
        on_settings(self);
    else if (frame->hd.type == NGHTTP2_SETTINGS)
        self->round_trip = self->last_input_at - self->settings_sent_at;
    else if (frame->hd.type == NGHTTP2_GOAWAY)
        on_goaway(self, &frame->goaway);

    bool of_answer = frame->hd.type == NGHTTP2_HEADERS || frame->hd.type == NGHTTP2_DATA;
    weft__h2_stream *stream = of_answer ? find(self, frame->hd.stream_id) : NULL;
    if (!stream)
        return 0;
    self->keepalives = 0;
    stream->response_ended = frame->hd.flags & NGHTTP2_FLAG_END_STREAM;
    if (frame->hd.type == NGHTTP2_HEADERS)
        weft__h2_on_fields_end(self, stream);
    if (stream->response_ended)
        weft__h2_on_end(self, stream);
    return 0;
}

static int on_field(nghttp2_session *session, const nghttp2_frame *frame, const uint8_t *name, size_t name_size,
                    const uint8_t *value, size_t value_size, uint8_t flags, void *arg)
{
    (void)session, (void)flags;
    weft__h2_stream *stream = frame->hd.type == NGHTTP2_HEADERS ? find(arg, frame->hd.stream_id) : NULL;
    if (stream)
        weft__h2_on_field(arg, stream, (weft__bytes){(const char *)name, name_size},
                          (weft__bytes){(const char *)value, value_size});
    return 0;
}

static int on_data(nghttp2_session *session, uint8_t flags, int32_t id, const uint8_t *data, size_t size, void *arg)
{
    (void)flags;
    weft__h2_stream *stream = find(arg, id);
    if (stream)
        weft__h2_on_data(arg, stream, data, size);
    if (nghttp2_session_consume_connection(session, size) == 0)
        return 0;
    weft__h2_fail(arg, (weft__h2_failure){.err = -ENOMEM}); /* or the server would be blamed */
    return NGHTTP2_ERR_CALLBACK_FAILURE;
}

static int on_frame_sent(nghttp2_session *session, const nghttp2_frame *frame, void *arg)
{
    (void)session;
    weft__h2 *self = arg;
    if (frame->hd.type == NGHTTP2_SETTINGS && !(frame->hd.flags & NGHTTP2_FLAG_ACK))
        self->settings_sent_at = weft_now();
    /* We never submit a GOAWAY. nghttp2 sends one when the server has broken the protocol. */
    if (frame->hd.type == NGHTTP2_GOAWAY) {
        self->sending_goaway = true;
        weft__h2_fail_as_broken(self);
    }
    bool of_request = frame->hd.type == NGHTTP2_HEADERS || frame->hd.type == NGHTTP2_DATA;
    weft__h2_stream *stream = of_request ? find(self, frame->hd.stream_id) : NULL;
    if (stream) {
        stream->sent = true;
        stream->request_ended = frame->hd.flags & NGHTTP2_FLAG_END_STREAM;
        stream->last_batch = self->batches + 1;
        if (stream->request_ended)
            weft_cond_signal(&stream->writable);
    }
    return 0;
}

static const char *describe_reset(uint32_t code)
{
    switch (code) {
    case NGHTTP2_NO_ERROR:
        return "the HTTP/2 stream was reset before its end (NO_ERROR)";
    case NGHTTP2_PROTOCOL_ERROR:
        return "the HTTP/2 stream was reset (PROTOCOL_ERROR)";
    case NGHTTP2_INTERNAL_ERROR:
        return "the HTTP/2 stream was reset (INTERNAL_ERROR)";
    case NGHTTP2_FLOW_CONTROL_ERROR:
        return "the HTTP/2 stream was reset (FLOW_CONTROL_ERROR)";
    case NGHTTP2_REFUSED_STREAM:
        return "the HTTP/2 stream was reset (REFUSED_STREAM)";
    case NGHTTP2_CANCEL:
        return "the HTTP/2 stream was reset (CANCEL)";
    case NGHTTP2_ENHANCE_YOUR_CALM:
        return "the HTTP/2 stream was reset (ENHANCE_YOUR_CALM)";
    case NGHTTP2_HTTP_1_1_REQUIRED:
        return "the server requires HTTP/1.1";
    default:
        return "the HTTP/2 stream was reset";
    }
}

static int on_stream_closed(nghttp2_session *session, int32_t id, uint32_t code, void *arg)
{
    (void)session;
    weft__h2 *self = arg;
    weft__h2_stream *stream = find(self, id);
    if (!stream)
        return 0;
    /* Some servers end an answer with this reset alone. Its Content-Length shows that nothing is missing. */
    if (code == NGHTTP2_NO_ERROR && stream->has_head && stream->received == stream->length)
        weft__h2_on_end(self, stream);
    /* A server that has begun to answer has processed the request, whatever it says. */
    bool refused = !stream->sent || (code == NGHTTP2_REFUSED_STREAM && !stream->answered);
    if (!stream->complete)
        weft__h2_stream_fail(stream,
                             (weft__h2_failure){refused ? WEFT_EREFUSED : WEFT_ERESET, describe_reset(code),
                                                .unprocessed = refused, .avoid_http2 = blames_http2(self, code)});
    weft__h2_stream_closed(self, stream);
    return 0;
}

static int configure(weft__h2 *self, nghttp2_session_callbacks *callbacks, nghttp2_option *options)
{
    nghttp2_session_callbacks_set_on_frame_recv_callback(callbacks, on_frame_received);
    nghttp2_session_callbacks_set_on_header_callback(callbacks, on_field);
    nghttp2_session_callbacks_set_on_data_chunk_recv_callback(callbacks, on_data);
    nghttp2_session_callbacks_set_on_frame_send_callback(callbacks, on_frame_sent);
    nghttp2_session_callbacks_set_on_stream_close_callback(callbacks, on_stream_closed);
    nghttp2_option_set_no_auto_window_update(options, 1);
    nghttp2_option_set_no_http_messaging(options, 1); /* answer.c judges the fields, more tolerantly. */
    nghttp2_option_set_max_reserved_remote_streams(options, 0);
    nghttp2_option_set_max_send_header_block_length(options, INT32_MAX); /* The server decides what is too large. */
    nghttp2_option_set_max_continuations(options, 8 + self->head_limit / MIN_CONTINUATION);
    const nghttp2_settings_entry settings[] = {{NGHTTP2_SETTINGS_ENABLE_PUSH, 0},
                                               {NGHTTP2_SETTINGS_INITIAL_WINDOW_SIZE, WEFT__H2_FIRST_WINDOW}};
    return nghttp2_session_client_new2(&self->session, callbacks, self, options) ||
           nghttp2_submit_settings(self->session, NGHTTP2_FLAG_NONE, settings, sizeof settings / sizeof *settings) ||
           nghttp2_session_set_local_window_size(self->session, NGHTTP2_FLAG_NONE, 0, CONNECTION_WINDOW);
}

int weft__h2_session_new(weft__h2 *self)
{
    nghttp2_session_callbacks *callbacks = NULL;
    nghttp2_option *options = NULL;
    bool failed = nghttp2_session_callbacks_new(&callbacks) || nghttp2_option_new(&options) ||
                  configure(self, callbacks, options);
    nghttp2_option_del(options);
    nghttp2_session_callbacks_del(callbacks);
    return failed ? -ENOMEM : 0;
}
