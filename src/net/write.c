/* Writing bytes, files and datagrams to any socket. */
#include "net/network.h"
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

/* A file is sent in steps, so that a cancellation or a close is noticed between them. */
enum { COPY_SIZE = 64 << 10, FILE_STEP = 1 << 20 };

typedef struct writing {
    const struct iovec *parts; /* those that are left */
    size_t n;
    size_t skip; /* bytes from the start of them that are written */
    size_t done;
    const weft__address *to;
    weft_ctx *ctx;
} writing;

static struct iovec part_of(const void *data, size_t size)
{
    return (struct iovec){(void *)(uintptr_t)data, size}; /* NOLINT(performance-no-int-to-ptr) */
}

static int flush(weft_socket *socket)
{
    return socket->ops->flush ? socket->ops->flush(socket->state) : 0;
}

/* Between the steps of a long write, which never waits if the peer keeps up. */
static int reason_to_stop(weft_ctx *ctx, const weft_socket *socket)
{
    return weft__socket_is_open(socket) ? weft__ctx_err(ctx) : WEFT_ECLOSED;
}

static int send_datagram(weft_socket *socket, writing *call)
{
    int err = socket->ops->send(socket->state, call->parts, call->n, call->to);
    for (size_t i = 0; !err && i < call->n; i++)
        call->done += call->parts[i].iov_len;
    return err;
}

static int attempt_write(weft_socket *socket, void *arg)
{
    writing *call = arg;
    WEFT__IF_TSAN(weft__order_output(socket));
    if (socket->kind == WEFT__DATAGRAMS)
        return send_datagram(socket, call);
    if (socket->kind == WEFT__LISTENER)
        return -ENOTCONN;
    for (;;) {
        for (; call->n && call->skip >= call->parts->iov_len; call->n--)
            call->skip -= call->parts++->iov_len;
        if (!call->n)
            return flush(socket);
        int err = call->done ? reason_to_stop(call->ctx, socket) : 0;
        if (err)
            return err;
        /* The caller's parts cannot be changed, so the rest of a half-written one goes alone. */
        struct iovec rest = {(char *)call->parts->iov_base + call->skip, call->parts->iov_len - call->skip};
        size_t n = call->n < IOV_MAX ? call->n : IOV_MAX;
        size_t count = 0;
        err = socket->ops->write(socket->state, call->skip ? &rest : call->parts, call->skip ? 1 : n, &count);
        if (err)
            return err;
        call->skip += count;
        call->done += count;
    }
}

static int write_waiting(weft_ctx *ctx, weft_socket *socket, writing *call, size_t *written)
{
    int err = weft__socket_begin(ctx, socket);
    if (!err) {
        err = weft__socket_retry(ctx, socket, WEFT_WRITABLE, attempt_write, call);
        int lost = err && socket->ops->flush_later ? socket->ops->flush_later(socket->state, true) : 0;
        err = weft__socket_end(socket, lost ? lost : err);
    }
    if (written)
        *written = call->done;
    return err;
}

/* Its callees are inlined, since the CPU mispredicts each return that follows a system call. */
__attribute__((flatten)) int weft_socket_write(weft_ctx *ctx, weft_socket *socket, const void *data, size_t size,
                                               size_t *written)
{
    struct iovec part = part_of(data, size);
    return write_waiting(ctx, socket, &(writing){.parts = &part, .n = 1, .ctx = ctx}, written);
}

int weft_socket_writev(weft_ctx *ctx, weft_socket *socket, const struct iovec *parts, size_t n, size_t *written)
{
    return write_waiting(ctx, socket, &(writing){.parts = parts, .n = n, .ctx = ctx}, written);
}

static int attempt_write_now(weft_socket *socket, void *arg)
{
    writing *call = arg;
    int err = attempt_write(socket, call);
    if (!weft__would_wait(err))
        return err;
    if (!call->done)
        return WEFT_EAGAIN;
    return socket->ops->flush_later ? socket->ops->flush_later(socket->state, false) : 0;
}

