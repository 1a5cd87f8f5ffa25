/* Numbers travel over a channel, a pipe, a stream and a datagram socket. Several players gather them from all four at
 * once, each time with another kind of wait, and each number must arrive exactly once. */
#include "stress.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

enum { NUMBERS = 200, GATHERERS = 3 };
enum { CHANNEL, PIPE, STREAM, DATAGRAMS, ROUTES };

typedef struct routes {
    weft_chan *chan, *done;
    int pipe[2], file;
    weft_socket *stream[2], *datagrams[2];
    atomic_int arrivals[NUMBERS], total;
} routes;

static int send_by(int route, weft_ctx *ctx, routes *all, unsigned char number)
{
    switch (route) {
    case CHANNEL:
        return weft_chan_send(ctx, all->chan, &number);
    case PIPE:
        return write(all->pipe[1], &number, 1) == 1 ? 0 : -errno;
    case STREAM:
        return weft_socket_sendfile(ctx, all->stream[1], all->file, number, 1, NULL);
    default:
        return weft_socket_send_to(ctx, all->datagrams[1], &number, 1, NULL);
    }
}

static void send_numbers(player *self)
{
    for (int number = 0; number < NUMBERS; misbehave(self)) {
        weft_ctx *ctx = fickle_ctx(self);
        number += succeeded(send_by(roll(self, ROUTES), ctx, self->shared, (unsigned char)number), ctx);
    }
}

static void note_arrival(routes *all, unsigned char number)
{
    EXPECT_EQ(all->arrivals[number]++, 0);
    if (++all->total == NUMBERS)
        weft_chan_close(all->done);
}

/* Another gatherer may have been quicker. */
static void take_from(int route, routes *all)
{
    unsigned char number;
    size_t count;
    if (route == PIPE ? read(all->pipe[0], &number, 1) == 1
                      : !weft_socket_try_read(route == STREAM ? all->stream[0] : all->datagrams[0], &number, 1, &count))
        note_arrival(all, number);
}

/* It cannot hear the channels, so it is brief. */
static void gather_by_poll(player *self, routes *all)
{
    weft_ctx *ctx = weft_ctx_with_timeout(NULL, roll(self, 500) * WEFT_US);
    struct pollfd fds[] = {{all->pipe[0], POLLIN, 0}, {weft_socket_fd(all->datagrams[0]), POLLIN, 0}};
    int ready = weft_poll(ctx, fds, COUNT_OF(fds));
    if (succeeded(ready < 0 ? ready : 0, ctx))
        take_from(fds[0].revents ? PIPE : DATAGRAMS, all);
}

static void gather_by_select(player *self, routes *all)
{
    unsigned char number;
    weft_case cases[] = {weft_case_recv(all->chan, &number), weft_case_fd(all->pipe[0], WEFT_READABLE),
                         weft_case_socket(all->stream[0], WEFT_READABLE),
                         weft_case_socket(all->datagrams[0], WEFT_READABLE), weft_case_recv(all->done, NULL)};
    weft_ctx *ctx = fickle_ctx(self);
    int route = weft_select(ctx, cases, COUNT_OF(cases));
    if (!succeeded(route < 0 ? route : 0, ctx) || route == ROUTES)
        return;
    EXPECT_OK(cases[route].err);
    if (route == CHANNEL)
        note_arrival(all, number);
    else
        take_from(route, all);
}

static void send_or_gather(player *self)
{
    routes *all = self->shared;
    if (self->index == GATHERERS)
        send_numbers(self);
    for (; all->total < NUMBERS; misbehave(self))
        (roll(self, 4) ? gather_by_select : gather_by_poll)(self, all);
}

/* A dial that is cancelled may have connected, so the listener is a new one each time. */
static void connect_stream(player *self, weft_socket *ends[2])
{
    for (bool connected = false; !connected;) {
        weft_socket *listener;
        char address[WEFT_ADDRESS_SIZE];
        EXPECT_OK(weft_socket_listen(NULL, "127.0.0.1:0", &listener));
        EXPECT_OK(weft_socket_local_address(listener, address));
        weft_ctx *ctx = fickle_ctx(self);
        const char *addresses[] = {"127.0.0.1:0", address};
        connected = succeeded(weft_socket_dial_any(ctx, addresses, 2, NULL, &ends[1]), ctx);
        if (connected)
            EXPECT_OK(weft_socket_accept(NULL, listener, &ends[0]));
        weft_socket_free(listener);
    }
}

void gather_numbers(player *self)
{
    routes all = {.chan = weft_chan_new(1, (size_t)roll(self, 2)),
                  .done = weft_chan_new(0, 0),
                  .file = memfd_create("numbers", 0)};
    for (int number = 0; number < NUMBERS; number++)
        EXPECT_EQ(write(all.file, &(unsigned char){(unsigned char)number}, 1), 1);
    int pair[2];
    EXPECT(!pipe2(all.pipe, O_NONBLOCK) && !socketpair(AF_UNIX, SOCK_DGRAM, 0, pair));
    for (int i = 0; i < 2; i++)
        EXPECT_OK(weft_socket_adopt(pair[i], &all.datagrams[i]));
    connect_stream(self, all.stream);
    play(self, GATHERERS + 1, send_or_gather, &all);
    for (int i = 0; i < 2; i++) {
        weft_socket_free(all.stream[i]);
        weft_socket_free(all.datagrams[i]);
        close(all.pipe[i]);
    }
    close(all.file);
    weft_chan_free(all.chan);
    weft_chan_free(all.done);
}
