/* The table of operations for a socket of the kernel. */
#include "net/kernel.h"
#include <signal.h>
#include <stdlib.h>
#include <sys/sendfile.h>
#include <unistd.h>

/* MSG_DONTWAIT holds even if a process that shares the descriptor clears O_NONBLOCK. */
enum { SEND_FLAGS = MSG_NOSIGNAL | MSG_DONTWAIT };

int weft__kernel_failure(weft__kernel_socket *self, int error)
{
    if (error != EAGAIN)
        return -error;
    int err = self->listens ? weft__descriptor_register(self->descriptor) : 0;
    return err ? err : WEFT_EAGAIN;
}

static int counted(weft__kernel_socket *self, ssize_t result, size_t *count)
{
    if (result < 0)
        return weft__kernel_failure(self, errno);
    *count = (size_t)result;
    return 0;
}

WEFT__INLINE ssize_t send_parts(int fd, const struct iovec *parts, size_t n, const weft__address *to)
{
    if (n == 1)
        return sendto(fd, parts->iov_base, parts->iov_len, SEND_FLAGS, to ? &to->any : NULL, to ? to->length : 0);
    /* NOLINTBEGIN(performance-no-int-to-ptr): sendmsg() changes nothing, but its fields are not const */
    struct msghdr message = {.msg_name = (void *)(uintptr_t)to,
                             .msg_namelen = to ? to->length : 0,
                             .msg_iov = (struct iovec *)(uintptr_t)parts,
                             .msg_iovlen = n};
    /* NOLINTEND(performance-no-int-to-ptr) */
    return sendmsg(fd, &message, SEND_FLAGS);
}

static int kernel_write(void *state, const struct iovec *parts, size_t n, size_t *count)
{
    weft__kernel_socket *self = state;
    if (weft__tsan_active() && !weft__order_shows_writes(self))
        return counted(self, WEFT__UNORDERED(send_parts(self->fd, parts, n, NULL)), count);
    return counted(self, send_parts(self->fd, parts, n, NULL), count);
}

/* sendfile() has no MSG_NOSIGNAL. So the signal is blocked, and taken unless it was pending already. A call that sends
 * some of the bytes can raise it too. */
static int kernel_send_file(void *state, int fd, uint64_t offset, size_t size, size_t *count)
{
    weft__kernel_socket *self = state;
    sigset_t only, before, pending;
    sigemptyset(&only);
    sigaddset(&only, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &only, &before);
    bool was_pending = sigismember(&before, SIGPIPE) && !sigpending(&pending) && sigismember(&pending, SIGPIPE);
    ssize_t sent = sendfile(self->fd, fd, &(off_t){(off_t)offset}, size);
    int error = sent < 0 ? errno : 0;
    if (!was_pending && (sent < 0 ? error == EPIPE : (size_t)sent < size))
        sigtimedwait(&only, NULL, &(struct timespec){0});
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    *count = error ? 0 : (size_t)sent;
    return error ? weft__kernel_failure(self, error) : 0;
}

static int kernel_close_write(void *state)
{
    return shutdown(((weft__kernel_socket *)state)->fd, SHUT_WR) ? -errno : 0;
}

static int kernel_receive(void *state, void *buffer, size_t size, size_t *count, weft__address *from)
{
    weft__kernel_socket *self = state;
    struct iovec part = {buffer, size};
    struct msghdr message = {.msg_name = from, .msg_namelen = sizeof from->storage, .msg_iov = &part, .msg_iovlen = 1};
    int err = counted(self, recvmsg(self->fd, &message, MSG_DONTWAIT), count);
    if (err)
        return err;
    from->length = message.msg_namelen;
    return message.msg_flags & MSG_TRUNC ? -EMSGSIZE : 0;
}

static int kernel_send(void *state, const struct iovec *parts, size_t n, const weft__address *to)
{
    weft__kernel_socket *self = state;
    if (send_parts(self->fd, parts, n, to) >= 0)
        return 0;
    /* Only a connected socket hears of room in a Unix receiver's queue. */
    return errno == EAGAIN && to && to->any.sa_family == AF_UNIX ? WEFT__TRY_LATER : weft__kernel_failure(self, errno);
}

static int kernel_address(void *state, bool peer, weft__address *address)
{
    int fd = ((weft__kernel_socket *)state)->fd;
    *address = (weft__address){.length = sizeof address->storage};
    int failed =
        peer ? getpeername(fd, &address->any, &address->length) : getsockname(fd, &address->any, &address->length);
    return failed ? -errno : 0;
}

static int kernel_set_option(void *state, int level, int option, const void *value, size_t size)
{
    return setsockopt(((weft__kernel_socket *)state)->fd, level, option, value, (socklen_t)size) ? -errno : 0;
}

static int kernel_get_option(void *state, int level, int option, void *value, size_t *size)
{
    socklen_t length = *size < INT32_MAX ? (socklen_t)*size : INT32_MAX;
    if (getsockopt(((weft__kernel_socket *)state)->fd, level, option, value, &length))
        return -errno;
    *size = length;
    return 0;
}

static void kernel_close(void *state)
{
    weft__kernel_socket *self = state;
    weft__descriptor_detach(self->descriptor, self->listens);
    WEFT__UNSEEN(close(self->fd)); /* by its last user, whoever that is */
    free(self->pending);
}

static const weft__socket_ops kernel_ops = {.read = weft__kernel_read,
                                            .write = kernel_write,
                                            .send_file = kernel_send_file,
                                            .close_write = kernel_close_write,
                                            .connected = weft__kernel_connected,
                                            .accept = weft__kernel_accept,
                                            .receive = kernel_receive,
                                            .send = kernel_send,
                                            .ready = weft__kernel_ready,
                                            .address = kernel_address,
                                            .set_option = kernel_set_option,
                                            .get_option = kernel_get_option,
                                            .lend = weft__kernel_lend,
                                            .close = kernel_close,
                                            .free = free};

int weft__kernel_socket_new(const weft__kernel_socket *model, weft__socket_kind kind, weft_socket **socket)
{
    weft__kernel_socket *self = malloc(sizeof *self);
    if (!self)
        return -ENOMEM;
    *self = *model;
    int err = weft__descriptor_attach(self->fd, self->listens, &self->descriptor);
    if (err) {
        free(self);
        return err;
    }
    *socket = &self->socket;
    weft__socket_init(*socket, &kernel_ops, self, &self->descriptor->readiness, kind);
    return 0;
}
