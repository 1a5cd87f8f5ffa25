/* Each case runs on the kernel's loopback, and with --simulate in memory, so the two are known to agree. */
#include "support.h"
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdio.h>

#define LOOPBACK "127.0.0.1:0"

static const char *unix_address(void)
{
    static char text[64];
    snprintf(text, sizeof text, "unix:@weft-like-kernel-%d", getpid());
    return text;
}

static const char *with_port_of(const char *host, weft_socket *socket)
{
    static char text[WEFT_ADDRESS_SIZE];
    snprintf(text, sizeof text, "%s%s", host, strrchr(local_address(socket), ':'));
    return text;
}

static int listen_result(const char *address, weft_socket_options options)
{
    weft_socket *socket;
    int result = weft_socket_listen_with(NULL, address, &options, &socket);
    weft_socket_free(socket);
    return result;
}

THREAD_TEST(a_stream_carries_every_byte_in_order_and_half_closes)
{
    const char *addresses[] = {LOOPBACK, unix_address()};
    for (size_t i = 0; i < COUNT_OF(addresses); i++) {
        pair ends = connect_at(addresses[i]);
        actor *server = on_fiber(NULL, echo, ends.server);
        expect_echo(ends.client, 300000);
        EXPECT_OK(join(server));
        EXPECT_EQ(write_text(ends.client, "late"), -EPIPE);
        EXPECT_OK(read_result(ends.client));
        pair_free(ends);
    }
}

THREAD_TEST(each_end_knows_both_addresses)
{
    pair ends = connect_at(LOOPBACK);
    EXPECT_STR(local_address(ends.client), peer_address(ends.server));
    EXPECT_STR(local_address(ends.server), peer_address(ends.client));
    EXPECT_CONTAINS(local_address(ends.client), "127.0.0.1:");
    EXPECT(strcmp(local_address(ends.client), local_address(ends.server)) != 0);
    pair_free(ends);

    ends = connect_at(unix_address());
    EXPECT_STR(peer_address(ends.client), unix_address());
    EXPECT_STR(local_address(ends.server), unix_address());
    EXPECT_STR(peer_address(ends.server), "unix:");
    pair_free(ends);
}

THREAD_TEST(localhost_reaches_a_listener_of_one_family)
{
    weft_socket *listener = listen_at(NULL, LOOPBACK, false);
    weft_socket *client = dial_from(NULL, with_port_of("localhost", listener), false);
    EXPECT_STR(peer_address(client), local_address(listener));
    EXPECT_EQ(weft_socket_peer_address(listener, (char[WEFT_ADDRESS_SIZE]){0}), -ENOTCONN);
    pair_free((pair){client, listener});
}

THREAD_TEST(an_address_has_one_owner_unless_all_share_it)
{
    weft_socket *first = listen_at(NULL, LOOPBACK, false);
    const char *address = with_port_of("127.0.0.1", first);
    EXPECT_EQ(listen_result(address, (weft_socket_options){0}), -EADDRINUSE);
    EXPECT_EQ(listen_result(address, (weft_socket_options){.reuse_port = true}), -EADDRINUSE);
    EXPECT_EQ(listen_result(with_port_of("0.0.0.0", first), (weft_socket_options){0}), -EADDRINUSE);
    weft_socket_free(first);

    EXPECT_OK(weft_socket_listen_with(NULL, LOOPBACK, &(weft_socket_options){.reuse_port = true}, &first));
    EXPECT_OK(listen_result(local_address(first), (weft_socket_options){.reuse_port = true}));
    weft_socket_free(first);

    first = listen_at(NULL, unix_address(), false);
    EXPECT_EQ(listen_result(unix_address(), (weft_socket_options){0}), -EADDRINUSE);
    weft_socket_free(first);
    EXPECT_OK(listen_result(unix_address(), (weft_socket_options){0}));
}

