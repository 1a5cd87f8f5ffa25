/* Scenes for what the kernel ends: waits for descriptors and for time. */
#include "stress.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

enum { STREAM_SIZE = 1 << 20, CHUNK = 32 << 10, PIPE_BYTES = 100, TICKS = 20 };

typedef struct streams {
    char address[WEFT_ADDRESS_SIZE];
    weft_socket *listener;
    int pipe[2];
} streams;

static char byte_at(size_t offset)
{
    return (char)(offset % 101);
}

static void write_socket(player *self)
{
    streams *ends = self->shared;
    weft_socket *socket;
    EXPECT_OK(weft_socket_dial(NULL, ends->address, &socket));
    char chunk[CHUNK];
    for (size_t sent = 0, written; sent < STREAM_SIZE; sent += written, misbehave(self)) {
        size_t size = 1 + (size_t)roll(self, STREAM_SIZE - sent < CHUNK ? (int)(STREAM_SIZE - sent) : CHUNK);
        for (size_t i = 0; i < size; i++)
            chunk[i] = byte_at(sent + i);
        size_t cut = (size_t)roll(self, (int)size);
        struct iovec parts[] = {{chunk, cut}, {chunk + cut, size - cut}};
        weft_ctx *ctx = fickle_ctx(self);
        if (succeeded(roll(self, 2) ? weft_socket_write(ctx, socket, chunk, size, &written)
                                    : weft_socket_writev(ctx, socket, parts, 2, &written),
                      ctx))
            EXPECT_EQ(written, size);
    }
    weft_socket_free(socket);
}

static void read_socket(player *self)
{
    streams *ends = self->shared;
    weft_socket *socket = NULL;
    while (!socket) {
        weft_ctx *ctx = fickle_ctx(self);
        succeeded(weft_socket_accept(ctx, ends->listener, &socket), ctx);
    }
    char chunk[CHUNK];
    size_t received = 0;
    for (bool ended = false; !ended; misbehave(self)) {
        size_t count;
        weft_ctx *ctx = fickle_ctx(self);
        ended = succeeded(weft_socket_read(ctx, socket, chunk, 1 + (size_t)roll(self, CHUNK), &count), ctx) && !count;
        for (size_t i = 0; i < count; i++)
            EXPECT_EQ(chunk[i], byte_at(received++));
    }
    EXPECT_EQ(received, STREAM_SIZE);
    weft_socket_free(socket);
}

static void write_pipe(player *self)
{
    streams *ends = self->shared;
    for (int i = 0; i < 2 * PIPE_BYTES; i++, misbehave(self))
        EXPECT_EQ(write(ends->pipe[1], "x", 1), 1);
}

/* Two of these wait on the one descriptor. */
static void read_pipe(player *self)
{
    streams *ends = self->shared;
    for (int received = 0; received < PIPE_BYTES; misbehave(self)) {
        char byte;
        weft_ctx *ctx = fickle_ctx(self);
        if (succeeded(weft_fd_wait(ctx, ends->pipe[0], WEFT_READABLE), ctx))
            received += read(ends->pipe[0], &byte, 1) == 1;
    }
}

static role *const stream_parts[] = {read_pipe, read_pipe, read_socket, write_socket, write_pipe};

static void take_an_end(player *self)
{
    stream_parts[self->index](self);
}

void stream_bytes(player *self)
{
    static atomic_int serial;
    streams ends;
    snprintf(ends.address, sizeof ends.address, "unix:@weft-stress-%d-%d", getpid(), atomic_fetch_add(&serial, 1));
    EXPECT_OK(weft_socket_listen(NULL, roll(self, 2) ? ends.address : "127.0.0.1:0", &ends.listener));
    EXPECT_OK(weft_socket_local_address(ends.listener, ends.address));
    EXPECT_OK(pipe2(ends.pipe, O_NONBLOCK));
    play(self, COUNT_OF(stream_parts), take_an_end, &ends);
    weft_socket_free(ends.listener);
    close(ends.pipe[0]);
    close(ends.pipe[1]);
}

static void watch_clocks(player *self)
{
    weft_timer *ticker = weft_ticker_new((20 + roll(self, 500)) * WEFT_US);
    weft_timer *timer = weft_timer_new(WEFT_FOREVER);
    for (int turn = 0; turn < TICKS; turn++, misbehave(self)) {
        weft_duration delay = roll(self, 300) * WEFT_US;
        weft_time due = weft_now() + delay;
        weft_timer_reset(timer, delay);
        weft_time fired_at = 0;
        weft_case cases[] = {weft_case_recv(weft_timer_chan(timer), &fired_at),
                             weft_case_recv(weft_timer_chan(ticker), NULL)};
        if (weft_select(NULL, cases, COUNT_OF(cases)) == 0)
            EXPECT_GE(fired_at, due);

        weft_ctx *ctx = fickle_ctx(self);
        due = weft_now() + delay;
        if (succeeded(weft_sleep(ctx, delay), ctx))
            EXPECT_GE(weft_now(), due);

        ctx = fickle_ctx(self);
        succeeded(weft_limiter_acquire(ctx, self->shared, 1 + (size_t)roll(self, 2)), ctx);
    }
    weft_timer_free(timer);
    weft_timer_free(ticker);
}

void keep_time(player *self)
{
    weft_limiter *limiter = weft_limiter_new(10000, 2);
    play(self, 1 + roll(self, 8), watch_clocks, limiter);
    weft_limiter_free(limiter);
}
