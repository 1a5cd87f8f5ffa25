/* The socket's calls on a connection that has TLS. */
#include "support.h"
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>
#include <weft/layer.h>

#define USUAL ((weft_tls_options){0})

/* A layer below TLS, which can hold up the output, and gives the test the bare stream. */
typedef struct valve {
    weft_socket *below;
    bool holds;
    char held[4096];
    size_t start, end;
} valve;

static int valve_read(void *state, void *buffer, size_t size, size_t *count)
{
    return weft_socket_try_read(((valve *)state)->below, buffer, size, count);
}

static int valve_readable(void *state)
{
    (void)state;
    FAIL("TLS reads to find out");
}

static int valve_write(void *state, const struct iovec *parts, size_t n, size_t *count)
{
    (void)n;
    valve *self = state;
    if (!self->holds)
        return weft_socket_try_write(self->below, parts->iov_base, parts->iov_len, count);
    EXPECT_LE(self->end + parts->iov_len, sizeof self->held);
    memcpy(self->held + self->end, parts->iov_base, parts->iov_len);
    self->end += *count = parts->iov_len;
    return 0;
}

static pair pair_with_valve(valve *of_server, weft_tls_options client_options, weft_tls_options server_options)
{
    static const weft_layer layer = {.read = valve_read, .readable = valve_readable, .write = valve_write};
    pair ends = plain_pair();
    *of_server = (valve){0};
    EXPECT_OK(weft_layer_push(ends.server, &layer, of_server, &of_server->below));
    weft_tls *client = new_client(client_options);
    weft_tls *server = new_server(server_options);
    shake_hands(&ends, client, server, "a.test");
    EXPECT(!ends.connected && !ends.accepted);
    weft_tls_free(client);
    weft_tls_free(server);
    return ends;
}

/* Leaves `text` behind the valve. */
static void hold_up(valve *output, pair ends, const char *text)
{
    output->holds = true;
    say(ends.server, text);
    output->holds = false;
}

static void let_out(valve *output, size_t most)
{
    size_t size = most < output->end - output->start ? most : output->end - output->start;
    EXPECT_OK(weft_socket_write(NULL, output->below, output->held + output->start, size, NULL));
    output->start += size;
}

/* Writes until the peer's buffers are full. */
static transfer fill(weft_socket *socket)
{
    transfer job = {socket, 0, SIZE_MAX};
    for (size_t before = SIZE_MAX; job.done != before || !job.done;) {
        before = job.done;
        weft_ctx *ctx = weft_ctx_with_timeout(NULL, 20 * WEFT_MS);
        EXPECT_EQ(send_pattern(ctx, &job), WEFT_EDEADLINE);
        weft_ctx_free(ctx);
    }
    return job;
}

TEST(both_directions_full_with_key_updates)
{
    SSL *ssl[2];
    pair ends = secure_pair((weft_tls_options){.configure = reveal_ssl, .user = &ssl[0]},
                            (weft_tls_options){.configure = reveal_ssl, .user = &ssl[1]});
    transfer sent[] = {fill(ends.client), fill(ends.server)};
    transfer received[] = {{ends.server, 0, 0}, {ends.client, 0, 0}};
    for (int i = 0; i < 2; i++) {
        EXPECT(SSL_key_update(ssl[i], SSL_KEY_UPDATE_REQUESTED));
        received[i].size = sent[i].size = sent[i].done + (2 << 20);
    }
    actor *all[] = {on_fiber(NULL, send_pattern, &sent[0]), on_thread(NULL, send_pattern, &sent[1]),
                    on_fiber(NULL, receive_pattern, &received[0]), on_fiber(NULL, receive_pattern, &received[1])};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        EXPECT_OK(join(all[i]));
    converse(ends);
    free_pair(ends);
}

TEST(a_cancelled_write_delivers_what_it_counted)
{
    pair ends = secure_pair(USUAL, USUAL);
    EXPECT_OK(receive_pattern(NULL, &(transfer){ends.server, 0, fill(ends.client).done}));
    converse(ends);
    free_pair(ends);
}

