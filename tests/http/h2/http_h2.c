/* What the client makes of a server's answers, good and bad. */
#include "peer.h"
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

#define OK ":status|200|"
#define LENGTH_10 OK "content-length|10|"

enum { NO_RESET = -1 };

static void expect_usable(peer *server)
{
    weft__stream stream;
    size_t size;
    uint32_t id = request(server, &stream);
    send_head(server, id, 0, OK);
    send_text(server, id, END, "fine");
    EXPECT_OK(read_answer(server, &stream, &size));
    EXPECT_EQ(size, 4);
    close_stream(server->client, &stream);
}

#define HEADER(name, value)          \
    {                                \
        {name, sizeof(name) - 1},    \
        {                            \
            value, sizeof(value) - 1 \
        }                            \
    }

SIM_TEST(a_request_loses_what_http2_forbids, 10)
{
    peer server = peer_connect();
    const weft__header headers[] = {HEADER("Connection", "close"),
                                    HEADER("X-Mine", " A b\t"),
                                    HEADER("Keep-Alive", "5"),
                                    HEADER("Upgrade", "h2c"),
                                    HEADER("TE", "gzip"),
                                    HEADER("te", "trailers"),
                                    HEADER("Proxy-Connection", "close"),
                                    HEADER("HTTP2-Settings", "x")};
    char body[] = "abc";
    weft__message message = message_for("POST", "/a?b");
    message.headers = headers;
    message.header_count = COUNT_OF(headers);
    message.body = (weft__bytes){body, 3};
    weft__stream stream = {0};
    EXPECT_OK(server.client->ops->open(NULL, server.client, &stream, &message));
    memset(body, 0, sizeof body);

    frame got;
    expect_frame(&server, NGHTTP2_SETTINGS, &got);
    EXPECT(got.payload[1] == NGHTTP2_SETTINGS_ENABLE_PUSH && number_at(got.payload + 2) == 0);
    expect_frame(&server, NGHTTP2_DATA, &got);
    EXPECT_STR(server.head,
               ":method: POST\n:scheme: https\n:authority: example.test\n:path: /a?b\nx-mine: A b\nte: trailers\n");
    EXPECT(got.flags == END && got.size == 3 && memcmp(got.payload, "abc", 3) == 0);
    close_stream(server.client, &stream);
    peer_free(&server);
}

SIM_TEST(sloppy_fields_are_let_through, 10)
{
    peer server = peer_start(10);
    weft__stream stream;
    size_t size;
    uint32_t id = request(&server, &stream);
    send_head(&server, id, 0, ":status|103|link|early|");
    send_head(&server, id, 0,
              "X-Big| a \t|:status|200 OK|odd name|\x01\xff|connection|close||none|:odd|1|content-length|2, 2|"
              "content-length|2|");
    send_text(&server, id, 0, "hi");
    send_head(&server, id, END, "trailer|dropped|");
    EXPECT_OK(read_answer(&server, &stream, &size));
    EXPECT(stream.status == 200 && stream.version == 20 && stream.length == 2 && size == 2 && stream.ended);
    EXPECT_STR(weft__fields_get(&stream.fields, "x-big"), "a");
    EXPECT_STR(weft__fields_get(&stream.fields, "odd name"), "\x01\xff");
    EXPECT_EQ(stream.fields.count, 5);
    close_stream(server.client, &stream);
    peer_free(&server);
}

