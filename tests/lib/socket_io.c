/* Adopting and lending descriptors, and the further ways to read and write. */
#include "connection.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <signal.h>
#include <sys/mman.h>

TEST(adopts_pairs)
{
    for (int type = SOCK_STREAM; type <= SOCK_DGRAM; type++) {
        connection both = connect_pair(type);
        int fd = weft_socket_fd(both.server);
        EXPECT(fcntl(fd, F_GETFL) & O_NONBLOCK && fcntl(fd, F_GETFD) == FD_CLOEXEC);
        say(both.client, "ping");
        hear(both.server, "ping");
        weft_socket *again;
        EXPECT_EQ(weft_socket_adopt(fd, &again), -EBUSY);
        say(both.server, "pong");
        hear(both.client, "pong");
        hang_up(&both);
        EXPECT_EQ(fcntl(fd, F_GETFD), -1);
    }
}

TEST(adopts_a_listener_and_refuses_what_is_no_use)
{
    connection both = {0};
    int fd = socket(AF_INET, SOCK_STREAM, 0), ends[2];
    EXPECT_OK(pipe(ends));
    EXPECT_EQ(weft_socket_adopt(-1, &both.listener), -EBADF);
    EXPECT_EQ(weft_socket_adopt(ends[0], &both.listener), -ENOTSOCK);
    EXPECT_EQ(weft_socket_adopt(fd, &both.listener), -ENOTCONN);
    EXPECT(!close(ends[0]) && !close(ends[1]));

    struct sockaddr_in raw = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    EXPECT(!bind(fd, (struct sockaddr *)&raw, sizeof raw) && !listen(fd, 4));
    EXPECT_OK(weft_socket_adopt(fd, &both.listener));
    weft_ctx *ctx = brief_ctx();
    EXPECT_EQ(weft_socket_accept(ctx, both.listener, &both.server), WEFT_EDEADLINE);
    weft_ctx_free(ctx);
    EXPECT_OK(weft_socket_local_address(both.listener, both.address));
    EXPECT_OK(weft_socket_dial(NULL, both.address, &both.client));
    EXPECT_OK(weft_socket_accept(NULL, both.listener, &both.server));
    int type = 0;
    EXPECT_OK(weft_socket_get_option(both.server, SOL_SOCKET, SO_TYPE, &type, &(size_t){sizeof type}));
    EXPECT_EQ(type, SOCK_STREAM);
    hang_up(&both);
}

TEST(lending_loses_nothing_that_was_read_ahead)
{
    connection both = connect_over("127.0.0.1:0");
    say(both.client, "ab");
    hear(both.server, "a");
    EXPECT_EQ(weft_socket_fd(both.server), -EBUSY);
    hear(both.server, "b");
    int fd = weft_socket_fd(both.server);
    say(both.client, "cd");
    hear(both.server, "c");
    char byte;
    EXPECT_EQ(read(fd, &byte, 1), 1);
    EXPECT_EQ(byte, 'd');
    EXPECT_OK(weft_socket_close(both.server));
    EXPECT_EQ(weft_socket_fd(both.server), WEFT_ECLOSED);
    hang_up(&both);
}

TEST(tries_and_waits)
{
    connection both = connect_over("127.0.0.1:0");
    char byte;
    size_t count;
    EXPECT_EQ(weft_socket_try_read(both.client, &byte, 1, &count), WEFT_EAGAIN);
    say(both.server, "x");
    EVENTUALLY(weft_socket_try_read(both.client, &byte, 1, &count) == 0);
    EXPECT(byte == 'x' && count == 1);

    size_t total = fill(both.client);
    actor *reader = on_fiber(NULL, read_the_pattern, both.server);
    EXPECT_OK(weft_socket_wait(NULL, both.client, WEFT_READABLE | WEFT_WRITABLE));
    EXPECT_EQ(weft_socket_wait(NULL, both.client, 0), -EINVAL);
    EXPECT_OK(weft_socket_close_write(both.client));
    EXPECT_EQ(join(reader), total);
    hang_up(&both);
}

TEST(writes_any_number_of_parts)
{
    enum { PARTS = 3000 };
    unsigned char *data = new_pattern();
    struct iovec *parts = calloc(PARTS, sizeof *parts);
    EXPECT(parts);
    uint64_t seed = 1;
    size_t total = 0, written;
    for (int i = 0; i < PARTS; i++) {
        parts[i] = (struct iovec){data + total % 251, i % 500 == 7 ? 200000 : i % 3 ? random_below(&seed, 100) : 0};
        total += parts[i].iov_len;
    }
    connection both = connect_over("127.0.0.1:0");
    actor *reader = on_fiber(NULL, read_the_pattern, both.server);
    EXPECT_OK(weft_socket_writev(NULL, both.client, NULL, 0, &written));
    EXPECT_OK(weft_socket_writev(NULL, both.client, parts, PARTS, &written));
    EXPECT_EQ(written, total);
    EXPECT_OK(weft_socket_close_write(both.client));
    EXPECT_EQ(join(reader), total);
    hang_up(&both);
    free(parts);
    free(data);
}

static int pattern_file(void)
{
    unsigned char *data = new_pattern();
    int fd = memfd_create("pattern", 0);
    EXPECT_EQ(pwrite(fd, data, LARGE, 0), LARGE);
    free(data);
    return fd;
}

TEST(sends_a_range_of_a_file)
{
    int file = pattern_file();
    connection both = connect_over("127.0.0.1:0");
    size_t first, rest;
    weft_ctx *ctx = brief_ctx();
    EXPECT_EQ(weft_socket_sendfile(ctx, both.client, file, 251, LARGE - 251, &first), WEFT_EDEADLINE);
    weft_ctx_free(ctx);
    actor *reader = on_fiber(NULL, read_the_pattern, both.server);
    EXPECT_EQ(weft_socket_sendfile(NULL, both.client, file, 251 + first, LARGE, &rest), -ENODATA);
    EXPECT_EQ(first + rest, LARGE - 251);
    EXPECT_OK(weft_socket_sendfile(NULL, both.client, file, 0, 0, NULL));
    EXPECT_EQ(weft_socket_sendfile(NULL, both.client, -1, 0, 1, NULL), -EBADF);
    EXPECT_OK(weft_socket_close_write(both.client));
    EXPECT_EQ(join(reader), LARGE - 251);
    EXPECT_EQ(lseek(file, 0, SEEK_CUR), 0);
    close(file);
    hang_up(&both);
}

TEST(a_closed_peer_raises_no_signal)
{
    signal(SIGPIPE, SIG_DFL);
    int file = pattern_file();
    connection both = connect_pair(SOCK_STREAM);
    EXPECT_OK(weft_socket_close(both.server));
    EXPECT_EQ(weft_socket_sendfile(NULL, both.client, file, 0, LARGE, NULL), -EPIPE);
    EXPECT_EQ(weft_socket_writev(NULL, both.client, (struct iovec[]){{&file, 1}, {&file, 1}}, 2, NULL), -EPIPE);
    sigset_t set;
    EXPECT(!sigpending(&set) && !sigismember(&set, SIGPIPE));
    close(file);
    hang_up(&both);
}