static void expect_nothing_yet(weft_socket *socket)
{
    char byte;
    size_t count;
    weft_ctx *ctx = brief_ctx();
    EXPECT_EQ(weft_socket_read(ctx, socket, &byte, 1, &count), WEFT_EDEADLINE);
    EXPECT_EQ(weft_socket_try_read(socket, &byte, 1, &count), WEFT_EAGAIN);
    weft_ctx_free(ctx);
}

TEST(a_read_that_times_out_within_a_record_loses_nothing)
{
    static valve output;
    pair ends = pair_with_valve(&output, USUAL, USUAL);
    converse(ends);
    hold_up(&output, ends, "in many pieces");
    for (int i = 0; i < 8; i++) {
        let_out(&output, 3);
        expect_nothing_yet(ends.client);
    }
    let_out(&output, SIZE_MAX);
    expect_text(ends.client, "in many pieces");
    free_pair(ends);
}

static int small_records(SSL_CTX *openssl, void *user)
{
    (void)user;
    return !SSL_CTX_set_max_send_fragment(openssl, 512);
}

TASK(say_word)
{
    return weft_socket_write(ctx, arg, "word", 4, NULL);
}

/* The client's certificate makes the ticket longer than one record. */
TEST(writing_and_ending_outlast_half_a_ticket)
{
    for (int ending = 0; ending < 2; ending++) {
        static valve output;
        SSL *ssl = NULL;
        pair ends = pair_with_valve(
            &output,
            (weft_tls_options){.certificate_file = usual_server()->file, .configure = reveal_ssl, .user = &ssl},
            (weft_tls_options){.client_auth = WEFT_TLS_REQUIRED_CERTIFICATE, .configure = small_records});
        hold_up(&output, ends, "late");
        let_out(&output, 540);
        while (!SSL_in_init(ssl))
            expect_nothing_yet(ends.client);
        weft_ctx *ctx = brief_ctx();
        EXPECT_EQ(say_word(ctx, ends.client), WEFT_EDEADLINE);
        weft_ctx_free(ctx);
        if (ending)
            EXPECT_OK(weft_socket_close_write(ends.client));
        actor *writer = on_fiber(NULL, say_word, ends.client);
        settle();
        let_out(&output, SIZE_MAX);
        EXPECT_EQ(join(writer), ending ? -EPIPE : 0);
        if (ending)
            EXPECT_OK(read_end(ends.server));
        else
            expect_text(ends.server, "word");
        expect_text(ends.client, "late");
        free_pair(ends);
    }
}

TEST(close_write_ends_one_direction)
{
    for (int old = 0; old < 2; old++) {
        pair ends = secure_pair((weft_tls_options){.configure = old ? only_tls_1_2 : NULL}, USUAL);
        size_t size = fill(ends.client).done;
        EXPECT_OK(weft_socket_close_write(ends.client));
        EXPECT_EQ(say_word(NULL, ends.client), -EPIPE);
        EXPECT_OK(receive_pattern(NULL, &(transfer){ends.server, 0, size}));
        EXPECT_OK(read_end(ends.server));
        EXPECT_OK(read_end(ends.server));
        say(ends.server, "answer");
        weft_socket_free(ends.server);
        expect_text(ends.client, "answer");
        EXPECT_OK(read_end(ends.client));
        weft_socket_free(ends.client);
    }
}

TEST(a_cut_or_forged_stream_is_an_error)
{
    static const char *const tails[] = {"", "\27\3\3\1\1cut within a record", "\27\3\3\0\24 twenty forged bytes"};
    static const size_t sizes[] = {0, 24, 25};
    for (size_t i = 0; i < COUNT_OF(tails); i++) {
        static valve bare;
        pair ends = pair_with_valve(&bare, USUAL, USUAL);
        say(ends.server, "whole");
        EXPECT_OK(weft_socket_write(NULL, bare.below, tails[i], sizes[i], NULL));
        EXPECT_OK(weft_socket_close_write(bare.below));
        expect_text(ends.client, "whole");
        for (int again = 0; again < 2; again++)
            EXPECT_EQ(read_end(ends.client), i < 2 ? WEFT_ETRUNCATED : WEFT_ETLS);
        if (i == 2) {
            EXPECT_CONTAINS(weft_tls_strerror(ends.client, WEFT_ETLS), "bad record mac");
            EXPECT_EQ(say_word(NULL, ends.client), WEFT_ETLS);
            EXPECT_EQ(read_end(ends.server), WEFT_ETLS);
        }
        free_pair(ends);
    }
}