int weft_socket_try_write(weft_socket *socket, const void *data, size_t size, size_t *count)
{
    struct iovec part = part_of(data, size);
    writing call = {.parts = &part, .n = 1};
    int err = weft__socket_try(socket, attempt_write_now, &call);
    *count = call.done;
    return err;
}

/* Sends to the first of the addresses that the socket's family can reach. */
static int send_to_any(weft_ctx *ctx, weft_socket *socket, struct iovec part, const weft__addresses *found)
{
    int err = -EAFNOSUPPORT;
    for (size_t i = 0; i < found->count && !weft__is_informative(err); i++) {
        writing call = {.parts = &part, .n = 1, .to = &found->at[i]};
        err = weft__socket_retry(ctx, socket, WEFT_WRITABLE, attempt_write, &call);
    }
    return err;
}

int weft_socket_send_to(weft_ctx *ctx, weft_socket *socket, const void *data, size_t size, const char *address)
{
    if (socket->kind != WEFT__DATAGRAMS)
        return -EPROTOTYPE;
    if (!address)
        return weft_socket_write(ctx, socket, data, size, NULL);
    int err = weft__socket_begin(ctx, socket);
    if (err)
        return err;
    weft__ctx_hold(ctx);
    weft__addresses found = {0};
    err = weft__resolve(ctx, address, false, &found);
    if (!err)
        err = send_to_any(ctx, socket, part_of(data, size), &found);
    weft__addresses_free(&found);
    weft__ctx_drop(ctx);
    return weft__socket_end(socket, err);
}

typedef struct file_range {
    int fd;
    uint64_t offset;
    size_t size, done;
} file_range;

static size_t next_step(const file_range *range, size_t most)
{
    return range->size - range->done < most ? range->size - range->done : most;
}

static int attempt_send_file(weft_socket *socket, void *arg)
{
    file_range *range = arg;
    size_t count = 0;
    WEFT__IF_TSAN(weft__order_output(socket));
    int err = socket->ops->send_file(socket->state, range->fd, range->offset + range->done, next_step(range, FILE_STEP),
                                     &count);
    range->done += count;
    return err || count ? err : -ENODATA;
}

static int copy_file(weft_ctx *ctx, weft_socket *socket, file_range *range)
{
    char *buffer = malloc(next_step(range, COPY_SIZE));
    int err = buffer ? 0 : -ENOMEM;
    while (!err && range->done < range->size) {
        ssize_t got = pread(range->fd, buffer, next_step(range, COPY_SIZE), (off_t)(range->offset + range->done));
        size_t count = 0;
        if (got > 0)
            err = weft_socket_write(ctx, socket, buffer, (size_t)got, &count);
        else if (!got || errno != EINTR)
            err = got ? -errno : -ENODATA;
        range->done += count;
    }
    free(buffer);
    return err;
}

static int send_file(weft_ctx *ctx, weft_socket *socket, file_range *range)
{
    int err = range->size && !socket->ops->send_file ? -EINVAL : 0;
    while (!err && range->done < range->size) {
        err = reason_to_stop(ctx, socket);
        if (!err)
            err = weft__socket_retry(ctx, socket, WEFT_WRITABLE, attempt_send_file, range);
    }
    return err == -EINVAL ? copy_file(ctx, socket, range) : err;
}

int weft_socket_sendfile(weft_ctx *ctx, weft_socket *socket, int fd, uint64_t offset, size_t size, size_t *written)
{
    file_range range = {fd, offset, size, 0};
    int err = socket->kind != WEFT__STREAM ? -EPROTOTYPE : weft__socket_begin(ctx, socket);
    if (!err) {
        weft__ctx_hold(ctx);
        err = weft__socket_end(socket, send_file(ctx, socket, &range));
        weft__ctx_drop(ctx);
    }
    if (written)
        *written = range.done;
    return err;
}
