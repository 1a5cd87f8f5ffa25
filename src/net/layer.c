/* The operations of a socket that has a layer on top.
 *
 * Neither a close nor weft_socket_close_write() waits, but the layer's last bytes may find no room. A task then sends
 * them, and keeps the layer and the socket below alive until it has, or until LINGER after the close. */
#include "net/socket.h"
#include <stdlib.h>
#include <weft/weft.h>

#define LINGER (5 * WEFT_SECOND)

typedef struct layered {
    const weft_layer *layer;
    void *state;
    weft_socket *below;
    _Atomic bool ended;
    _Atomic bool closed;
    _Atomic int users;      /* of the socket below: the open socket, and the task */
    _Atomic int references; /* to this: the socket, and the task */
} layered;

static int layer_read(void *state, void *buffer, size_t size, size_t *count)
{
    layered *self = state;
    return self->layer->read(self->state, buffer, size, count);
}

static int layer_write(void *state, const struct iovec *parts, size_t n, size_t *count)
{
    layered *self = state;
    return self->ended ? -EPIPE : self->layer->write(self->state, parts, n, count);
}

static int layer_flush(void *state)
{
    layered *self = state;
    int err = self->layer->flush ? self->layer->flush(self->state) : 0;
    return err || !self->below->ops->flush ? err : self->below->ops->flush(self->below->state);
}

static int layer_ready(void *state, int event)
{
    layered *self = state;
    int err = event == WEFT_READABLE ? self->layer->readable(self->state) : layer_flush(self);
    if (!err && event == WEFT_WRITABLE)
        return weft__socket_ready(self->below, event);
    return err == WEFT_EAGAIN ? err : 0;
}

static int layer_address(void *state, bool peer, weft__address *address)
{
    weft_socket *below = ((layered *)state)->below;
    return below->ops->address(below->state, peer, address);
}

static int layer_set_option(void *state, int level, int option, const void *value, size_t size)
{
    return weft_socket_set_option(((layered *)state)->below, level, option, value, size);
}

static int layer_get_option(void *state, int level, int option, void *value, size_t *size)
{
    return weft_socket_get_option(((layered *)state)->below, level, option, value, size);
}

static void stop_using(layered *self)
{
    if (--self->users == 0)
        weft_socket_close(self->below);
}

static void layer_free(void *state)
{
    layered *self = state;
    if (--self->references)
        return;
    if (self->layer->free)
        self->layer->free(self->state);
    weft_socket_free(self->below);
    free(self);
}

/* The close signals an edge, so this sees it. */
static int flush_until_closed(weft_socket *below, void *state)
{
    (void)below;
    return ((layered *)state)->closed ? WEFT_ECLOSED : layer_flush(state);
}

static int flush_anyway(weft_socket *below, void *state)
{
    (void)below;
    return layer_flush(state);
}

static int send_last_bytes(weft_ctx *ctx, void *arg)
{
    layered *self = arg;
    int err = weft__socket_persist(ctx, self->below, WEFT_WRITABLE, flush_until_closed, self);
    weft_ctx *linger = err == WEFT_ECLOSED ? weft_ctx_with_timeout(ctx, LINGER) : NULL;
    if (linger)
        err = weft__socket_persist(linger, self->below, WEFT_WRITABLE, flush_anyway, self);
    weft_ctx_free(linger);
    if (!err)
        weft_socket_close_write(self->below);
    stop_using(self);
    layer_free(self);
    return 0;
}

static int layer_close_write(void *state)
{
    layered *self = state;
    if (atomic_exchange(&self->ended, true))
        return 0;
    int err = self->layer->end ? self->layer->end(self->state) : 0;
    if (err || (err = layer_flush(self)) != WEFT_EAGAIN)
        return err ? err : weft_socket_close_write(self->below);
    self->users++;
    self->references++;
    err = weft_go_with(NULL, send_last_bytes, self, &(weft_task_options){.name = "end of a stream"});
    if (err) {
        self->users--;
        self->references--;
    }
    return err;
}

/* A stream whose last write did not get through gets no proper end, so the peer can tell that it was cut. */
static void layer_close(void *state)
{
    layered *self = state;
    weft_pin(); /* the layer may wait for its lock, and a close keeps its thread */
    if (!self->ended && layer_flush(self) == 0)
        layer_close_write(self);
    weft_unpin();
    self->closed = true;
    weft__readiness_signal(self->below->readiness, WEFT_WRITABLE);
    stop_using(self);
}

static const weft__socket_ops layer_ops = {.read = layer_read,
                                           .write = layer_write,
                                           .flush = layer_flush,
                                           .close_write = layer_close_write,
                                           .ready = layer_ready,
                                           .address = layer_address,
                                           .set_option = layer_set_option,
                                           .get_option = layer_get_option,
                                           .close = layer_close,
                                           .free = layer_free};

static int push(weft_socket *socket, const weft_layer *layer, void *state, weft_socket **below)
{
    if (socket->users >= 2 * WEFT__SOCKET_USER)
        return -EBUSY;
    layered *self = malloc(sizeof *self);
    *below = self ? weft__socket_new(socket->ops, socket->state, socket->readiness, WEFT__STREAM) : NULL;
    if (!*below) {
        free(self);
        return -ENOMEM;
    }
    (*below)->is_below = true;
    (*below)->has_layer = socket->has_layer;
    socket->has_layer = true;
    *self = (layered){layer, state, *below, .users = 1, .references = 1};
    socket->ops = &layer_ops;
    socket->state = self;
    return 0;
}

int weft_layer_push(weft_socket *socket, const weft_layer *layer, void *state, weft_socket **below)
{
    *below = NULL;
    if (socket->kind != WEFT__STREAM || !layer->read || !layer->readable || !layer->write)
        return -EINVAL;
    int err = weft__socket_begin(NULL, socket);
    return err ? err : weft__socket_end(socket, push(socket, layer, state, below));
}

void *weft_layer_state(const weft_socket *socket, const weft_layer *layer)
{
    while (socket->has_layer) {
        const layered *self = socket->state;
        if (self->layer == layer)
            return self->state;
        socket = self->below;
    }
    return NULL;
}