SINGLE_TEST(a_flood_of_key_updates_is_an_error)
{
    int fds[2];
    pair ends;
    SSL *ssl = NULL;
    EXPECT_OK(socketpair(AF_UNIX, SOCK_STREAM, 0, fds));
    EXPECT_OK(setsockopt(fds[1], SOL_SOCKET, SO_SNDBUF, &(int){1 << 20}, sizeof(int)));
    EXPECT_OK(weft_socket_adopt(fds[0], &ends.client));
    EXPECT_OK(weft_socket_adopt(fds[1], &ends.server));
    weft_tls *client = new_client(USUAL);
    weft_tls *server = new_server((weft_tls_options){.configure = reveal_ssl, .user = &ssl});
    shake_hands(&ends, client, server, "a.test");
    for (int i = 0; i < 10500; i++) /* of 27 bytes each */
        EXPECT(SSL_key_update(ssl, SSL_KEY_UPDATE_NOT_REQUESTED) && SSL_do_handshake(ssl) == 1);
    size_t count;
    if (weft_socket_try_write(ends.server, "", 0, &count) != 0)
        skip_test("the system's socket buffers are small");
    EXPECT_EQ(read_end(ends.client), WEFT_ETLS);
    EXPECT_CONTAINS(weft_tls_strerror(ends.client, WEFT_ETLS), "floods");
    free_pair(ends);
    weft_tls_free(client);
    weft_tls_free(server);
}

TASK(send_and_free)
{
    int err = send_pattern(ctx, arg);
    weft_socket_free(((transfer *)arg)->socket);
    return err;
}

/* What is unread is a ticket for the client, and close_notify for the server. */
TEST(a_sender_that_never_reads_loses_nothing_by_closing)
{
    for (int by_server = 0; by_server < 2; by_server++) {
        pair ends = secure_pair(USUAL, USUAL);
        transfer sent = {by_server ? ends.server : ends.client, 0, 1 << 20};
        transfer received = {by_server ? ends.client : ends.server, 0, sent.size};
        EXPECT_OK(by_server ? weft_socket_close_write(ends.client) : weft_socket_write(NULL, ends.server, "", 0, NULL));
        actor *sender = on_fiber(NULL, send_and_free, &sent);
        settle();
        EXPECT_OK(receive_pattern(NULL, &received));
        EXPECT_OK(read_end(received.socket));
        EXPECT_OK(join(sender));
        weft_socket_free(received.socket);
    }
}

TEST(writev_and_sendfile_are_encrypted)
{
    enum { SIZE = 70000 };
    static char data[2 * SIZE];
    for (size_t i = 0; i < sizeof data; i++)
        data[i] = (char)(i % 251);
    int fd = memfd_create("data", MFD_CLOEXEC);
    EXPECT_EQ(write(fd, data, sizeof data), sizeof data);
    pair ends = secure_pair(USUAL, USUAL);
    transfer job = {ends.server, 0, sizeof data};
    actor *reader = on_fiber(NULL, receive_pattern, &job);
    struct iovec parts[] = {{data, 1}, {NULL, 0}, {data + 1, 9}, {data + 10, 49990}, {data + 50000, SIZE - 50000}};
    EXPECT_OK(weft_socket_writev(NULL, ends.client, parts, COUNT_OF(parts), NULL));
    EXPECT_OK(weft_socket_sendfile(NULL, ends.client, fd, SIZE, SIZE, NULL));
    EXPECT_OK(join(reader));
    EXPECT_EQ(weft_socket_fd(ends.client), -ENOTSUP);
    close(fd);
    free_pair(ends);
}

static int select_readable(weft_ctx *ctx, weft_socket *socket)
{
    weft_case readable = weft_case_socket(socket, WEFT_READABLE);
    int result = weft_select(ctx, &readable, 1);
    weft_ctx_free(ctx);
    return result;
}

