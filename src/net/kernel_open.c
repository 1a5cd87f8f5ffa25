/* Making sockets of the kernel: dial, listen, accept and adopt. */
#include "net/kernel.h"
#include <fcntl.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int set_flag(int fd, int level, int option, int value)
{
    return setsockopt(fd, level, option, &value, sizeof value) ? -errno : 0;
}

/* Returns the value, or -errno. */
static int get_flag(int fd, int option)
{
    int value = 0;
    return getsockopt(fd, SOL_SOCKET, option, &value, &(socklen_t){sizeof value}) ? -errno : value;
}

/* Opens `model->fd`, which is negative if that fails. Accepted sockets inherit the options. */
static int open_for(const weft__address *address, const weft_socket_options *options, weft__kernel_socket *model)
{
    int family = address->any.sa_family;
    int fd = model->fd =
        socket(family, (options->datagram ? SOCK_DGRAM : SOCK_STREAM) | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (fd < 0)
        return -errno;
    model->tcp = family != AF_UNIX && !options->datagram;
    if (model->tcp)
        set_flag(fd, IPPROTO_TCP, TCP_NODELAY, 1);
    if (model->tcp && model->listens) /* for UDP, this would let a second listener take the port */
        set_flag(fd, SOL_SOCKET, SO_REUSEADDR, 1);
    if (family == AF_INET6 && model->listens)
        set_flag(fd, IPPROTO_IPV6, IPV6_V6ONLY, 0);
    int err = options->reuse_port ? set_flag(fd, SOL_SOCKET, SO_REUSEPORT, 1) : 0;
    return err || !options->configure ? err : options->configure(fd, options->user);
}

static int finish(int err, const weft__kernel_socket *model, weft__socket_kind kind, weft_socket **socket)
{
    if (!err)
        err = weft__kernel_socket_new(model, kind, socket);
    if (err && model->fd >= 0)
        close(model->fd);
    if (err)
        free(model->pending);
    return err;
}

int weft__kernel_listen(const weft__address *address, const weft_socket_options *options, weft_socket **socket)
{
    weft__kernel_socket model = {.listens = true};
    int err = open_for(address, options, &model);
    if (!err &&
        (bind(model.fd, &address->any, address->length) || (!options->datagram && listen(model.fd, options->backlog))))
        err = -errno;
    return finish(err, &model, options->datagram ? WEFT__DATAGRAMS : WEFT__LISTENER, socket);
}

static int start_connecting(weft__kernel_socket *model, const weft__address *to)
{
    if (!connect(model->fd, &to->any, to->length) || errno == EINPROGRESS)
        return 0;
    if (errno != EAGAIN || to->any.sa_family != AF_UNIX)
        return -errno;
    model->pending = malloc(sizeof *to);
    if (!model->pending)
        return -ENOMEM;
    *model->pending = *to;
    return 0;
}

int weft__kernel_dial(const weft__address *to, const weft__address *from, const weft_socket_options *options,
                      weft_socket **socket)
{
    weft__kernel_socket model = {0};
    int err = open_for(to, options, &model);
    if (!err && from && model.tcp) /* a port that connect() chooses can serve several peers */
        set_flag(model.fd, IPPROTO_IP, IP_BIND_ADDRESS_NO_PORT, 1);
    /* A Unix peer can answer only a socket that has a name. Binding just the family makes one up. */
    weft__address unnamed = {.any.sa_family = AF_UNIX, .length = sizeof(sa_family_t)};
    if (!from && options->datagram && to->any.sa_family == AF_UNIX)
        from = &unnamed;
    if (!err && from && bind(model.fd, &from->any, from->length))
        err = -errno;
    if (!err)
        err = start_connecting(&model, to);
    return finish(err, &model, options->datagram ? WEFT__DATAGRAMS : WEFT__STREAM, socket);
}

/* If nobody listens on a local port, the kernel may choose that same port to dial from, and then connects the socket to
 * itself. It is reset, so that it does not keep the port from a listener. */
static int refuse_itself(int fd)
{
    weft__address own = {.length = sizeof own.storage};
    weft__address peer = own;
    if (getsockname(fd, &own.any, &own.length) || getpeername(fd, &peer.any, &peer.length) ||
        own.any.sa_family == AF_UNIX || memcmp(&own.any, &peer.any, own.length) != 0)
        return 0;
    setsockopt(fd, SOL_SOCKET, SO_LINGER, &(struct linger){.l_onoff = 1}, sizeof(struct linger));
    return -ECONNREFUSED;
}

int weft__kernel_connected(void *state)
{
    weft__kernel_socket *self = state;
    if (self->pending) { /* there is no event for room in the listener's backlog */
        if (!connect(self->fd, &self->pending->any, self->pending->length))
            return 0;
        return errno == EAGAIN ? WEFT__TRY_LATER : -errno;
    }
    struct pollfd asked = {.fd = self->fd, .events = POLLOUT};
    if (self->tcp && weft__poll_now(&asked, 1) <= 0)
        return WEFT_EAGAIN;
    int error = asked.revents & POLLERR ? get_flag(self->fd, SO_ERROR) : 0;
    return error ? -abs(error) : refuse_itself(self->fd);
}

int weft__kernel_accept(void *state, weft_socket **socket)
{
    weft__kernel_socket *self = state;
    for (;;) {
        int fd = accept4(self->fd, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
        if (fd >= 0)
            return finish(0, &(weft__kernel_socket){.fd = fd, .tcp = self->tcp}, WEFT__STREAM, socket);
        if (errno != ECONNABORTED && errno != EPROTO && errno != EINTR) /* those concern one connection at most */
            return weft__kernel_failure(self, errno);
    }
}

/* A connection that is over has no peer either, but may have bytes or an error to read. */
static bool was_connected(int fd)
{
    struct pollfd asked = {.fd = fd, .events = POLLRDHUP};
    return weft__poll_now(&asked, 1) > 0 && asked.revents & POLLRDHUP;
}

int weft_socket_adopt(int fd, weft_socket **socket)
{
    *socket = NULL;
    int type = weft__simulated() ? -ENOTSUP : get_flag(fd, SO_TYPE);
    if (type != SOCK_STREAM && type != SOCK_DGRAM)
        return type < 0 ? type : -ESOCKTNOSUPPORT;
    weft__socket_kind kind = type == SOCK_DGRAM                ? WEFT__DATAGRAMS
                             : get_flag(fd, SO_ACCEPTCONN) > 0 ? WEFT__LISTENER
                                                               : WEFT__STREAM;
    weft__address peer = {.length = sizeof peer.storage};
    bool has_peer = !getpeername(fd, &peer.any, &peer.length);
    if (kind == WEFT__STREAM && !has_peer && !was_connected(fd))
        return -ENOTCONN;
    weft__kernel_socket model = {.fd = fd,
                                 .tcp = get_flag(fd, SO_PROTOCOL) == IPPROTO_TCP,
                                 .listens = kind != WEFT__STREAM && !has_peer,
                                 .lent = true};
    int err = weft__kernel_socket_new(&model, kind, socket);
    if (err)
        return err;
    fcntl(fd, F_SETFL, fcntl(fd, F_GETFL) | O_NONBLOCK);
    fcntl(fd, F_SETFD, FD_CLOEXEC);
    if (model.tcp)
        set_flag(fd, IPPROTO_TCP, TCP_NODELAY, 1);
    return 0;
}