/* Each row is a stream of one connection, which must outlive them all. */
SIM_TEST(each_end_of_a_stream_has_its_result, 20)
{
    static const struct {
        const char *head, *body;
        uint8_t flags;
        int reset, err;
        bool unprocessed, avoid_http2;
    } rows[] = {
        {NULL, NULL, 0, NGHTTP2_INTERNAL_ERROR, WEFT_ERESET, false, true}, /* It has never answered. */
        {LENGTH_10, "0123456789", END, NO_RESET, 0, false, false},
        {NULL, NULL, 0, NGHTTP2_INTERNAL_ERROR, WEFT_ERESET, false, false},
        {OK, "whole", END, NGHTTP2_NO_ERROR, 0, false, false},
        {OK, "whole", END, NGHTTP2_CANCEL, 0, false, false},
        {LENGTH_10, "0123456789", 0, NGHTTP2_NO_ERROR, 0, false, false},
        {LENGTH_10, "0123456789", 0, NGHTTP2_INTERNAL_ERROR, WEFT_ERESET, false, false},
        {OK, "half", 0, NGHTTP2_NO_ERROR, WEFT_ERESET, false, false},
        {OK, "half", 0, NGHTTP2_CANCEL, WEFT_ERESET, false, false},
        {LENGTH_10, "half", 0, NGHTTP2_NO_ERROR, WEFT_ERESET, false, false},
        {LENGTH_10, "half", END, NO_RESET, WEFT_ETRUNCATED, false, false},
        {LENGTH_10, NULL, END, NO_RESET, WEFT_ETRUNCATED, false, false},
        {LENGTH_10, "0123456789a", END, NO_RESET, WEFT_EHTTP, false, true},
        {":status|304|content-length|10|", NULL, END, NO_RESET, 0, false, false},
        {NULL, NULL, 0, NGHTTP2_NO_ERROR, WEFT_ERESET, false, false},
        {NULL, NULL, 0, NGHTTP2_REFUSED_STREAM, WEFT_EREFUSED, true, false},
        {OK, NULL, 0, NGHTTP2_REFUSED_STREAM, WEFT_ERESET, false, false},
        {NULL, NULL, 0, NGHTTP2_HTTP_1_1_REQUIRED, WEFT_ERESET, false, true},
        {NULL, NULL, 0, NGHTTP2_PROTOCOL_ERROR, WEFT_ERESET, false, true},
        {"server|x|", NULL, END, NO_RESET, WEFT_EHTTP, false, true},
        {":status|20x|", NULL, 0, NO_RESET, WEFT_EHTTP, false, true},
        {":status|101|", NULL, 0, NO_RESET, WEFT_EHTTP, false, true},
        {":status|100|", NULL, END, NO_RESET, WEFT_EHTTP, false, true},
        {":status|100|", "early", 0, NO_RESET, WEFT_EHTTP, false, true},
        {OK ":status|404|", NULL, END, NO_RESET, WEFT_EHTTP, false, true},
        {OK "a|b\r\nc: d|", NULL, END, NO_RESET, WEFT_EHTTP, false, true},
        {LENGTH_10 "content-length|11|", NULL, 0, NO_RESET, WEFT_EHTTP, false, true},
        {OK "content-length|99999999999999999999|", NULL, 0, NO_RESET, WEFT_EHTTP, false, true},
    };
    peer server = peer_start(10);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        weft__stream stream;
        size_t size;
        uint32_t id = request(&server, &stream);
        if (rows[i].head)
            send_head(&server, id, rows[i].body ? 0 : rows[i].flags, rows[i].head);
        if (rows[i].body)
            send_text(&server, id, rows[i].flags, rows[i].body);
        if (rows[i].reset != NO_RESET)
            send_number(&server, NGHTTP2_RST_STREAM, id, (uint32_t)rows[i].reset);
        int err = read_answer(&server, &stream, &size);
        if (err != rows[i].err || stream.unprocessed != rows[i].unprocessed || stream.unanswered ||
            stream.crowded_out || stream.avoid_http2 != rows[i].avoid_http2 || !err != !stream.problem)
            FAIL("row %zu gave %d (%s), unprocessed %d, avoid %d", i, err, stream.problem ? stream.problem : "",
                 stream.unprocessed, stream.avoid_http2);
        close_stream(server.client, &stream);
    }
    expect_usable(&server);
    peer_free(&server);
}

/* The caller frees it. */
static char *head_with_cookies(int count)
{
    enum { COOKIE = 10000 };
    char *fields = malloc((size_t)count * (COOKIE + 20) + 20), *end = stpcpy(fields, OK);
    for (int i = 0; i < count; i++)
        end = stpcpy((char *)memset(stpcpy(end, "set-cookie|"), 'c', COOKIE) + COOKIE, "|");
    return fields;
}