THREAD_TEST(dialling_nobody_is_refused)
{
    pair ends = connect_at(LOOPBACK); /* keeps the port from others */
    EXPECT_EQ(dial_result(NULL, local_address(ends.server), false), -ECONNREFUSED);
    pair_free(ends);
    EXPECT_EQ(dial_result(NULL, unix_address(), false), -ECONNREFUSED);
    EXPECT_EQ(dial_result(NULL, unix_address(), true), -ECONNREFUSED);
    EXPECT_EQ(dial_result(NULL, "unix:/proc/self/no-such-socket", false), -ENOENT);
}

THREAD_TEST(after_an_orderly_close_the_peer_reads_to_the_end_and_cannot_write)
{
    const char *addresses[] = {LOOPBACK, unix_address()};
    for (size_t i = 0; i < COUNT_OF(addresses); i++) {
        pair ends = connect_at(addresses[i]);
        EXPECT_OK(write_text(ends.server, "goodbye"));
        weft_socket_free(ends.server);
        expect_text(ends.client, "goodbye");
        EXPECT_OK(read_result(ends.client));
        EXPECT_EQ(write_text(ends.client, "hello?"), i ? -EPIPE : 0);
        EXPECT_EQ(write_until_error(ends.client), -EPIPE);
        EXPECT_OK(read_result(ends.client));
        weft_socket_free(ends.client);
    }
}

THREAD_TEST(a_close_with_unread_bytes_resets_the_peer)
{
    const char *addresses[] = {LOOPBACK, unix_address()};
    for (size_t i = 0; i < COUNT_OF(addresses); i++) {
        pair ends = connect_at(addresses[i]);
        EXPECT_OK(weft_socket_write(NULL, ends.client, (char[1000]){0}, 1000, NULL));
        EXPECT_OK(weft_socket_wait(NULL, ends.server, WEFT_READABLE));
        EXPECT_OK(write_text(ends.server, "no"));
        weft_socket_free(ends.server);
        expect_text(ends.client, "no");
        EXPECT_EQ(read_result(ends.client), -ECONNRESET);
        EXPECT_OK(read_result(ends.client));
        EXPECT_EQ(write_text(ends.client, "again"), -EPIPE);
        weft_socket_free(ends.client);
    }
}

THREAD_TEST(a_close_without_lingering_resets_the_peer)
{
    pair ends = connect_at(LOOPBACK);
    struct linger none = {.l_onoff = 1};
    EXPECT_OK(weft_socket_set_option(ends.server, SOL_SOCKET, SO_LINGER, &none, sizeof none));
    weft_socket_free(ends.server);
    EXPECT_EQ(write_until_error(ends.client), -ECONNRESET);
    EXPECT_EQ(write_text(ends.client, "again"), -EPIPE);
    EXPECT_EQ(weft_socket_close_write(ends.client), -ENOTCONN);
    EXPECT_EQ(weft_socket_peer_address(ends.client, (char[WEFT_ADDRESS_SIZE]){0}), -ENOTCONN);
    weft_socket_free(ends.client);
}

THREAD_TEST(closing_a_listener_resets_those_that_it_has_not_accepted)
{
    weft_socket *listener = listen_at(NULL, LOOPBACK, false);
    weft_socket *client = dial_from(NULL, local_address(listener), false);
    EXPECT_OK(weft_socket_wait(NULL, listener, WEFT_READABLE));
    weft_socket_free(listener);
    EXPECT_EQ(read_result(client), -ECONNRESET);
    weft_socket_free(client);
}

TASK(write_for_ever)
{
    static const char zeros[1 << 16];
    int err;
    while (!(err = weft_socket_write(ctx, arg, zeros, sizeof zeros, NULL)))
        continue;
    return err;
}

THREAD_TEST(a_full_buffer_holds_up_the_writer_until_the_peer_is_gone)
{
    pair ends = connect_at(LOOPBACK);
    weft_ctx *brief = weft_ctx_with_timeout(NULL, 20 * WEFT_MS);
    EXPECT_EQ(write_for_ever(brief, ends.client), WEFT_EDEADLINE);
    weft_ctx_free(brief);
    actor *writer = on_fiber(NULL, write_for_ever, ends.client);
    EXPECT_OK(weft_socket_wait(NULL, ends.server, WEFT_READABLE));
    weft_socket_free(ends.server);
    EXPECT_EQ(join(writer), -ECONNRESET);
    weft_socket_free(ends.client);
}