TEST(only_plain_text_makes_a_socket_readable)
{
    pair ends = secure_pair(USUAL, USUAL);
    say(ends.server, ""); /* the ticket */
    EXPECT_EQ(select_readable(weft_ctx_with_timeout(NULL, 20 * WEFT_MS), ends.client), WEFT_EDEADLINE);
    say(ends.server, "ab");
    EXPECT_OK(select_readable(NULL, ends.client));
    expect_text(ends.client, "a");
    EXPECT_OK(select_readable(NULL, ends.client));
    expect_text(ends.client, "b");
    EXPECT_EQ(select_readable(brief_ctx(), ends.client), WEFT_EDEADLINE);
    EXPECT_OK(weft_socket_close_write(ends.server));
    EXPECT_OK(select_readable(NULL, ends.client));
    free_pair(ends);
}

TEST(tls_runs_within_tls)
{
    weft_tls *tls = new_server(USUAL);
    pair ends = secure_pair(USUAL, USUAL);
    converse(ends);
    shake_hands(&ends, tls, tls, "b.test");
    EXPECT_STR(info_of(ends.server).name, "b.test");
    size_t size = fill(ends.client).done;
    EXPECT_OK(weft_socket_close_write(ends.client));
    EXPECT_OK(receive_pattern(NULL, &(transfer){ends.server, 0, size}));
    EXPECT_OK(read_end(ends.server));
    free_pair(ends);
    weft_tls_free(tls);
}

SINGLE_TEST(an_idle_connection_is_small)
{
    static pair all[40];
    weft_tls *client = new_client((weft_tls_options){.sessions = -1});
    weft_tls *server = new_server(USUAL);
    free_pair(try_pair(client, server, "a.test"));
    size_t before = mallinfo2().uordblks;
    for (size_t i = 0; i < COUNT_OF(all); i++)
        all[i] = try_pair(client, server, "a.test");
    size_t fresh = (mallinfo2().uordblks - before) / COUNT_OF(all) / 2;
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        /* The last thing that a client reads is a ticket for some, and data for the others. */
        say(all[i].server, "");
        if (i % 4)
            expect_nothing_yet(all[i].client);
        for (int turn = 0; turn < 2 && i % 4 == 0; turn++) {
            transfer job = {turn ? all[i].client : all[i].server, 0, 100000};
            actor *sender = on_fiber(NULL, send_pattern, &job);
            EXPECT_OK(receive_pattern(NULL, &(transfer){turn ? all[i].server : all[i].client, 0, 100000}));
            EXPECT_OK(join(sender));
        }
    }
    size_t each = (mallinfo2().uordblks - before) / COUNT_OF(all) / 2;
    if (!each)
        skip_test("a sanitizer has replaced malloc()");
    EXPECT_LT(each, 32 << 10);
    EXPECT_LT(each, fresh + (3 << 10)); /* a buffer of OpenSSL's has 16 KiB */
    for (size_t i = 0; i < COUNT_OF(all); i++)
        free_pair(all[i]);
    weft_tls_free(client);
    weft_tls_free(server);
}

TASK(flush_writer)
{
    return weft_writer_flush(ctx, arg);
}

TEST(a_buffered_writer_finishes_an_interrupted_write)
{
    enum { SIZE = 8 << 20 };
    static char text[SIZE];
    memset(text, 'x', SIZE);
    pair ends = secure_pair(USUAL, USUAL);
    weft_writer *writer = weft_writer_new(ends.client, 0);
    weft_reader *reader = weft_reader_new(ends.server, SIZE);
    weft_ctx *brief = brief_ctx();
    size_t taken, length;
    EXPECT_EQ(weft_writer_write(brief, writer, text, SIZE, &taken), WEFT_EDEADLINE);
    weft_ctx_free(brief);
    actor *flusher = on_fiber(NULL, flush_writer, writer);
    const char *peeked;
    EXPECT_OK(weft_reader_peek(NULL, reader, taken, &peeked));
    EXPECT_OK(join(flusher));
    EXPECT_OK(weft_writer_printf(NULL, writer, "\r\n"));
    EXPECT_OK(weft_writer_flush(NULL, writer));
    char *line;
    EXPECT_OK(weft_reader_line(NULL, reader, &line, &length));
    EXPECT_EQ(length, taken);
    weft_reader_free(reader);
    weft_writer_free(writer);
    free_pair(ends);
}