static void expect_too_large(peer *server, weft__stream *stream)
{
    size_t size;
    EXPECT_EQ(read_answer(server, stream, &size), WEFT_ETOOLARGE);
    close_stream(server->client, stream);
}

SIM_TEST(heads_and_trailers_have_limits, 10)
{
    peer server = peer_start(10);
    char *large = head_with_cookies(19), *too_large = head_with_cookies(21);
    weft__stream stream;
    uint32_t id = request(&server, &stream);
    for (int i = 0; i < WEFT__INFORMATIONAL_LIMIT; i++)
        send_head(&server, id, 0, ":status|100|");
    send_head(&server, id, 0, large);
    EXPECT_OK(read_head(&server, &stream));
    EXPECT_EQ(stream.fields.count, 19);
    send_head(&server, id, END, large);
    expect_too_large(&server, &stream);

    send_head(&server, request(&server, &stream), END, too_large);
    expect_too_large(&server, &stream);

    id = request(&server, &stream);
    for (int i = 0; i <= WEFT__INFORMATIONAL_LIMIT; i++)
        send_head(&server, id, 0, ":status|100|");
    expect_too_large(&server, &stream);
    expect_usable(&server);

    id = request(&server, &stream);
    send_frame(&server, NGHTTP2_HEADERS, 0, id, "\x88", 1);
    for (int i = 0; i < 300; i++)
        send_frame(&server, NGHTTP2_CONTINUATION, 0, id, NULL, 0);
    expect_too_large(&server, &stream);
    EXPECT_EQ(capacity_of(&server), 0);
    free(large);
    free(too_large);
    peer_free(&server);
}

SIM_TEST(goaway_frees_only_what_the_server_did_not_process, 50)
{
    peer server = peer_start(10);
    weft__stream done, cut, lost, refused, late;
    size_t size;
    uint32_t done_id = request(&server, &done), cut_id = request(&server, &cut), lost_id = request(&server, &lost);
    request(&server, &refused);
    send_goaway(&server, lost_id, NGHTTP2_NO_ERROR);
    EXPECT_EQ(read_head(&server, &refused), WEFT_EREFUSED);
    EXPECT(refused.unprocessed && refused.crowded_out && !refused.avoid_http2);
    EXPECT_EQ(capacity_of(&server), 0);
    EXPECT_EQ(open_get(&server, &late), WEFT_EREFUSED);
    EXPECT(late.unprocessed && late.crowded_out);

    send_head(&server, done_id, END, OK);
    send_head(&server, cut_id, 0, OK);
    send_text(&server, cut_id, 0, "half");
    weft_socket_close_write(server.socket);
    EXPECT_EQ(read_head(&server, &lost), WEFT_ENOANSWER);
    EXPECT(lost.unanswered && !lost.unprocessed && !lost.avoid_http2);
    EXPECT_OK(read_answer(&server, &done, &size));
    EXPECT_EQ(read_answer(&server, &cut, &size), WEFT_ETRUNCATED);
    EXPECT(size == 4 && !cut.unanswered && !cut.unprocessed);
    weft__stream *all[] = {&done, &cut, &lost, &refused, &late};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        close_stream(server.client, all[i]);
    peer_free(&server);
}

