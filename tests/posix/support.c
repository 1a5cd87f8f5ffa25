#include "support.h"
#include <fcntl.h>
#include <netinet/in.h>
#include <pty.h>
#include <sys/socket.h>

ends open_unix(void)
{
    int fds[2];
    EXPECT_OK(socketpair(AF_UNIX, SOCK_STREAM, 0, fds));
    return (ends){fds[0], fds[1]};
}

ends open_tcp(void)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int listener = socket(AF_INET, SOCK_STREAM, 0), client = socket(AF_INET, SOCK_STREAM, 0);
    /* Fixed sizes keep the kernel from making room in a full connection. */
    EXPECT_OK(setsockopt(listener, SOL_SOCKET, SO_RCVBUF, &(int){32 << 10}, sizeof(int)));
    EXPECT_OK(setsockopt(client, SOL_SOCKET, SO_SNDBUF, &(int){32 << 10}, sizeof(int)));
    EXPECT_OK(bind(listener, (struct sockaddr *)&address, sizeof address));
    EXPECT_OK(listen(listener, 1));
    EXPECT_OK(getsockname(listener, (struct sockaddr *)&address, &(socklen_t){sizeof address}));
    EXPECT_OK(connect(client, (struct sockaddr *)&address, sizeof address));
    int server = accept(listener, NULL, NULL);
    EXPECT_GE(server, 0);
    close(listener);
    return (ends){server, client};
}

ends open_pipe(void)
{
    int fds[2];
    EXPECT_OK(pipe(fds));
    return (ends){fds[0], fds[1]};
}

ends open_terminal(void)
{
    ends pair;
    if (openpty(&pair.far, &pair.near, NULL, NULL, NULL) != 0)
        skip_test("there are no pseudo-terminals");
    return pair;
}

void close_ends(ends pair)
{
    close(pair.near);
    close(pair.far);
}

void fill(int fd)
{
    static const char page[4096];
    int flags = fcntl(fd, F_GETFL);
    EXPECT_OK(fcntl(fd, F_SETFL, flags | O_NONBLOCK));
    while (write(fd, page, sizeof page) > 0)
        continue;
    EXPECT_EQ(errno, EAGAIN);
    EXPECT_OK(fcntl(fd, F_SETFL, flags));
}

static void call_and_free(weft_ctx *ctx, weft_task *task, void *arg)
{
    EXPECT_OK(weft_posix_call(ctx, task, arg));
    weft_ctx_free(ctx);
}

void call_live(weft_task *task, void *arg)
{
    call_and_free(weft_ctx_new(NULL), task, arg);
}

void call_cancelled(weft_task *task, void *arg)
{
    call_and_free(cancelled_ctx(), task, arg);
}

void call_briefly(weft_task *task, void *arg)
{
    call_and_free(brief_ctx(), task, arg);
}
