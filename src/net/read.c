/* Reading from a socket with few system calls.
 *
 * A small read asks the kernel for a little more, which serves the next ones. And when TCP gives less than was asked
 * for, it has no more, so the next read waits for an edge without failing first. Once the kernel has run dry nobody
 * asks it again before that edge, which also wakes every waiter: so none sleeps beside bytes that were read ahead. */
#include "net/socket.h"
#include <string.h>
#include <sys/socket.h>

/* Returns the count or -errno. */
static ssize_t receive(weft_socket *socket, void *buffer, size_t size, unsigned edges)
{
    if (socket->drained_at == (uint64_t)edges + 1)
        return -EAGAIN;
    ssize_t received = recv(socket->fd, buffer, size, 0);
    if (received < 0)
        received = -errno;
    bool fell_short = received > 0 && (size_t)received < size;
    bool drained = received == -EAGAIN || (fell_short && socket->tcp && !socket->descriptor->may_stop_early);
    socket->drained_at = drained ? (uint64_t)edges + 1 : 0;
    return received;
}

static ssize_t take(weft_socket *socket, void *buffer, size_t size, unsigned edges)
{
    if (socket->ahead_start == socket->ahead_end) {
        if (size >= sizeof socket->ahead)
            return receive(socket, buffer, size, edges);
        ssize_t received = receive(socket, socket->ahead, sizeof socket->ahead, edges);
        if (received <= 0)
            return received;
        socket->ahead_start = 0;
        socket->ahead_end = (uint16_t)received;
    }
    size_t held = socket->ahead_end - socket->ahead_start;
    size_t count = size < held ? size : held;
    memcpy(buffer, socket->ahead + socket->ahead_start, count);
    socket->ahead_start += (uint16_t)count;
    return (ssize_t)count;
}

static ssize_t take_now(weft_socket *socket, void *buffer, size_t size, unsigned *edges)
{
    weft_mutex_lock(&socket->reading);
    *edges = weft__socket_edges(socket, WEFT_READABLE);
    ssize_t taken = take(socket, buffer, size, *edges);
    weft_mutex_unlock(&socket->reading);
    return taken;
}

int weft_socket_read(weft_ctx *ctx, weft_socket *socket, void *buffer, size_t size, size_t *count)
{
    *count = 0;
    int err = weft__socket_begin(ctx, socket);
    if (err)
        return err;
    unsigned edges = 0;
    ssize_t taken = size ? take_now(socket, buffer, size, &edges) : 0;
    if (taken < 0) {
        weft__ctx_hold(ctx);
        while (taken < 0 && !(err = weft__socket_retry(ctx, socket, (int)-taken, WEFT_READABLE, edges)))
            taken = take_now(socket, buffer, size, &edges);
        weft__ctx_drop(ctx);
    }
    *count = err ? 0 : (size_t)taken;
    return weft__socket_end(socket, err);
}