SIM_TEST(a_broken_server_is_reported, 30)
{
    enum { SPEAKS_HTTP1, HANGS_UP, STAYS_MUTE, BAD_HPACK, PUSHES, BLAMES_US, KINDS };
    for (int kind = 0; kind < KINDS; kind++) {
        peer server = kind <= STAYS_MUTE ? peer_connect() : peer_start(10);
        weft__stream stream;
        uint32_t id = request(&server, &stream);
        if (kind == SPEAKS_HTTP1)
            EXPECT_OK(weft_socket_write(NULL, server.socket, "HTTP/1.1 400 Bad Request\r\n\r\n", 28, NULL));
        if (kind == BAD_HPACK)
            send_frame(&server, NGHTTP2_HEADERS, NGHTTP2_FLAG_END_HEADERS, id, "\xff\x7f", 2);
        if (kind == PUSHES)
            send_frame(&server, NGHTTP2_PUSH_PROMISE, NGHTTP2_FLAG_END_HEADERS, id, "\0\0\0\2\x82", 5);
        if (kind == BLAMES_US)
            send_goaway(&server, id, NGHTTP2_PROTOCOL_ERROR);
        if (kind != STAYS_MUTE && kind != PUSHES)
            weft_socket_close_write(server.socket);
        weft_ctx *ctx = weft_ctx_with_timeout(NULL, WEFT_SECOND);
        int err = server.client->ops->head(ctx, server.client, &stream);
        weft_ctx_free(ctx);
        EXPECT_EQ(err, kind == STAYS_MUTE                      ? WEFT_EDEADLINE
                       : kind == HANGS_UP || kind == BLAMES_US ? WEFT_ENOANSWER
                                                               : WEFT_EHTTP);
        EXPECT(stream.avoid_http2 && !stream.unprocessed);
        if (kind == PUSHES)
            expect_frame(&server, NGHTTP2_GOAWAY, NULL);
        close_stream(server.client, &stream);
        peer_free(&server);
    }
}

typedef struct opening {
    peer *server;
    weft__stream stream;
} opening;

TASK(open_later)
{
    opening *self = arg;
    return open_get(self->server, &self->stream);
}

SIM_TEST(the_limit_on_streams_holds_before_settings_and_when_it_changes, 50)
{
    peer server = peer_connect();
    opening requests[5];
    actor *actors[5];
    for (int i = 0; i < 5; i++) {
        requests[i].server = &server;
        actors[i] = on_fiber(NULL, open_later, &requests[i]);
    }
    read_frames(&server, 100 * WEFT_MS);
    EXPECT_EQ(server.seen[NGHTTP2_HEADERS], 1);
    send_setting(&server, NGHTTP2_SETTINGS_MAX_CONCURRENT_STREAMS, 3);
    read_frames(&server, 100 * WEFT_MS);
    EXPECT_EQ(server.seen[NGHTTP2_HEADERS], 3);
    EXPECT_EQ(capacity_of(&server), 3);
    int refused = 0;
    for (int i = 0; i < 5; i++)
        refused += join(actors[i]) == WEFT_EREFUSED && requests[i].stream.unprocessed;
    EXPECT_EQ(refused, 2);

    weft__stream more;
    send_setting(&server, NGHTTP2_SETTINGS_MAX_CONCURRENT_STREAMS, 1);
    send_head(&server, 1, END, OK);
    send_head(&server, 3, END, OK);
    read_frames(&server, 100 * WEFT_MS);
    EXPECT_EQ(capacity_of(&server), 1);
    EXPECT_EQ(open_get(&server, &more), WEFT_EREFUSED);
    close_stream(server.client, &more);
    send_setting(&server, NGHTTP2_SETTINGS_MAX_CONCURRENT_STREAMS, 1000);
    read_frames(&server, 100 * WEFT_MS);
    EXPECT_EQ(capacity_of(&server), 128);
    expect_usable(&server);
    for (int i = 0; i < 5; i++)
        close_stream(server.client, &requests[i].stream);
    peer_free(&server);
}

SIM_TEST(a_silent_connection_is_retired_and_then_failed, 20)
{
    peer server = peer_start(10);
    weft__stream stream;
    request(&server, &stream);
    weft_time start = weft_now();
    weft_sleep(NULL, 2 * WEFT_SECOND);
    EXPECT_EQ(capacity_of(&server), 0);
    EXPECT_EQ(read_head(&server, &stream), -ETIMEDOUT);
    EXPECT(stream.unanswered && !stream.unprocessed && !stream.avoid_http2);
    EXPECT_EQ((weft_now() - start + WEFT_SECOND / 2) / WEFT_SECOND, 21);
    close_stream(server.client, &stream);
    peer_free(&server);
}

