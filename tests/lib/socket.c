#include "connection.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/un.h>
#include <unistd.h>

static int write_pattern(weft_ctx *ctx, weft_socket *socket, size_t *written)
{
    unsigned char *data = new_pattern();
    int err = weft_socket_write(ctx, socket, data, LARGE, written);
    free(data);
    return err;
}

TASK(write_the_pattern)
{
    return write_pattern(ctx, arg, NULL);
}

TASK(accept_nobody)
{
    weft_socket *accepted = arg;
    int err = weft_socket_accept(ctx, arg, &accepted);
    EXPECT(!accepted);
    return err;
}

static void transfer_over(const char *address)
{
    connection both = connect_over(address);
    actor *reader = on_fiber(NULL, read_the_pattern, both.server);
    size_t count;
    EXPECT_OK(write_pattern(NULL, both.client, &count));
    EXPECT_EQ(count, LARGE);
    EXPECT_OK(weft_socket_close_write(both.client));
    EXPECT_EQ(join(reader), LARGE);

    char reply[8];
    EXPECT_OK(weft_socket_read(NULL, both.client, reply, 0, &count));
    EXPECT_EQ(count, 0);
    EXPECT_OK(weft_socket_write(NULL, both.server, "ok", 3, NULL));
    EXPECT_OK(weft_socket_read(NULL, both.client, reply, sizeof reply, &count));
    EXPECT_STR(reply, "ok");

    char peer[WEFT_ADDRESS_SIZE];
    EXPECT_OK(weft_socket_peer_address(both.client, peer));
    EXPECT_STR(peer, both.address);
    hang_up(&both);
}

TEST(carries_a_stream_over_tcp)
{
    transfer_over("127.0.0.1:0");
}

SINGLE_TEST(carries_a_stream_over_ipv6)
{
    int probe = socket(AF_INET6, SOCK_STREAM, 0);
    struct sockaddr_in6 loopback = {.sin6_family = AF_INET6, .sin6_addr = IN6ADDR_LOOPBACK_INIT};
    if (probe < 0 || bind(probe, (struct sockaddr *)&loopback, sizeof loopback) != 0)
        skip_test("there is no IPv6 loopback");
    close(probe);
    transfer_over("[::1]:0");
}

TEST(carries_a_stream_over_unix_sockets)
{
    char folder[] = "/tmp/weft-XXXXXX";
    char address[WEFT_ADDRESS_SIZE];
    EXPECT(mkdtemp(folder));
    snprintf(address, sizeof address, "unix:@%s", folder);
    transfer_over(address);
    snprintf(address, sizeof address, "unix:%s/socket", folder);
    transfer_over(address);
    EXPECT_OK(unlink(address + strlen("unix:")));
    weft_socket *socket;
    EXPECT_EQ(weft_socket_dial(NULL, address, &socket), -ENOENT);
    EXPECT_OK(rmdir(folder));
}

TEST(reads_of_any_size_keep_the_order)
{
    connection both = connect_over("127.0.0.1:0");
    unsigned char data[20000], got[600];
    for (size_t i = 0; i < sizeof data; i++)
        data[i] = (unsigned char)(i % 251);
    EXPECT_OK(weft_socket_write(NULL, both.client, data, sizeof data, NULL));
    EXPECT_OK(weft_socket_close_write(both.client));
    uint64_t seed = 1;
    size_t total = 0;
    for (size_t count = 1; count; total += count) {
        size_t size = 1 + random_below(&seed, sizeof got);
        EXPECT_OK(weft_socket_read(NULL, both.server, got, size, &count));
        EXPECT(count <= size && memcmp(got, data + total, count) == 0);
    }
    EXPECT_EQ(total, sizeof data);
    hang_up(&both);
}

TASK(read_one_byte)
{
    char byte;
    size_t count;
    int err = weft_socket_read(ctx, arg, &byte, 1, &count);
    return err ? err : count != 1;
}

/* The first to read takes the bytes of all the others from the kernel. */
TEST(no_reader_sleeps_beside_bytes_that_were_read_ahead)
{
    enum { READERS = 4 };
    connection both = connect_over("127.0.0.1:0");
    for (int round = 0; round < scaled(300); round++) {
        weft_group *readers = weft_group_new(NULL, 0);
        for (int i = 0; i < READERS; i++)
            EXPECT_OK(weft_group_go(readers, read_one_byte, both.server));
        EXPECT_OK(weft_socket_write(NULL, both.client, "abcd", READERS, NULL));
        EXPECT_OK(weft_group_wait(readers));
        weft_group_free(readers);
    }
    hang_up(&both);
}

