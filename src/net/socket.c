/* A socket's life, waiting for it, and the calls that only pass through to its operations. */
#include "net/socket.h"
#include <stdlib.h>
#include <weft/runtime.h>

void weft__socket_init(weft_socket *socket, const weft__socket_ops *ops, void *state, weft__readiness *readiness,
                       weft__socket_kind kind)
{
    *socket = (weft_socket){ops, state, readiness, weft__simulated(), WEFT__SOCKET_OPEN, kind, .is_embedded = true};
    weft_waitgroup_add(&socket->unclosed, 1);
    if (socket->simulation)
        weft__list_append(&socket->simulation->sockets, &socket->link);
}

weft_socket *weft__socket_new(const weft__socket_ops *ops, void *state, weft__readiness *readiness,
                              weft__socket_kind kind)
{
    weft_socket *socket = malloc(sizeof *socket);
    if (!socket)
        return NULL;
    weft__socket_init(socket, ops, state, readiness, kind);
    socket->is_embedded = false;
    return socket;
}

int weft__socket_begin(weft_ctx *ctx, weft_socket *socket)
{
    if (weft__unlikely(socket->simulation) && !socket->is_below)
        weft__sync_point();
    int err = weft__simulated() != socket->simulation ? -ENOTSUP : weft__ctx_err(ctx);
    if (err)
        return err;
    unsigned users = weft__load_relaxed(&socket->users);
    do {
        if (!(users & WEFT__SOCKET_OPEN)) {
            weft__race_acquire(&socket->kind);
            return WEFT_ECLOSED;
        }
    } while (!atomic_compare_exchange_weak(&socket->users, &users, users + WEFT__SOCKET_USER));
    return 0;
}

int weft__socket_end(weft_socket *socket, int result)
{
    if (weft__unlikely(result == WEFT_ECLOSED))
        weft__race_acquire(&socket->kind);
    weft__race_release(&socket->users);
    if (atomic_fetch_sub(&socket->users, WEFT__SOCKET_USER) == WEFT__SOCKET_USER) {
        weft__race_acquire(&socket->users);
        socket->ops->close(socket->state);
        weft_waitgroup_done(&socket->unclosed);
    }
    return result;
}

int weft__socket_try(weft_socket *socket, int (*attempt)(weft_socket *socket, void *arg), void *arg)
{
    int err = weft__socket_begin(NULL, socket);
    if (err)
        return err;
    if (socket->has_layer)
        weft_pin();
    err = attempt(socket, arg);
    if (socket->has_layer)
        weft_unpin();
    return weft__socket_end(socket, err);
}

int weft__socket_ready(weft_socket *socket, int events)
{
    int result = events & WEFT_READABLE ? socket->ops->ready(socket->state, WEFT_READABLE) : WEFT_EAGAIN;
    if (result != WEFT_EAGAIN)
        WEFT__IF_TSAN(weft__order_input(socket));
    if (result == WEFT_EAGAIN && events & WEFT_WRITABLE)
        result = socket->ops->ready(socket->state, WEFT_WRITABLE);
    return result;
}

static int attempt_ready(weft_socket *socket, void *events)
{
    return weft__socket_ready(socket, *(int *)events);
}

int weft_socket_wait(weft_ctx *ctx, weft_socket *socket, int events)
{
    int err = weft__are_events(events) ? weft__socket_begin(ctx, socket) : -EINVAL;
    return err ? err : weft__socket_end(socket, weft__socket_retry(ctx, socket, events, attempt_ready, &events));
}

static int attempt_accept(weft_socket *listener, void *socket)
{
    int err = listener->kind == WEFT__LISTENER ? listener->ops->accept(listener->state, socket) : -EINVAL;
    if (!err)
        WEFT__IF_TSAN(weft__order_input(listener));
    return err;
}

int weft_socket_accept(weft_ctx *ctx, weft_socket *listener, weft_socket **socket)
{
    *socket = NULL;
    int err = weft__socket_begin(ctx, listener);
    if (err)
        return err;
    return weft__socket_end(listener, weft__socket_retry(ctx, listener, WEFT_READABLE, attempt_accept, socket));
}

static int attempt_close_write(weft_socket *socket, void *arg)
{
    (void)arg;
    WEFT__IF_TSAN(weft__order_output(socket));
    return socket->ops->close_write(socket->state);
}

int weft_socket_close_write(weft_socket *socket)
{
    return weft__socket_try(socket, attempt_close_write, NULL);
}

int weft_socket_set_option(weft_socket *socket, int level, int option, const void *value, size_t size)
{
    int err = weft__socket_begin(NULL, socket);
    return err ? err : weft__socket_end(socket, socket->ops->set_option(socket->state, level, option, value, size));
}

int weft_socket_get_option(weft_socket *socket, int level, int option, void *value, size_t *size)
{
    int err = weft__socket_begin(NULL, socket);
    return err ? err : weft__socket_end(socket, socket->ops->get_option(socket->state, level, option, value, size));
}

int weft_socket_fd(weft_socket *socket)
{
    int err = weft__socket_begin(NULL, socket);
    return err ? err : weft__socket_end(socket, socket->ops->lend ? socket->ops->lend(socket->state) : -ENOTSUP);
}

static int describe(weft_socket *socket, bool peer, char text[WEFT_ADDRESS_SIZE])
{
    text[0] = '\0';
    int err = weft__socket_begin(NULL, socket);
    if (err)
        return err;
    weft__address address;
    err = socket->ops->address(socket->state, peer, &address);
    if (!err)
        weft__address_format(&address, text);
    return weft__socket_end(socket, err);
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
    WEFT__IF_TSAN(weft__order_output(socket));
    weft__race_release(&socket->kind); /* for the calls that find it closed */
    bool was_open = atomic_fetch_and(&socket->users, ~(unsigned)WEFT__SOCKET_OPEN) & WEFT__SOCKET_OPEN;
    weft__readiness_signal(socket->readiness, WEFT__EITHER);
    return weft__socket_end(socket, was_open ? 0 : WEFT_ECLOSED);
}

void weft_socket_free(weft_socket *socket)
{
    if (!socket)
        return;
    weft_socket_close(socket);
    weft_waitgroup_wait(NULL, &socket->unclosed);
    if (socket->simulation)
        weft__list_remove(&socket->simulation->sockets, &socket->link);
    bool is_embedded = socket->is_embedded;
    (socket->ops->free)(socket->state);
    if (!is_embedded)
        free(socket);
}