SIM_TEST(no_request_follows_a_time_out_or_a_long_rest_unless_a_ping_is_answered, 20)
{
    for (int kind = 0; kind < 4; kind++) {
        peer server = peer_start(10);
        server.deaf = kind & 1;
        opening next = {.server = &server};
        if (kind & 2) {
            request(&server, &next.stream);
            weft_ctx *ctx = weft_ctx_with_timeout(NULL, 200 * WEFT_MS);
            EXPECT_EQ(server.client->ops->head(ctx, server.client, &next.stream), WEFT_EDEADLINE);
            weft_ctx_free(ctx);
            close_stream(server.client, &next.stream);
        } else {
            weft_sleep(NULL, 60 * WEFT_SECOND);
        }
        int before = server.seen[NGHTTP2_HEADERS];
        actor *opener = on_fiber(NULL, open_later, &next);
        read_frames(&server, 500 * WEFT_MS);
        EXPECT_EQ(join(opener), server.deaf ? WEFT_EREFUSED : 0);
        EXPECT_EQ(next.stream.unprocessed, server.deaf);
        EXPECT_EQ(server.seen[NGHTTP2_HEADERS] - before, !server.deaf);
        close_stream(server.client, &next.stream);
        peer_free(&server);
    }
}

SIM_TEST(a_slow_answer_is_awaited_with_few_pings, 10)
{
    peer server = peer_start(10);
    weft__stream stream;
    uint32_t id = request(&server, &stream);
    read_frames(&server, 600 * WEFT_SECOND);
    EXPECT_EQ(server.seen[NGHTTP2_PING], 7);
    send_head(&server, id, END, OK);
    EXPECT_OK(read_head(&server, &stream));
    close_stream(server.client, &stream);
    expect_usable(&server);
    peer_free(&server);
}

SIM_TEST(an_idle_connection_has_no_task_and_still_sees_its_end, 20)
{
    for (int goaway = 0; goaway < 2; goaway++) {
        size_t tasks = weft_fiber_count();
        peer server = peer_start(10);
        expect_usable(&server);
        weft_sleep(NULL, 10 * WEFT_MS);
        EXPECT_EQ(weft_fiber_count(), tasks);
        EXPECT(server.client->ops->is_alive(server.client));
        if (goaway)
            send_goaway(&server, 1, NGHTTP2_NO_ERROR);
        else
            weft_socket_close(server.socket);
        weft_sleep(NULL, 10 * WEFT_MS);
        EXPECT(!server.client->ops->is_alive(server.client));
        peer_free(&server);
    }
}

static uint32_t abandon(peer *server, const char *head)
{
    weft__stream stream;
    uint32_t id = request(server, &stream);
    send_head(server, id, 0, head);
    EXPECT_OK(read_head(server, &stream));
    close_stream(server->client, &stream);
    return id;
}

SIM_TEST(small_bodies_that_are_abandoned_finish_and_resets_are_bounded, 10)
{
    peer server = peer_start(1);
    for (int i = 0; i < 6; i++)
        send_zeros(&server, abandon(&server, i % 2 ? OK : OK "content-length|60000|"), END, 60000);
    read_frames(&server, WEFT_SECOND);
    EXPECT_EQ(server.seen[NGHTTP2_RST_STREAM], 0);

    uint32_t endless = abandon(&server, OK);
    send_zeros(&server, endless, 0, 70000);
    read_frames(&server, 20 * WEFT_MS);
    EXPECT_EQ(server.seen[NGHTTP2_RST_STREAM], 1);
    uint32_t stalled = abandon(&server, LENGTH_10);
    EXPECT_EQ(expect_frame(&server, NGHTTP2_RST_STREAM, NULL), stalled);

    for (int i = 0; i < 100 && capacity_of(&server); i++)
        abandon(&server, OK "content-length|1000000|");
    read_frames(&server, WEFT_SECOND);
    EXPECT_EQ(server.seen[NGHTTP2_RST_STREAM], 64);
    peer_free(&server);
}