/* TCP ends a read at the urgent byte, which it leaves out, though it has more. */
TEST(urgent_data_does_not_hide_what_follows)
{
    connection both = listen_on("127.0.0.1:0");
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    address.sin_port = htons((uint16_t)strtol(strchr(both.address, ':') + 1, NULL, 10));
    int peer = socket(AF_INET, SOCK_STREAM, 0);
    EXPECT_OK(setsockopt(peer, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int)));
    EXPECT_OK(connect(peer, (struct sockaddr *)&address, sizeof address));
    EXPECT_OK(weft_socket_accept(NULL, both.listener, &both.server));
    EXPECT_EQ(send(peer, "ab!", 3, MSG_OOB), 3);
    EXPECT_EQ(send(peer, "cd", 2, 0), 2);
    EXPECT_OK(weft_sleep(NULL, 20 * WEFT_MS)); /* so that the edge is past */

    char got[8] = {0};
    for (size_t total = 0, count; total < 4; total += count)
        EXPECT_OK(weft_socket_read(NULL, both.server, got + total, sizeof got - 1 - total, &count));
    EXPECT_STR(got, "abcd");
    close(peer);
    hang_up(&both);
}

/* The error's edge has come with that of the bytes before it, and no other will. */
TEST(a_short_read_does_not_hide_a_reset)
{
    connection both = connect_over("127.0.0.1:0");
    struct linger at_once = {.l_onoff = 1};
    EXPECT_OK(weft_socket_set_option(both.client, SOL_SOCKET, SO_LINGER, &at_once, sizeof at_once));
    EXPECT_OK(weft_socket_write(NULL, both.client, "\0\1", 2, NULL));
    EXPECT_OK(weft_socket_close(both.client));
    EXPECT_OK(weft_sleep(NULL, 20 * WEFT_MS)); /* so that the edge is past */
    EXPECT_EQ(read_the_pattern(NULL, both.server), -ECONNRESET);
    hang_up(&both);
}

TEST(dials_a_name)
{
    connection both = listen_on("127.0.0.1:0");
    char address[WEFT_ADDRESS_SIZE];
    snprintf(address, sizeof address, "localhost%s", strrchr(both.address, ':'));
    EXPECT_OK(weft_socket_dial(NULL, address, &both.client));
    EXPECT_OK(weft_socket_accept(NULL, both.listener, &both.server));
    hang_up(&both);
}

/* A port that is bound, so that nobody else listens on it and no dial starts from it and meets itself. */
static int bind_without_listening(char address[WEFT_ADDRESS_SIZE])
{
    struct sockaddr_in raw = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int fd = socket(AF_INET, SOCK_STREAM, 0);
    EXPECT_GE(fd, 0);
    EXPECT_OK(bind(fd, (struct sockaddr *)&raw, sizeof raw));
    EXPECT_OK(getsockname(fd, (struct sockaddr *)&raw, &(socklen_t){sizeof raw}));
    snprintf(address, WEFT_ADDRESS_SIZE, "127.0.0.1:%d", ntohs(raw.sin_port));
    return fd;
}

TEST(failed_dial_or_listen_gives_no_socket)
{
    connection both = connect_over("127.0.0.1:0");
    static const char *const malformed[] = {
        "",      "127.0.0.1", "127.0.0.1:", "127.0.0.1:65536", "127.0.0.1:-1", "127.0.0.1:1x", "[::1",
        "[::1]", "::1:0",     "unix:"};
    for (size_t i = 0; i < COUNT_OF(malformed); i++) {
        weft_socket *socket = both.client;
        if (weft_socket_listen(NULL, malformed[i], &socket) != -EINVAL || socket ||
            weft_socket_dial(NULL, malformed[i], &socket) != -EINVAL)
            FAIL("\"%s\" was not refused", malformed[i]);
    }

    weft_socket *socket = both.client;
    EXPECT_EQ(weft_socket_listen(NULL, both.address, &socket), -EADDRINUSE);
    weft_ctx *ctx = cancelled_ctx();
    EXPECT_EQ(weft_socket_dial(ctx, both.address, &socket), WEFT_ECANCELED);
    weft_ctx_free(ctx);
    char unheard[WEFT_ADDRESS_SIZE];
    int bound = bind_without_listening(unheard);
    EXPECT_EQ(weft_socket_dial(NULL, unheard, &socket), -ECONNREFUSED);
    EXPECT(!socket);
    close(bound);
    hang_up(&both);
}

