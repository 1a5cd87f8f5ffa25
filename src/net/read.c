/* Reading bytes and datagrams from any socket. */
#include "net/socket.h"

typedef struct reading {
    void *buffer;
    size_t size, *count;
    weft__address *from; /* may be NULL */
} reading;

static WEFT__NOINLINE int receive_datagram(weft_socket *socket, const reading *call)
{
    weft__address unwanted;
    return socket->ops->receive(socket->state, call->buffer, call->size, call->count,
                                call->from ? call->from : &unwanted);
}

WEFT__INLINE int read_once(weft_socket *socket, reading *call)
{
    if (socket->kind == WEFT__DATAGRAMS)
        return receive_datagram(socket, call);
    if (socket->kind == WEFT__LISTENER)
        return -ENOTCONN;
    return call->size ? socket->ops->read(socket->state, call->buffer, call->size, call->count) : 0;
}

static inline int attempt_read(weft_socket *socket, void *arg)
{
    int result = read_once(socket, arg);
    if (result != WEFT_EAGAIN)
        WEFT__IF_TSAN(weft__order_input(socket));
    return result;
}

WEFT__INLINE int read_waiting(weft_ctx *ctx, weft_socket *socket, reading *call)
{
    int err = weft__socket_begin(ctx, socket);
    return err ? err : weft__socket_end(socket, weft__socket_retry(ctx, socket, WEFT_READABLE, attempt_read, call));
}

int weft_socket_read(weft_ctx *ctx, weft_socket *socket, void *buffer, size_t size, size_t *count)
{
    *count = 0;
    return read_waiting(ctx, socket, &(reading){buffer, size, count, NULL});
}

static int attempt_read_now(weft_socket *socket, void *arg)
{
    if (!socket->is_below) /* a layer's caller has done it, or will wait */
        weft__socket_refresh(socket);
    return attempt_read(socket, arg);
}

int weft_socket_try_read(weft_socket *socket, void *buffer, size_t size, size_t *count)
{
    *count = 0;
    return weft__socket_try(socket, attempt_read_now, &(reading){buffer, size, count, NULL});
}

int weft_socket_receive_from(weft_ctx *ctx, weft_socket *socket, void *buffer, size_t size, size_t *count,
                             char from[WEFT_ADDRESS_SIZE])
{
    *count = 0;
    if (from)
        from[0] = '\0';
    if (socket->kind != WEFT__DATAGRAMS)
        return -EPROTOTYPE;
    weft__address sender = {0};
    int err = read_waiting(ctx, socket, &(reading){buffer, size, count, &sender});
    if (from && sender.length)
        weft__address_format(&sender, from);
    return err;
}