enum { FIRST_WINDOW = 256 << 10 };

SIM_TEST(an_unread_body_gets_no_window_and_holds_up_no_other, 10)
{
    peer server = peer_start(10);
    weft__stream stalled;
    size_t size;
    uint32_t id = request(&server, &stalled);
    send_head(&server, id, 0, OK);
    send_zeros(&server, id, 0, FIRST_WINDOW);
    int updates = server.seen[NGHTTP2_WINDOW_UPDATE];
    expect_usable(&server);
    read_frames(&server, 100 * WEFT_MS);
    EXPECT_EQ(server.seen[NGHTTP2_WINDOW_UPDATE], updates);

    /* A server that ignores the window cannot make the client hold more. */
    send_zeros(&server, id, 0, FIRST_WINDOW);
    weft_sleep(NULL, 100 * WEFT_MS);
    EXPECT_NE(read_answer(&server, &stalled, &size), 0);
    EXPECT(size >= FIRST_WINDOW && size <= FIRST_WINDOW + FRAME_SIZE);
    close_stream(server.client, &stalled);
    peer_free(&server);
}

/* Fills the window, has it read after `pause`, and returns the next one. */
static size_t next_window(peer *server, weft__stream *stream, uint32_t id, size_t window, weft_duration pause)
{
    char buffer[FRAME_SIZE];
    for (size_t left = window, count; left; left -= count) {
        send_zeros(server, id, 0, left < FRAME_SIZE ? left : FRAME_SIZE);
        weft_sleep(NULL, pause);
        for (size_t want = left < FRAME_SIZE ? left : FRAME_SIZE, step = count = 0; count < want; count += step)
            EXPECT_OK(server->client->ops->read(NULL, server->client, stream, buffer, sizeof buffer, &step));
    }
    size_t next = 0;
    for (frame got; next_frame(server, 100 * WEFT_MS, &got);)
        next += got.type == NGHTTP2_WINDOW_UPDATE && got.id == id ? number_at(got.payload) : 0;
    return next;
}

SIM_TEST(the_window_grows_only_for_a_fast_reader, 10)
{
    for (int fast = 0; fast < 2; fast++) {
        peer server = peer_connect();
        weft__stream stream;
        uint32_t id = request(&server, &stream);
        weft_sleep(NULL, 100 * WEFT_MS); /* The round trip. */
        send_frame(&server, NGHTTP2_SETTINGS, 0, 0, NULL, 0);
        send_frame(&server, NGHTTP2_SETTINGS, NGHTTP2_FLAG_ACK, 0, NULL, 0);
        send_head(&server, id, 0, OK);
        EXPECT_OK(read_head(&server, &stream));
        size_t window = next_window(&server, &stream, id, FIRST_WINDOW, fast ? 0 : 40 * WEFT_MS);
        if (fast)
            EXPECT_GT(window, FIRST_WINDOW);
        else
            EXPECT(window >= FIRST_WINDOW / 2 && window <= FIRST_WINDOW);
        close_stream(server.client, &stream);
        peer_free(&server);
    }
}

SIM_TEST(an_upload_waits_for_its_window_and_a_cut_one_is_never_ended, 20)
{
    static const char body[100000];
    peer server = peer_start(10);
    weft__message message = message_for("PUT", "/");
    message.more_body = true;
    weft__stream stream = {0};
    EXPECT_OK(server.client->ops->open(NULL, server.client, &stream, &message));
    weft_ctx *ctx = weft_ctx_with_timeout(NULL, 100 * WEFT_MS);
    EXPECT_EQ(server.client->ops->write(ctx, server.client, &stream, body, sizeof body, true), WEFT_EDEADLINE);
    weft_ctx_free(ctx);
    send_number(&server, NGHTTP2_WINDOW_UPDATE, 0, 100000);
    send_number(&server, NGHTTP2_WINDOW_UPDATE, 1, 100000);
    size_t size = 0;
    for (frame got; next_frame(&server, 100 * WEFT_MS, &got); size += got.type == NGHTTP2_DATA ? got.size : 0)
        EXPECT(!(got.flags & END));
    EXPECT_LE(size, NGHTTP2_INITIAL_WINDOW_SIZE);
    close_stream(server.client, &stream);
    EXPECT_EQ(expect_frame(&server, NGHTTP2_RST_STREAM, NULL), 1);
    expect_usable(&server);
    peer_free(&server);
}

