/* Connected sockets, and a pattern of bytes to send over them. */
#ifndef TESTS_LIB_CONNECTION_H
#define TESTS_LIB_CONNECTION_H

#include "support/actor.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { LARGE = 1 << 20 };

typedef struct connection {
    weft_socket *listener, *client, *server;
    char address[WEFT_ADDRESS_SIZE];
} connection;

static inline connection listen_with(const char *address, const weft_socket_options *options)
{
    connection made = {0};
    EXPECT_OK(weft_socket_listen_with(NULL, address, options, &made.listener));
    EXPECT_OK(weft_socket_local_address(made.listener, made.address));
    return made;
}

static inline connection listen_on(const char *address)
{
    return listen_with(address, NULL);
}

/* Small buffers, so that a large write has to wait. */
static inline connection connect_over(const char *address)
{
    connection made = listen_on(address);
    int size = 32 << 10;
    EXPECT_OK(weft_socket_set_option(made.listener, SOL_SOCKET, SO_RCVBUF, &size, sizeof size));
    EXPECT_OK(weft_socket_dial(NULL, made.address, &made.client));
    EXPECT_OK(weft_socket_accept(NULL, made.listener, &made.server));
    EXPECT_OK(weft_socket_set_option(made.client, SOL_SOCKET, SO_SNDBUF, &size, sizeof size));
    return made;
}

static inline connection connect_pair(int type)
{
    connection made = {0};
    int ends[2];
    EXPECT_OK(socketpair(AF_UNIX, type, 0, ends));
    EXPECT_OK(weft_socket_adopt(ends[0], &made.client));
    EXPECT_OK(weft_socket_adopt(ends[1], &made.server));
    return made;
}

static inline void hang_up(connection *both)
{
    weft_socket_free(both->client);
    weft_socket_free(both->server);
    weft_socket_free(both->listener);
}

static inline void name_unix_socket(char address[WEFT_ADDRESS_SIZE], const char *purpose)
{
    snprintf(address, WEFT_ADDRESS_SIZE, "unix:@weft-test-%d-%s", getpid(), purpose);
}

/* LARGE bytes, which the caller frees. */
static inline unsigned char *new_pattern(void)
{
    unsigned char *data = malloc(LARGE);
    EXPECT(data);
    for (size_t i = 0; i < 251; i++)
        data[i] = (unsigned char)i;
    for (size_t done = 251; done < LARGE; done *= 2)
        memcpy(data + done, data, done < LARGE - done ? done : LARGE - done);
    return data;
}

/* Returns how many bytes came before the end of the stream. */
static inline int read_the_pattern(weft_ctx *ctx, void *socket)
{
    unsigned char block[5000];
    for (size_t total = 0, count;; total += count) {
        int err = weft_socket_read(ctx, socket, block, sizeof block, &count);
        if (err || count == 0) {
            EXPECT_EQ(count, 0);
            return err ? err : (int)total;
        }
        EXPECT(block[0] == total % 251 && block[count - 1] == (total + count - 1) % 251);
    }
}

/* Sends the pattern until there is no room, and returns how much that was. */
static inline size_t fill(weft_socket *socket)
{
    unsigned char *data = new_pattern();
    size_t total = 0;
    int err = 0;
    for (size_t count; !err; total += count)
        err = weft_socket_try_write(socket, data + total % 251, 4096, &count);
    EXPECT_EQ(err, WEFT_EAGAIN);
    free(data);
    return total;
}

static inline void say(weft_socket *socket, const char *text)
{
    EXPECT_OK(weft_socket_write(NULL, socket, text, strlen(text), NULL));
}

/* One read, of just that length. */
static inline void hear(weft_socket *socket, const char *expected)
{
    char text[64] = "";
    size_t count;
    EXPECT_OK(weft_socket_read(NULL, socket, text, strlen(expected), &count));
    EXPECT_STR(text, expected);
}

#endif