TEST(time_outs_report_what_was_done)
{
    connection both = connect_over("127.0.0.1:0");
    weft_ctx *ctx = brief_ctx();
    EXPECT_EQ(read_the_pattern(ctx, both.server), WEFT_EDEADLINE);
    weft_ctx_free(ctx);
    ctx = brief_ctx();
    EXPECT_EQ(accept_nobody(ctx, both.listener), WEFT_EDEADLINE);
    weft_ctx_free(ctx);

    size_t written;
    ctx = weft_ctx_with_timeout(NULL, 10 * WEFT_MS);
    EXPECT_EQ(write_pattern(ctx, both.client, &written), WEFT_EDEADLINE);
    EXPECT_OK(weft_socket_close_write(both.client));
    EXPECT_EQ(read_the_pattern(ctx, both.server), WEFT_EDEADLINE);
    EXPECT_EQ(read_the_pattern(NULL, both.server), written);
    weft_ctx_free(ctx);
    hang_up(&both);
}

TEST(close_wakes_every_waiter)
{
    for (int where = 0; where < 2; where++) {
        connection both = connect_over("127.0.0.1:0");
        actor *waiters[] = {on_either(where, NULL, read_the_pattern, both.client),
                            on_either(where, NULL, read_the_pattern, both.client),
                            on_either(where, NULL, write_the_pattern, both.client),
                            on_either(where, NULL, accept_nobody, both.listener)};
        settle();
        EXPECT_OK(weft_socket_close(both.client));
        EXPECT_OK(weft_socket_close(both.listener));
        for (size_t i = 0; i < COUNT_OF(waiters); i++)
            EXPECT_EQ(join(waiters[i]), WEFT_ECLOSED);
        EXPECT_EQ(weft_socket_write(NULL, both.client, "x", 1, NULL), WEFT_ECLOSED);
        EXPECT_EQ(weft_socket_close_write(both.client), WEFT_ECLOSED);
        EXPECT_EQ(weft_socket_set_option(both.client, IPPROTO_TCP, TCP_NODELAY, &where, sizeof where), WEFT_ECLOSED);
        hang_up(&both);
    }
}

TASK(free_under_a_reader)
{
    connection both = connect_over("127.0.0.1:0");
    actor *reader = on_fiber(NULL, read_the_pattern, both.client);
    settle();
    hang_up(&both);
    EXPECT_EQ(join(reader), WEFT_ECLOSED);
    return 0;
}

SINGLE_TEST(free_waits_for_the_calls_that_it_ends)
{
    run_alone(free_under_a_reader);
}

typedef struct rivalry {
    weft_task *call;
    weft_socket *socket;
    weft_ctx *losers_ctx;
} rivalry;

TASK(win_and_free_the_context)
{
    rivalry *self = arg;
    int err = self->call(NULL, self->socket);
    weft_ctx_free(self->losers_ctx);
    return err;
}

/* One event wakes both. By the time that the loser runs, its context has been freed, and it has to wait again. */
static void free_between_waits(weft_socket *socket, weft_task *winning, weft_task *losing, weft_task *event, void *arg)
{
    rivalry rivals = {winning, socket, weft_ctx_new(NULL)};
    actor *winner = on_fiber(NULL, win_and_free_the_context, &rivals);
    settle();
    actor *loser = on_fiber(rivals.losers_ctx, losing, socket);
    settle();
    EXPECT_OK(event(NULL, arg));
    EXPECT_OK(join(winner));
    EXPECT_EQ(join(loser), WEFT_ECANCELED);
}

TASK(write_one_byte)
{
    return weft_socket_write(ctx, arg, "x", 1, NULL);
}

TASK(accept_one)
{
    weft_socket *socket;
    int err = weft_socket_accept(ctx, arg, &socket);
    weft_socket_free(socket);
    return err;
}

