/* The read and recv families. */
#include "wait.h"
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

typedef struct recv_args {
    int fd;
    struct msghdr *message;
    int flags;
    bool is_plain; /* one buffer is all that the caller wants, so the faster recv() will do */
} recv_args;

/* MSG_DONTWAIT ignores SO_RCVLOWAT, so receive() stops using that flag once any socket has the option. Few programs set
 * it, and asking every socket would slow them all. */
static _Atomic bool low_water_marks_exist;

WEFT__OVERRIDE int setsockopt(int fd, int level, int option, const void *value, socklen_t size)
{
    if (level == SOL_SOCKET && option == SO_RCVLOWAT)
        low_water_marks_exist = true;
    return NEXT(setsockopt)(fd, level, option, value, size);
}

static ssize_t call_recvmsg(void *arguments)
{
    const recv_args *args = arguments;
    const struct iovec *part = args->message->msg_iov;
    return args->is_plain ? NEXT(recv)(args->fd, part->iov_base, part->iov_len, args->flags)
                          : NEXT(recvmsg)(args->fd, args->message, args->flags);
}

static bool holds_less_than(int fd, size_t size)
{
    int saved = errno, queued = 0;
    ioctl(fd, FIONREAD, &queued);
    errno = saved;
    return (size_t)queued < size;
}

static ssize_t receive(int fd, struct msghdr *message, int flags, bool is_plain)
{
    recv_args args = {fd, message, flags, is_plain};
    weft__call call = {call_recvmsg, &args, {.fd = fd, .events = WEFT_READABLE}};
    if (flags & MSG_WAITALL)
        return weft__posix_block_unless_ready(
            call, holds_less_than(fd, weft__posix_total_size(message->msg_iov, message->msg_iovlen)));
    if (low_water_marks_exist)
        return weft__posix_block_unless_ready(call, false);

    int saved = errno;
    ssize_t received = call_recvmsg(&(recv_args){fd, message, flags | MSG_DONTWAIT, is_plain});
    if (received >= 0 || errno != EAGAIN || !weft__posix_seems_blocking(fd))
        return received;
    errno = saved;
    received = weft__posix_block(call);
    if (received < 0 && errno == EAGAIN)
        weft__posix_forget(fd);
    return received;
}

static ssize_t call_readv(void *arguments)
{
    const recv_args *args = arguments;
    const struct iovec *parts = args->message->msg_iov;
    int count = (int)args->message->msg_iovlen;
    return count == 1 ? NEXT(read)(args->fd, parts->iov_base, parts->iov_len) : NEXT(readv)(args->fd, parts, count);
}

static ssize_t read_parts(int fd, const struct iovec *parts, int count)
{
    struct msghdr message = {.msg_iov = (struct iovec *)parts, .msg_iovlen = (size_t)count};
    recv_args args = {.fd = fd, .message = &message};
    weft__descriptor_kind kind = weft__posix_seems_socket(fd) ? WEFT__SOCKET : weft__posix_kind_of(fd);
    if (kind == WEFT__SOCKET) {
        int saved = errno;
        ssize_t received = receive(fd, &message, 0, count == 1);
        if (received >= 0 || errno != ENOTSOCK)
            return received;
        errno = saved;
        kind = weft__posix_kind_of(fd);
    }
    if (kind == WEFT__FILE)
        return call_readv(&args);
    return weft__posix_block_unless_ready((weft__call){call_readv, &args, {.fd = fd, .events = WEFT_READABLE}}, false);
}

WEFT__OVERRIDE ssize_t read(int fd, void *buffer, size_t size)
{
    if (!size || !weft__is_managed())
        return NEXT(read)(fd, buffer, size);
    return read_parts(fd, &(struct iovec){buffer, size}, 1);
}

WEFT__OVERRIDE ssize_t readv(int fd, const struct iovec *parts, int count)
{
    if (!weft__is_managed() || !weft__posix_total_size(parts, (size_t)count))
        return NEXT(readv)(fd, parts, count);
    return read_parts(fd, parts, count);
}

WEFT__OVERRIDE ssize_t recv(int fd, void *buffer, size_t size, int flags)
{
    if (flags & MSG_DONTWAIT || !weft__is_managed())
        return NEXT(recv)(fd, buffer, size, flags);
    return receive(fd, &(struct msghdr){.msg_iov = &(struct iovec){buffer, size}, .msg_iovlen = 1}, flags, true);
}

WEFT__OVERRIDE ssize_t recvfrom(int fd, void *buffer, size_t size, int flags, struct sockaddr *from,
                                socklen_t *from_size)
{
    if (flags & MSG_DONTWAIT || (from && !from_size) || !weft__is_managed())
        return NEXT(recvfrom)(fd, buffer, size, flags, from, from_size);
    struct iovec part = {buffer, size};
    struct msghdr message = {.msg_name = from, .msg_namelen = from ? *from_size : 0, .msg_iov = &part, .msg_iovlen = 1};
    ssize_t received = receive(fd, &message, flags, !from);
    if (received >= 0 && from)
        *from_size = message.msg_namelen;
    return received;
}

WEFT__OVERRIDE ssize_t recvmsg(int fd, struct msghdr *message, int flags)
{
    if (flags & MSG_DONTWAIT || !message || !weft__is_managed())
        return NEXT(recvmsg)(fd, message, flags);
    return receive(fd, message, flags, false);
}

typedef struct recvmmsg_args {
    int fd;
    struct mmsghdr *messages;
    unsigned count;
    int flags;
    struct timespec *timeout;
} recvmmsg_args;

static ssize_t call_recvmmsg(void *arguments)
{
    const recvmmsg_args *args = arguments;
    return NEXT(recvmmsg)(args->fd, args->messages, args->count, args->flags, args->timeout);
}

WEFT__OVERRIDE int recvmmsg(int fd, struct mmsghdr *messages, unsigned count, int flags, struct timespec *timeout)
{
    recvmmsg_args args = {fd, messages, count, flags, timeout};
    if (flags & MSG_DONTWAIT || !weft__is_managed())
        return (int)call_recvmmsg(&args);
    weft__call call = {call_recvmmsg, &args, {.fd = fd, .events = WEFT_READABLE}};
    return (int)weft__posix_block_unless_ready(call, count > 1 && !(flags & MSG_WAITFORONE));
}

/* _FORTIFY_SOURCE turns the calls above into these. libc's versions would bypass our definitions. */

WEFT__OVERRIDE ssize_t __read_chk(int fd, void *buffer, size_t size, size_t room);
WEFT__OVERRIDE ssize_t __recv_chk(int fd, void *buffer, size_t size, size_t room, int flags);
WEFT__OVERRIDE ssize_t __recvfrom_chk(int fd, void *buffer, size_t size, size_t room, int flags, struct sockaddr *from,
                                      socklen_t *from_size);

ssize_t __read_chk(int fd, void *buffer, size_t size, size_t room)
{
    if (size > room)
        __chk_fail();
    return read(fd, buffer, size);
}

ssize_t __recv_chk(int fd, void *buffer, size_t size, size_t room, int flags)
{
    if (size > room)
        __chk_fail();
    return recv(fd, buffer, size, flags);
}

ssize_t __recvfrom_chk(int fd, void *buffer, size_t size, size_t room, int flags, struct sockaddr *from,
                       socklen_t *from_size)
{
    if (size > room)
        __chk_fail();
    return recvfrom(fd, buffer, size, flags, from, from_size);
}
