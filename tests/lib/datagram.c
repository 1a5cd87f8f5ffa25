#include "connection.h"

static const weft_socket_options datagrams = {.datagram = true};

static void exchange_over(const char *address)
{
    connection both = listen_with(address, &datagrams);
    EXPECT_OK(weft_socket_dial_with(NULL, both.address, &datagrams, &both.client));
    say(both.client, "one");
    say(both.client, "");
    EXPECT_OK(
        weft_socket_writev(NULL, both.client, (struct iovec[]){{(char[]){"tw"}, 2}, {(char[]){"o"}, 1}}, 2, NULL));
    EXPECT_OK(weft_socket_send_to(NULL, both.client, "far too long", 12, NULL));

    char own[WEFT_ADDRESS_SIZE], from[WEFT_ADDRESS_SIZE];
    EXPECT_OK(weft_socket_local_address(both.client, own));
    static const char *const expected[] = {"one", "", "two", "far t"};
    for (size_t i = 0, count; i < COUNT_OF(expected); i++) {
        char text[6] = "";
        EXPECT_EQ(weft_socket_receive_from(NULL, both.listener, text, 5, &count, from), i == 3 ? -EMSGSIZE : 0);
        EXPECT_STR(text, expected[i]);
        EXPECT_EQ(count, strlen(expected[i]));
        EXPECT_STR(from, own);
    }
    EXPECT_OK(weft_socket_send_to(NULL, both.listener, "answer", 6, from));
    hear(both.client, "answer");

    weft_ctx *ctx = brief_ctx();
    EXPECT_EQ(weft_socket_receive_from(ctx, both.listener, own, 1, &(size_t){0}, NULL), WEFT_EDEADLINE);
    weft_ctx_free(ctx);
    hang_up(&both);
}

TEST(udp_keeps_boundaries_and_senders)
{
    exchange_over("127.0.0.1:0");
}

TEST(unix_sockets_keep_boundaries_and_senders)
{
    char address[WEFT_ADDRESS_SIZE];
    name_unix_socket(address, "datagrams");
    exchange_over(address);
}

enum { MANY = 700 };

TASK(receive_many)
{
    settle();
    for (int i = 0, number; i < MANY; i++) {
        EXPECT_OK(weft_socket_receive_from(ctx, arg, &number, sizeof number, &(size_t){0}, NULL));
        EXPECT_EQ(number, i);
    }
    return 0;
}

TEST(a_unix_sender_waits_for_room)
{
    char address[WEFT_ADDRESS_SIZE];
    name_unix_socket(address, "receiver");
    connection both = listen_with(address, &datagrams);
    EXPECT_OK(weft_socket_dial_with(NULL, address, &datagrams, &both.client));
    name_unix_socket(address, "sender");
    EXPECT_OK(weft_socket_listen_with(NULL, address, &datagrams, &both.server));
    for (int dialled = 0; dialled < 2; dialled++) {
        actor *receiver = on_fiber(NULL, receive_many, both.listener);
        for (int i = 0; i < MANY; i++)
            EXPECT_OK(weft_socket_send_to(NULL, dialled ? both.client : both.server, &i, sizeof i,
                                          dialled ? NULL : both.address));
        EXPECT_OK(join(receiver));
    }
    hang_up(&both);
}

TEST(sends_to_a_name)
{
    connection both = listen_with("127.0.0.1:0", &datagrams);
    char name[WEFT_ADDRESS_SIZE];
    snprintf(name, sizeof name, "localhost%s", strrchr(both.address, ':'));
    EXPECT_OK(weft_socket_send_to(NULL, both.listener, "me", 2, name));
    hear(both.listener, "me");
    hang_up(&both);
}

TEST(wrong_uses_are_errors)
{
    connection udp = listen_with("127.0.0.1:0", &datagrams), stream = connect_pair(SOCK_STREAM);
    unsigned char *data = new_pattern();
    size_t count;
    EXPECT_EQ(weft_socket_send_to(NULL, udp.listener, data, LARGE, udp.address), -EMSGSIZE);
    EXPECT_EQ(weft_socket_send_to(NULL, udp.listener, data, 1, NULL), -EDESTADDRREQ);
    EXPECT_EQ(weft_socket_send_to(NULL, udp.listener, data, 1, "no port"), -EINVAL);
    EXPECT_EQ(weft_socket_accept(NULL, udp.listener, &udp.server), -EINVAL);
    EXPECT_EQ(weft_socket_sendfile(NULL, udp.listener, 0, 0, 1, NULL), -EPROTOTYPE);
    EXPECT_EQ(weft_socket_send_to(NULL, stream.client, data, 1, NULL), -EPROTOTYPE);
    EXPECT_EQ(weft_socket_receive_from(NULL, stream.client, data, 1, &count, NULL), -EPROTOTYPE);
    free(data);
    hang_up(&udp);
    hang_up(&stream);
}
