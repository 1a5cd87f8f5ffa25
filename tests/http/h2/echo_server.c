#include "echo_server.h"
#include "h2/buffer.h"
#include "support/test.h"
#include <nghttp2/nghttp2.h>
#include <stdlib.h>

typedef struct echo {
    int32_t id; /* 0 if the place is free */
    weft__h2_buffer body;
    bool ended;
} echo;

static echo *find(void *echoes, int32_t id)
{
    for (echo *self = echoes; self < (echo *)echoes + ECHO_STREAMS; self++)
        if (self->id == id)
            return self;
    FAIL("stream %d is unknown, or (if 0) there are too many", id);
}

static ssize_t give(nghttp2_session *session, int32_t id, uint8_t *buffer, size_t size, uint32_t *flags,
                    nghttp2_data_source *source, void *echoes)
{
    (void)source;
    echo *self = find(echoes, id);
    size_t count = weft__h2_buffer_take(&self->body, buffer, size);
    EXPECT_OK(nghttp2_session_consume_stream(session, id, count));
    if (self->ended && !self->body.size)
        *flags |= NGHTTP2_DATA_FLAG_EOF;
    else if (!count)
        return NGHTTP2_ERR_DEFERRED;
    return (ssize_t)count;
}

static int on_frame(nghttp2_session *session, const nghttp2_frame *frame, void *echoes)
{
    int32_t id = frame->hd.stream_id;
    if (frame->hd.type == NGHTTP2_HEADERS) {
        static uint8_t name[] = ":status", value[] = "200";
        find(echoes, 0)->id = id;
        EXPECT_OK(nghttp2_submit_response(session, id, &(nghttp2_nv){name, value, 7, 3, 0}, 1,
                                          &(nghttp2_data_provider){.read_callback = give}));
    }
    if (frame->hd.type == NGHTTP2_HEADERS || frame->hd.type == NGHTTP2_DATA) {
        find(echoes, id)->ended = frame->hd.flags & NGHTTP2_FLAG_END_STREAM;
        nghttp2_session_resume_data(session, id);
    }
    return 0;
}

static int on_data(nghttp2_session *session, uint8_t flags, int32_t id, const uint8_t *data, size_t size, void *echoes)
{
    (void)flags;
    EXPECT_OK(weft__h2_buffer_put(&find(echoes, id)->body, data, size, 0));
    return nghttp2_session_consume_connection(session, size);
}

static int on_close(nghttp2_session *session, int32_t id, uint32_t code, void *echoes)
{
    (void)session;
    EXPECT(code == NGHTTP2_NO_ERROR || code == NGHTTP2_CANCEL);
    echo *self = find(echoes, id);
    weft__h2_buffer_take(&self->body, NULL, SIZE_MAX);
    *self = (echo){0};
    return 0;
}

static int on_sent(nghttp2_session *session, const nghttp2_frame *frame, void *echoes)
{
    (void)session, (void)echoes;
    EXPECT(frame->hd.type != NGHTTP2_GOAWAY && frame->hd.type != NGHTTP2_RST_STREAM);
    return 0;
}

static nghttp2_session *new_session(echo *echoes)
{
    nghttp2_session_callbacks *callbacks;
    nghttp2_option *options;
    nghttp2_session *session;
    EXPECT_OK(nghttp2_session_callbacks_new(&callbacks));
    EXPECT_OK(nghttp2_option_new(&options));
    nghttp2_session_callbacks_set_on_frame_recv_callback(callbacks, on_frame);
    nghttp2_session_callbacks_set_on_data_chunk_recv_callback(callbacks, on_data);
    nghttp2_session_callbacks_set_on_stream_close_callback(callbacks, on_close);
    nghttp2_session_callbacks_set_on_frame_send_callback(callbacks, on_sent);
    nghttp2_option_set_no_auto_window_update(options, 1);
    EXPECT_OK(nghttp2_session_server_new2(&session, callbacks, echoes, options));
    EXPECT_OK(nghttp2_submit_settings(
        session, 0, &(nghttp2_settings_entry){NGHTTP2_SETTINGS_MAX_CONCURRENT_STREAMS, ECHO_STREAMS}, 1));
    nghttp2_option_del(options);
    nghttp2_session_callbacks_del(callbacks);
    return session;
}

int serve_echoes(weft_ctx *ctx, void *arg)
{
    echo echoes[ECHO_STREAMS] = {{0}};
    nghttp2_session *session = new_session(echoes);
    uint8_t input[16384];
    int err = 0;
    for (size_t count; !err && weft_socket_read(ctx, arg, input, sizeof input, &count) == 0 && count;) {
        EXPECT_EQ(nghttp2_session_mem_recv(session, input, count), count);
        const uint8_t *output;
        for (ssize_t size; !err && (size = nghttp2_session_mem_send(session, &output)) > 0;)
            err = weft_socket_write(ctx, arg, output, (size_t)size, NULL);
    }
    nghttp2_session_del(session);
    for (int i = 0; i < ECHO_STREAMS; i++)
        weft__h2_buffer_take(&echoes[i].body, NULL, SIZE_MAX);
    return 0;
}