TASK(read_slowly)
{
    peer *server = arg;
    for (frame got = {0}; got.type != NGHTTP2_DATA || !(got.flags & END); weft_sleep(NULL, 300 * WEFT_MS))
        expect_frame(server, NGHTTP2_DATA, &got);
    send_head(server, 1, END, OK);
    return 0;
}

SIM_TEST(a_slow_upload_is_not_taken_for_silence, 10)
{
    static const char body[2000000];
    peer server = peer_start(10);
    server.deaf = true;
    send_setting(&server, NGHTTP2_SETTINGS_INITIAL_WINDOW_SIZE, sizeof body);
    send_number(&server, NGHTTP2_WINDOW_UPDATE, 0, sizeof body);
    weft__message message = message_for("PUT", "/");
    message.more_body = true;
    weft__stream stream = {0};
    EXPECT_OK(server.client->ops->open(NULL, server.client, &stream, &message));
    actor *reader = on_fiber(NULL, read_slowly, &server);
    EXPECT_OK(server.client->ops->write(NULL, server.client, &stream, body, sizeof body, true));
    EXPECT_OK(read_head(&server, &stream));
    join(reader);
    close_stream(server.client, &stream);
    peer_free(&server);
}

SIM_TEST(an_early_answer_ends_the_upload_and_counts, 20)
{
    static const char body[100000];
    peer server = peer_start(10);
    weft__message message = message_for("PUT", "/");
    message.more_body = true;
    weft__stream stream = {0};
    size_t size;
    EXPECT_OK(server.client->ops->open(NULL, server.client, &stream, &message));
    uint32_t id = expect_frame(&server, NGHTTP2_HEADERS, NULL);
    send_head(&server, id, 0, ":status|413|");
    send_text(&server, id, END, "too much");
    send_number(&server, NGHTTP2_RST_STREAM, id, NGHTTP2_NO_ERROR);
    EXPECT_NE(server.client->ops->write(NULL, server.client, &stream, body, sizeof body, true), 0);
    EXPECT_OK(read_answer(&server, &stream, &size));
    EXPECT(stream.status == 413 && size == 8);
    close_stream(server.client, &stream);
    peer_free(&server);
}

/* A caller who has an early success goes on to free everything, as soon as the last write returns. */
SIM_TEST(the_last_write_waits_until_the_request_has_left, 50)
{
    for (size_t size = 0; size < 2; size++) {
        peer server = peer_start(10);
        weft__message message = message_for("PUT", "/");
        message.more_body = true;
        weft__stream stream = {0};
        EXPECT_OK(server.client->ops->open(NULL, server.client, &stream, &message));
        send_head(&server, expect_frame(&server, NGHTTP2_HEADERS, NULL), END, OK);
        EXPECT_OK(read_head(&server, &stream));
        EXPECT_OK(server.client->ops->write(NULL, server.client, &stream, "x", size, true));
        close_stream(server.client, &stream);
        server.client->ops->free(server.client);
        server.client = NULL;
        frame got;
        expect_frame(&server, NGHTTP2_DATA, &got);
        EXPECT(got.flags == END && got.size == size);
        peer_free(&server);
    }
}

