/* The write and send families. */
#include "wait.h"
#include <limits.h>
#include <sys/sendfile.h>
#include <sys/socket.h>
#include <unistd.h>

/* With these flags, a non-blocking attempt followed by a blocking call for the rest would differ from one call. */
#define IN_ONE_CALL (MSG_OOB | MSG_FASTOPEN | MSG_ZEROCOPY)

typedef struct send_args {
    int fd;
    const struct msghdr *message;
    int flags;
    bool is_plain; /* one buffer is all that the caller gave, so the faster send() will do */
    size_t sent;
} send_args;

static ssize_t call_sendmsg(void *arguments)
{
    const send_args *args = arguments;
    const struct iovec *part = args->message->msg_iov;
    return args->is_plain ? NEXT(send)(args->fd, part->iov_base, part->iov_len, args->flags)
                          : NEXT(sendmsg)(args->fd, args->message, args->flags);
}

/* Control data went with the first byte. A call that has sent something reports no error, and raises no SIGPIPE. */
static size_t send_more(const send_args *args, struct iovec *parts, size_t count)
{
    struct msghdr more = {.msg_iov = parts, .msg_iovlen = count};
    ssize_t sent = NEXT(sendmsg)(args->fd, &more, args->flags | MSG_NOSIGNAL);
    return sent > 0 ? (size_t)sent : 0;
}

static ssize_t send_rest(void *arguments)
{
    const send_args *args = arguments;
    struct iovec *part = args->message->msg_iov, *end = part + args->message->msg_iovlen;
    size_t offset = args->sent;
    while (offset >= part->iov_len)
        offset -= part++->iov_len;
    struct iovec begun = {(char *)part->iov_base + offset, part->iov_len - offset};
    size_t sent = send_more(args, &begun, 1);
    if (sent == begun.iov_len && ++part < end)
        sent += send_more(args, part, (size_t)(end - part));
    return (ssize_t)(args->sent + sent);
}

static ssize_t transmit(int fd, const struct msghdr *message, int flags, bool is_plain)
{
    send_args args = {fd, message, flags, is_plain, 0};
    weft__call call = {call_sendmsg, &args, {.fd = fd, .events = WEFT_WRITABLE}};
    if (flags & IN_ONE_CALL)
        return weft__posix_block_unless_ready(call, true);

    int saved = errno;
    ssize_t sent = call_sendmsg(&(send_args){fd, message, flags | MSG_DONTWAIT, is_plain, 0});
    /* With TCP_FASTOPEN_CONNECT, the first write makes the connection. */
    bool is_over = sent < 0 ? errno != EAGAIN && errno != EINPROGRESS
                            : (size_t)sent >= weft__posix_total_size(message->msg_iov, message->msg_iovlen);
    if (is_over || !weft__posix_is_blocking(fd))
        return sent;
    if (sent > 0) {
        args.sent = (size_t)sent;
        call.function = send_rest;
    }
    sent = weft__posix_block(call);
    if (sent >= 0)
        errno = saved;
    return sent;
}

static ssize_t call_writev(void *arguments)
{
    const send_args *args = arguments;
    const struct iovec *parts = args->message->msg_iov;
    int count = (int)args->message->msg_iovlen;
    return count == 1 ? NEXT(write)(args->fd, parts->iov_base, parts->iov_len) : NEXT(writev)(args->fd, parts, count);
}

static ssize_t write_parts(int fd, const struct iovec *parts, int count)
{
    struct msghdr message = {.msg_iov = (struct iovec *)parts, .msg_iovlen = (size_t)count};
    send_args args = {.fd = fd, .message = &message};
    weft__descriptor_kind kind = weft__posix_seems_socket(fd) ? WEFT__SOCKET : weft__posix_kind_of(fd);
    if (kind == WEFT__SOCKET) {
        int saved = errno;
        ssize_t sent = transmit(fd, &message, 0, count == 1);
        if (sent >= 0 || errno != ENOTSOCK)
            return sent;
        errno = saved;
        kind = weft__posix_kind_of(fd);
    }
    if (kind == WEFT__FILE)
        return call_writev(&args);
    weft__call call = {call_writev, &args, {.fd = fd, .events = WEFT_WRITABLE}};
    return weft__posix_block_unless_ready(call, weft__posix_total_size(parts, (size_t)count) > PIPE_BUF);
}

