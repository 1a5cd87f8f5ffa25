/* Making sockets: dial, listen and accept. */
#include "net/address.h"
#include "net/socket.h"
#include <limits.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <unistd.h>

#define FULL_BACKLOG_PAUSE (2 * WEFT_MS)
#define SHORTEST_ATTEMPT (2 * WEFT_SECOND)

static void set_flag(int fd, int level, int option, int value)
{
    setsockopt(fd, level, option, &value, sizeof value);
}

/* Returns the descriptor or -errno. Accepted sockets inherit the options. */
static int open_for(const weft__address *address)
{
    int fd = socket(address->storage.ss_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (fd < 0)
        return -errno;
    if (address->storage.ss_family != AF_UNIX)
        set_flag(fd, IPPROTO_TCP, TCP_NODELAY, 1);
    return fd;
}

static int adopt_unless(int err, int fd, const weft__address *address, bool listens, weft_socket **socket)
{
    if (!err)
        return weft__socket_adopt(fd, address->storage.ss_family != AF_UNIX, listens, socket);
    close(fd);
    return err;
}

/* Calling connect() again tells how the attempt stands. */
static int connect_to(weft_ctx *ctx, int fd, const weft__address *address)
{
    int err = 0;
    while (!err && connect(fd, (const struct sockaddr *)&address->storage, address->length) != 0) {
        int error = errno;
        if (error == EISCONN)
            break;
        if (error == EINPROGRESS || error == EALREADY || error == EINTR)
            err = weft_fd_wait(ctx, fd, WEFT_WRITABLE);
        else if (error == EAGAIN && address->storage.ss_family == AF_UNIX)
            err = weft_sleep(ctx, FULL_BACKLOG_PAUSE); /* there is no event for room in the listener's backlog */
        else
            err = -error;
    }
    return err;
}

/* An address that does not answer gets only its share of the time, so that the next one has a chance. */
static int dial_one(weft_ctx *ctx, const weft__address *address, size_t addresses_left, weft_socket **socket)
{
    int fd = open_for(address);
    if (fd < 0)
        return fd;
    weft_ctx *attempt = NULL;
    if (addresses_left > 1 && weft_ctx_deadline(ctx) != WEFT_FOREVER) {
        weft_duration share = (weft_ctx_deadline(ctx) - weft_now()) / (weft_duration)addresses_left;
        attempt = weft_ctx_with_timeout(ctx, share > SHORTEST_ATTEMPT ? share : SHORTEST_ATTEMPT);
    }
    int err = connect_to(attempt ? attempt : ctx, fd, address);
    if (err && weft_ctx_err(attempt))
        err = weft_ctx_cause(attempt) == -ENOMEM ? -ENOMEM : -ETIMEDOUT;
    weft_ctx_free(attempt);
    return adopt_unless(err, fd, address, false, socket);
}

static int listen_on(const weft__address *address, weft_socket **socket)
{
    int fd = open_for(address);
    if (fd < 0)
        return fd;
    set_flag(fd, SOL_SOCKET, SO_REUSEADDR, 1);
    if (address->storage.ss_family == AF_INET6)
        set_flag(fd, IPPROTO_IPV6, IPV6_V6ONLY, 0);
    bool failed = bind(fd, (const struct sockaddr *)&address->storage, address->length) || listen(fd, INT_MAX);
    return adopt_unless(failed ? -errno : 0, fd, address, true, socket);
}

/* This machine may lack one of the name's address families, which is the least telling of errors. */
static bool is_telling(int err)
{
    return err != -EAFNOSUPPORT && err != -EADDRNOTAVAIL && err != -ENETUNREACH;
}

static int open_first(weft_ctx *ctx, const char *text, bool to_listen, weft_socket **socket)
{
    *socket = NULL;
    weft__addresses found;
    int err = weft__simulated() ? -ENOTSUP : weft_ctx_err(ctx);
    if (err || (err = weft__address_resolve(ctx, text, to_listen, &found)))
        return err;
    for (size_t i = 0; i < found.count; i++) {
        int failure =
            to_listen ? listen_on(&found.at[i], socket) : dial_one(ctx, &found.at[i], found.count - i, socket);
        if (!failure)
            return 0;
        if (weft_ctx_err(ctx))
            return weft_ctx_err(ctx);
        if (to_listen && is_telling(failure))
            return failure;
        if (!err || !is_telling(err))
            err = failure;
    }
    return err;
}

static int open_socket(weft_ctx *ctx, const char *text, bool to_listen, weft_socket **socket)
{
    weft__ctx_hold(ctx); /* its owner may free it between two waits */
    int err = open_first(ctx, text, to_listen, socket);
    weft__ctx_drop(ctx);
    return err;
}

int weft_socket_dial(weft_ctx *ctx, const char *address, weft_socket **socket)
{
    return open_socket(ctx, address, false, socket);
}

int weft_socket_listen(weft_ctx *ctx, const char *address, weft_socket **listener)
{
    return open_socket(ctx, address, true, listener);
}

int weft_socket_accept(weft_ctx *ctx, weft_socket *listener, weft_socket **socket)
{
    *socket = NULL;
    int err = weft__socket_begin(ctx, listener);
    if (err)
        return err;
    weft__ctx_hold(ctx);
    err = weft__descriptor_register(listener->descriptor);
    while (!err && !*socket) {
        unsigned edges = weft__socket_edges(listener, WEFT_READABLE);
        int fd = accept4(listener->fd, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
        if (fd >= 0)
            err = weft__socket_adopt(fd, listener->tcp, false, socket);
        else if (errno != ECONNABORTED && errno != EPROTO) /* those concern one connection, which is gone */
            err = weft__socket_retry(ctx, listener, errno, WEFT_READABLE, edges);
    }
    weft__ctx_drop(ctx);
    return weft__socket_end(listener, err);
}
