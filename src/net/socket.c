/* A socket's life, and writing to it. */
#include "net/socket.h"
#include "net/address.h"
#include <stdlib.h>
#include <unistd.h>

enum { OPEN = 1, USER = 2 };

int weft__socket_adopt(int fd, bool tcp, bool listens, weft_socket **socket)
{
    weft_socket *made = malloc(sizeof *made);
    weft__descriptor *descriptor = NULL;
    int err = made ? weft__descriptor_watch(fd, listens, &descriptor) : -ENOMEM;
    if (err) {
        free(made);
        close(fd);
        return err;
    }
    *made = (weft_socket){.fd = fd, .tcp = tcp, .listens = listens, .descriptor = descriptor, .users = OPEN};
    weft_waitgroup_add(&made->has_fd, 1);
    *socket = made;
    return 0;
}

int weft__socket_begin(weft_ctx *ctx, weft_socket *socket)
{
    int err = weft__simulated() ? -ENOTSUP : weft__ctx_err(ctx);
    if (err)
        return err;
    unsigned users = weft__load_relaxed(&socket->users);
    do {
        if (!(users & OPEN))
            return WEFT_ECLOSED;
    } while (!atomic_compare_exchange_weak(&socket->users, &users, users + USER));
    return 0;
}

int weft__socket_end(weft_socket *socket, int result)
{
    if (atomic_fetch_sub(&socket->users, USER) == USER) {
        weft__descriptor_unwatch(socket->descriptor, socket->listens);
        close(socket->fd);
        weft_waitgroup_done(&socket->has_fd);
    }
    return result;
}

int weft__socket_retry(weft_ctx *ctx, weft_socket *socket, int error, int event, unsigned edges)
{
    if (error == EINTR)
        return 0;
    return error == EAGAIN ? weft__descriptor_wait_edge(ctx, socket->descriptor, event, edges) : -error;
}

int weft_socket_write(weft_ctx *ctx, weft_socket *socket, const void *data, size_t size, size_t *written)
{
    size_t unwanted;
    size_t *done = written ? written : &unwanted;
    *done = 0;
    int err = weft__socket_begin(ctx, socket);
    if (err)
        return err;
    weft__ctx_hold(ctx);
    while (*done < size && !err) {
        unsigned edges = weft__socket_edges(socket, WEFT_WRITABLE);
        ssize_t sent = send(socket->fd, (const char *)data + *done, size - *done, MSG_NOSIGNAL);
        if (sent >= 0)
            *done += (size_t)sent;
        else
            err = weft__socket_retry(ctx, socket, errno, WEFT_WRITABLE, edges);
    }
    weft__ctx_drop(ctx);
    return weft__socket_end(socket, err);
}

int weft_socket_close_write(weft_socket *socket)
{
    int err = weft__socket_begin(NULL, socket);
    return err ? err : weft__socket_end(socket, shutdown(socket->fd, SHUT_WR) ? -errno : 0);
}

int weft_socket_set_option(weft_socket *socket, int level, int option, const void *value, size_t size)
{
    int err = weft__socket_begin(NULL, socket);
    return err ? err
               : weft__socket_end(socket, setsockopt(socket->fd, level, option, value, (socklen_t)size) ? -errno : 0);
}

static int describe(weft_socket *socket, bool peer, char text[WEFT_ADDRESS_SIZE])
{
    text[0] = '\0';
    int err = weft__socket_begin(NULL, socket);
    if (err)
        return err;
    weft__address address = {.length = sizeof address.storage};
    struct sockaddr *raw = (struct sockaddr *)&address.storage;
    if (peer ? getpeername(socket->fd, raw, &address.length) : getsockname(socket->fd, raw, &address.length))
        return weft__socket_end(socket, -errno);
    weft__address_format(&address, text);
    return weft__socket_end(socket, 0);
}

int weft_socket_local_address(weft_socket *socket, char address[WEFT_ADDRESS_SIZE])
{
    return describe(socket, false, address);
}

int weft_socket_peer_address(weft_socket *socket, char address[WEFT_ADDRESS_SIZE])
{
    return describe(socket, true, address);
}

int weft_socket_close(weft_socket *socket)
{
    int err = weft__socket_begin(NULL, socket);
    if (err)
        return err;
    bool was_open = atomic_fetch_and(&socket->users, ~(unsigned)OPEN) & OPEN;
    weft__descriptor_interrupt(socket->descriptor);
    return weft__socket_end(socket, was_open ? 0 : WEFT_ECLOSED);
}

void weft_socket_free(weft_socket *socket)
{
    if (!socket)
        return;
    weft_socket_close(socket);
    weft_waitgroup_wait(NULL, &socket->has_fd);
    free(socket);
}
