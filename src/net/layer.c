/* The operations of a socket that has a layer on top. */
#include "net/layer.h"
#include <stdlib.h>

/* A writer that needs input does not wait in the poller, so its next try must ask the kernel. */
static int writing_result(weft__layered *self, int err)
{
    if (err != -EINPROGRESS)
        return err;
    weft__socket_refresh(self->below);
    return WEFT__TRY_LATER;
}

static int layer_read(void *state, void *buffer, size_t size, size_t *count)
{
    weft__layered *self = state;
    return self->layer->read(self->state, buffer, size, count);
}

static int layer_write(void *state, const struct iovec *parts, size_t n, size_t *count)
{
    weft__layered *self = state;
    return self->ended ? -EPIPE : writing_result(self, self->layer->write(self->state, parts, n, count));
}

int weft__layer_flush(void *state)
{
    weft__layered *self = state;
    int err = self->layer->flush ? writing_result(self, self->layer->flush(self->state)) : 0;
    if (!err && self->below->has_layer)
        err = self->below->ops->flush(self->below->state);
    if (!err && self->write_failed)
        self->write_failed = false;
    return err;
}

static int layer_ready(void *state, int event)
{
    weft__layered *self = state;
    int err = event == WEFT_READABLE ? self->layer->readable(self->state) : weft__layer_flush(self);
    if (!err && event == WEFT_WRITABLE)
        return weft__socket_ready(self->below, event);
    return err == WEFT_EAGAIN ? err : 0;
}

static int layer_address(void *state, bool peer, weft__address *address)
{
    weft_socket *below = ((weft__layered *)state)->below;
    return below->ops->address(below->state, peer, address);
}

static int layer_set_option(void *state, int level, int option, const void *value, size_t size)
{
    return weft_socket_set_option(((weft__layered *)state)->below, level, option, value, size);
}

static int layer_get_option(void *state, int level, int option, void *value, size_t *size)
{
    return weft_socket_get_option(((weft__layered *)state)->below, level, option, value, size);
}

static const weft__socket_ops layer_ops = {.read = layer_read,
                                           .write = layer_write,
                                           .flush = weft__layer_flush,
                                           .flush_later = weft__layer_flush_later,
                                           .close_write = weft__layer_close_write,
                                           .ready = layer_ready,
                                           .address = layer_address,
                                           .set_option = layer_set_option,
                                           .get_option = layer_get_option,
                                           .close = weft__layer_close,
                                           .free = weft__layer_free};

static int push(weft_socket *socket, const weft_layer *layer, void *state, weft_socket **below)
{
    if (socket->users >= 2 * WEFT__SOCKET_USER)
        return -EBUSY;
    weft__layered *self = malloc(sizeof *self);
    *below = self ? weft__socket_new(socket->ops, socket->state, socket->readiness, WEFT__STREAM) : NULL;
    if (!*below) {
        free(self);
        return -ENOMEM;
    }
    (*below)->is_below = true;
    (*below)->above = self;
    (*below)->has_layer = socket->has_layer;
    socket->has_layer = true;
    *self = (weft__layered){layer, state, *below, .users = 1, .references = 1};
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

int weft_layer_hold(weft_socket *socket)
{
    return weft__socket_begin(NULL, socket);
}

void weft_layer_release(weft_socket *socket)
{
    weft__socket_end(socket, 0);
}

void *weft_layer_state(const weft_socket *socket, const weft_layer *layer)
{
    while (socket->has_layer) {
        const weft__layered *self = socket->state;
        if (self->layer == layer)
            return self->state;
        socket = self->below;
    }
    return NULL;
}