TASK(dial_once)
{
    weft_socket *socket;
    int err = weft_socket_dial(ctx, arg, &socket);
    weft_socket_free(socket);
    return err;
}

TASK(make_room)
{
    static char block[LARGE];
    size_t count;
    return weft_socket_read(ctx, arg, block, sizeof block, &count);
}

static void free_under_a_dial(const char *name)
{
    struct sockaddr_un raw = {.sun_family = AF_UNIX};
    int length = snprintf(raw.sun_path + 1, sizeof raw.sun_path - 1, "%s", name);
    int listener = socket(AF_UNIX, SOCK_STREAM, 0);
    EXPECT_OK(bind(listener, (struct sockaddr *)&raw, (socklen_t)(sizeof raw.sun_family + 1 + (size_t)length)));
    EXPECT_OK(listen(listener, 0));
    char address[WEFT_ADDRESS_SIZE];
    snprintf(address, sizeof address, "unix:@%s", name);
    EXPECT_OK(dial_once(NULL, address)); /* which fills the backlog */

    weft_ctx *ctx = weft_ctx_new(NULL);
    actor *dialler = on_fiber(ctx, dial_once, address);
    settle();
    weft_ctx_free(ctx);
    EXPECT_EQ(join(dialler), WEFT_ECANCELED);
    close(listener);
}

TASK(free_contexts_under_calls)
{
    char address[WEFT_ADDRESS_SIZE];
    snprintf(address, sizeof address, "unix:@weft-test-%d-%lld", getpid(), (long long)weft_now());
    connection both = connect_over(address);
    free_between_waits(both.server, read_one_byte, read_one_byte, write_one_byte, both.client);
    free_between_waits(both.listener, accept_one, accept_one, dial_once, both.address);

    weft_ctx *filling = weft_ctx_new(NULL);
    actor *filler = on_fiber(filling, write_the_pattern, both.client);
    settle();
    weft_ctx_free(filling);
    EXPECT_EQ(join(filler), WEFT_ECANCELED);
    free_between_waits(both.client, write_one_byte, write_the_pattern, make_room, both.server);
    hang_up(&both);
    free_under_a_dial(strchr(address, '@') + 1);
    return 0;
}

/* The sanitizers catch a call that lets go of it between two waits. */
SINGLE_TEST(a_context_is_freed_under_a_call)
{
    run_alone(free_contexts_under_calls);
}

TEST(writing_to_a_closed_peer_raises_no_signal)
{
    connection both = connect_over("127.0.0.1:0");
    EXPECT_OK(weft_socket_close(both.server));
    int err = write_the_pattern(NULL, both.client);
    EXPECT(err == -EPIPE || err == -ECONNRESET);
    EXPECT_EQ(write_the_pattern(NULL, both.client), -EPIPE);
    hang_up(&both);
}

/* The last bytes and the end of the stream can arrive as one event. */
TASK(send_and_hang_up)
{
    for (int i = 0; i < scaled(20); i++) {
        weft_socket *socket;
        EXPECT_OK(weft_socket_dial(NULL, arg, &socket));
        EXPECT_OK(weft_socket_write(NULL, socket, "\0\1", 2, NULL));
        weft_yield();
        EXPECT_OK(weft_socket_write(NULL, socket, "\2", 1, NULL));
        EXPECT_OK(weft_socket_close_write(socket));
        EXPECT_EQ(read_the_pattern(NULL, socket), 0);
        weft_socket_free(socket);
    }
    return 0;
}

TASK(serve_until_closed)
{
    weft_socket *socket;
    int served = 0;
    for (; weft_socket_accept(NULL, arg, &socket) == 0; served++) {
        EXPECT_EQ(read_the_pattern(NULL, socket), 3);
        weft_socket_free(socket);
    }
    return served;
}

THREAD_TEST(many_short_connections)
{
    connection site = listen_on("127.0.0.1:0");
    actor *servers[3];
    for (int i = 0; i < 3; i++)
        servers[i] = on_either(i, NULL, serve_until_closed, site.listener);
    run_crowd(10, send_and_hang_up, site.address);
    EXPECT_OK(weft_socket_close(site.listener));
    EXPECT_EQ(join(servers[0]) + join(servers[1]) + join(servers[2]), 10 * scaled(20));
    hang_up(&site);
}