SIM_TEST(a_request_that_is_reported_unprocessed_is_never_sent, 20)
{
    peer server = peer_start(1);
    weft__stream drains, queued;
    send_head(&server, request(&server, &drains), 0, OK);
    EXPECT_OK(read_head(&server, &drains));
    close_stream(server.client, &drains);
    EXPECT_OK(open_get(&server, &queued));
    send_setting(&server, NGHTTP2_SETTINGS_MAX_CONCURRENT_STREAMS, 0);
    send_setting(&server, NGHTTP2_SETTINGS_MAX_CONCURRENT_STREAMS, 10);
    int err = read_head(&server, &queued);
    read_frames(&server, 100 * WEFT_MS);
    EXPECT(err == WEFT_EREFUSED && queued.unprocessed);
    EXPECT_EQ(server.seen[NGHTTP2_HEADERS], 1);
    close_stream(server.client, &queued);
    peer_free(&server);
}

/* Whatever comes, every call returns, and no body of another length than announced passes as whole. */
SIM_TEST(random_frames_do_no_harm, 400)
{
    static uint64_t seed = 1;
    static const char *const heads[] = {OK, LENGTH_10, LENGTH_10, ":status|100|", ":status|204|", "a|b|"};
    peer server = peer_start(2 + random_below(&seed, 3));
    weft__stream streams[4] = {{0}};
    bool held[4] = {false};
    for (int step = 0; step < 40; step++) {
        uint32_t slot = random_below(&seed, 4), kind = random_below(&seed, 40);
        uint32_t id =
            1 + 2 * random_below(&seed, (uint32_t)server.seen[NGHTTP2_HEADERS] + !server.seen[NGHTTP2_HEADERS]);
        uint8_t flags = random_below(&seed, 3) ? 0 : END;
        if (kind < 12 || step < 3) {
            close_stream(server.client, &streams[slot]);
            held[slot] = open_get(&server, &streams[slot]) == 0;
            read_frames(&server, 1 + random_below(&seed, 3) * WEFT_MS);
        } else if (kind < 22) {
            send_head(&server, id, flags, heads[random_below(&seed, COUNT_OF(heads))]);
        } else if (kind < 32) {
            send_zeros(&server, id, flags, 5 * random_below(&seed, 3));
        } else if (kind < 36) {
            send_number(&server, NGHTTP2_RST_STREAM, id, random_below(&seed, 14));
        } else if (kind < 38) {
            send_setting(&server, NGHTTP2_SETTINGS_MAX_CONCURRENT_STREAMS, random_below(&seed, 5));
        } else if (kind < 39) {
            send_goaway(&server, id, random_below(&seed, 3));
        } else {
            send_frame(&server, (uint8_t)random_below(&seed, 11), (uint8_t)random_below(&seed, 256), id, &seed,
                       slot * 2);
        }
    }
    for (int i = 0; i < 4; i++) {
        size_t size;
        if (held[i] && read_answer(&server, &streams[i], &size) == 0)
            EXPECT(streams[i].status >= 200 && (streams[i].length < 0 || (size_t)streams[i].length == size));
        close_stream(server.client, &streams[i]);
    }
    peer_free(&server);
}

/* The pool's limit on idle connections bounds memory only if this holds. */
SIM_TEST(an_idle_connection_keeps_nothing_of_its_answers, 1)
{
    enum { STREAMS = 8, SIZE = 100000 };
    peer server = peer_start(STREAMS);
    weft__stream streams[STREAMS];
    for (int i = 0; i < STREAMS; i++) {
        uint32_t id = request(&server, &streams[i]);
        send_head(&server, id, 0, OK);
        send_zeros(&server, id, END, SIZE);
    }
    for (int i = 0; i < STREAMS; i++) {
        size_t size;
        EXPECT_OK(i % 2 ? read_head(&server, &streams[i]) : read_answer(&server, &streams[i], &size));
        close_stream(server.client, &streams[i]);
    }
    read_frames(&server, WEFT_SECOND);
    size_t before = mallinfo2().uordblks;
    server.client->ops->free(server.client);
    server.client = NULL;
    EXPECT_LT(before, mallinfo2().uordblks + (36 << 10)); /* Both are 0 if a sanitizer has replaced malloc(). */
    peer_free(&server);
}