TASK(read_once)
{
    return read_result(arg);
}

THREAD_TEST(a_select_and_a_close_end_waits)
{
    pair ends = connect_at(LOOPBACK);
    weft_chan *never = weft_chan_new(0, 0);
    weft_case cases[] = {weft_case_recv(never, NULL), weft_case_socket(ends.server, WEFT_READABLE)};
    size_t count;
    EXPECT_EQ(weft_try_select(cases, 2), WEFT_EAGAIN);
    EXPECT_EQ(weft_socket_try_read(ends.server, (char[1]){0}, 1, &count), WEFT_EAGAIN);
    EXPECT_OK(write_text(ends.client, "x"));
    EXPECT_EQ(weft_select(NULL, cases, 2), 1);
    EXPECT_OK(weft_socket_try_read(ends.server, (char[1]){0}, 1, &count));
    EXPECT_EQ(count, 1);

    actor *reader = on_fiber(NULL, read_once, ends.server);
    settle();
    EXPECT_OK(weft_socket_close(ends.server));
    EXPECT_EQ(join(reader), WEFT_ECLOSED);
    weft_chan_free(never);
    pair_free(ends);
}

THREAD_TEST(options_are_read_back)
{
    pair ends = connect_at(LOOPBACK);
    int value = 0;
    EXPECT_OK(weft_socket_get_option(ends.server, IPPROTO_TCP, TCP_NODELAY, &value, &(size_t){sizeof value}));
    EXPECT_EQ(value, 1);
    EXPECT_OK(weft_socket_set_option(ends.server, IPPROTO_TCP, TCP_KEEPIDLE, &(int){30}, sizeof(int)));
    EXPECT_EQ(weft_socket_set_option(ends.server, IPPROTO_TCP, TCP_KEEPIDLE, &(int){0}, sizeof(int)), -EINVAL);
    EXPECT_OK(weft_socket_get_option(ends.server, IPPROTO_TCP, TCP_KEEPIDLE, &value, &(size_t){sizeof value}));
    EXPECT_EQ(value, 30);
    pair_free(ends);
}

THREAD_TEST(datagrams_keep_their_bounds_and_can_be_answered)
{
    const char *addresses[] = {LOOPBACK, unix_address()};
    for (size_t i = 0; i < COUNT_OF(addresses); i++) {
        weft_socket *server = listen_at(NULL, addresses[i], true);
        weft_socket *client = dial_from(NULL, local_address(server), true);
        char from[WEFT_ADDRESS_SIZE];
        EXPECT_OK(write_text(client, ""));
        expect_datagram(server, "", from);
        EXPECT_STR(from, local_address(client));
        EXPECT_OK(weft_socket_send_to(NULL, server, "too long", 8, from));
        size_t count;
        EXPECT_EQ(weft_socket_read(NULL, client, from, 3, &count), -EMSGSIZE);
        EXPECT_EQ(count, 3);
        EXPECT_EQ(write_text(server, "to whom?"), i ? -ENOTCONN : -EDESTADDRREQ);
        static const char large[65508];
        if (!i)
            EXPECT_EQ(weft_socket_write(NULL, client, large, sizeof large, NULL), -EMSGSIZE);
        weft_socket_free(server);
        EXPECT_EQ(write_until_error(client), -ECONNREFUSED);
        weft_socket_free(client);
    }
}

TASK(send_many)
{
    for (int i = 0; i < 5000; i++)
        EXPECT_OK(write_text(arg, "one of many"));
    return 0;
}

THREAD_TEST(a_unix_datagram_waits_for_the_receiver)
{
    weft_socket *server = listen_at(NULL, unix_address(), true);
    weft_socket *client = dial_from(NULL, unix_address(), true);
    actor *sender = on_fiber(NULL, send_many, client);
    settle();
    EXPECT(!has_ended(sender));
    for (int i = 0; i < 5000; i++)
        expect_datagram(server, "one of many", NULL);
    EXPECT_OK(join(sender));
    pair_free((pair){client, server});
}