WEFT__OVERRIDE ssize_t write(int fd, const void *data, size_t size)
{
    if (!size || !weft__is_managed())
        return NEXT(write)(fd, data, size);
    return write_parts(fd, &(struct iovec){(void *)data, size}, 1);
}

WEFT__OVERRIDE ssize_t writev(int fd, const struct iovec *parts, int count)
{
    if (!weft__is_managed() || !weft__posix_total_size(parts, (size_t)count))
        return NEXT(writev)(fd, parts, count);
    return write_parts(fd, parts, count);
}

WEFT__OVERRIDE ssize_t send(int fd, const void *data, size_t size, int flags)
{
    if (flags & MSG_DONTWAIT || !weft__is_managed())
        return NEXT(send)(fd, data, size, flags);
    struct iovec part = {(void *)data, size};
    return transmit(fd, &(struct msghdr){.msg_iov = &part, .msg_iovlen = 1}, flags, true);
}

WEFT__OVERRIDE ssize_t sendto(int fd, const void *data, size_t size, int flags, const struct sockaddr *to,
                              socklen_t to_size)
{
    if (flags & MSG_DONTWAIT || !weft__is_managed())
        return NEXT(sendto)(fd, data, size, flags, to, to_size);
    struct iovec part = {(void *)data, size};
    struct msghdr message = {.msg_name = (void *)to, .msg_namelen = to_size, .msg_iov = &part, .msg_iovlen = 1};
    return transmit(fd, &message, flags, !to);
}

WEFT__OVERRIDE ssize_t sendmsg(int fd, const struct msghdr *message, int flags)
{
    if (flags & MSG_DONTWAIT || !message || !weft__is_managed())
        return NEXT(sendmsg)(fd, message, flags);
    return transmit(fd, message, flags, false);
}

typedef struct sendmmsg_args {
    int fd;
    struct mmsghdr *messages;
    unsigned count;
    int flags;
} sendmmsg_args;

static ssize_t call_sendmmsg(void *arguments)
{
    const sendmmsg_args *args = arguments;
    return NEXT(sendmmsg)(args->fd, args->messages, args->count, args->flags);
}

WEFT__OVERRIDE int sendmmsg(int fd, struct mmsghdr *messages, unsigned count, int flags)
{
    sendmmsg_args args = {fd, messages, count, flags};
    if (flags & MSG_DONTWAIT || !weft__is_managed())
        return (int)call_sendmmsg(&args);
    weft__call call = {call_sendmmsg, &args, {.fd = fd, .events = WEFT_WRITABLE}};
    return (int)weft__posix_block_unless_ready(call, false);
}

typedef struct sendfile_args {
    int to, from;
    off_t *offset;
    size_t size;
} sendfile_args;

static ssize_t call_sendfile(void *arguments)
{
    const sendfile_args *args = arguments;
    return NEXT(sendfile)(args->to, args->from, args->offset, args->size);
}

WEFT__OVERRIDE ssize_t sendfile(int to, int from, off_t *offset, size_t size)
{
    sendfile_args args = {to, from, offset, size};
    if (!weft__is_managed() || !weft__posix_is_blocking(to) || weft__posix_kind_of(to) == WEFT__FILE)
        return call_sendfile(&args);
    weft__call call = {call_sendfile, &args, {.fd = to, .events = WEFT_WRITABLE}};
    return weft__posix_block_unless_ready(call, size > PIPE_BUF);
}

WEFT__OVERRIDE ssize_t sendfile64(int to, int from, off64_t *offset, size_t size) __attribute__((alias("sendfile")));
