/* An endpoint's life, and the table of operations for a simulated socket. */
#include "simnet/endpoint.h"
#include "simnet/events.h"
#include <stdlib.h>
#include <string.h>

weft__endpoint *weft__endpoint_new(weft__host *host, weft__socket_kind kind)
{
    weft__endpoint *self = malloc(sizeof *self);
    if (!self)
        return NULL;
    weft__simnet *net = weft__simnet_here();
    *self = (weft__endpoint){
        .readiness.number = ++net->endpoints_made, .kind = kind, .host = host, .buffer = weft__draw_buffer()};
    weft__list_append(&net->endpoints, &self->link);
    return self;
}

void weft__packets_drop(weft__list *packets)
{
    for (weft__packet *packet; (packet = weft__first_packet(packets));) {
        weft__list_pop(packets);
        if (packet->kind == WEFT__DATA)
            free(packet);
    }
}

/* Drops what it has sent and received, and its address. */
static void empty(weft__endpoint *self)
{
    weft__unbind(self);
    if (self->kind == WEFT__DATAGRAMS)
        weft__datagrams_recall(self);
    else
        weft__stream_fail(self, 0);
    weft__packets_drop(&self->received);
}

void weft__endpoint_free(weft__endpoint *self)
{
    empty(self);
    for (weft__link *option; (option = weft__list_pop(&self->options));)
        free(option);
    weft__list_remove(&weft__simnet_here()->endpoints, &self->link);
    free(self);
}

void weft__endpoint_release(weft__endpoint *self)
{
    self->released = true;
    if (!self->sending.first)
        weft__endpoint_free(self);
}

void weft__endpoint_crash(weft__endpoint *self)
{
    empty(self);
    self->crashed = true;
    self->error = -ENETDOWN;
    weft__readiness_signal(&self->readiness, WEFT__EITHER);
    if (self->released)
        weft__endpoint_free(self);
}

int weft__endpoint_take_error(weft__endpoint *self)
{
    int error = self->error;
    if (!self->crashed)
        self->error = 0;
    return error;
}

size_t weft__total_size(const struct iovec *parts, size_t n)
{
    size_t total = 0;
    for (size_t i = 0; i < n; i++)
        total += parts[i].iov_len;
    return total;
}

void weft__gather(char *to, const struct iovec *parts, size_t skip, size_t size)
{
    for (; size; parts++) {
        if (skip >= parts->iov_len) {
            skip -= parts->iov_len;
            continue;
        }
        size_t count = parts->iov_len - skip < size ? parts->iov_len - skip : size;
        WEFT__UNSEEN(memcpy(to, (char *)parts->iov_base + skip, count));
        to += count;
        size -= count;
        skip = 0;
    }
}

static int endpoint_connected(void *state)
{
    weft__endpoint *self = state;
    return self->connected ? 0 : self->error ? self->error : WEFT_EAGAIN;
}

static int endpoint_ready(void *state, int event)
{
    weft__endpoint *self = state;
    bool ready =
        self->kind == WEFT__DATAGRAMS ? weft__datagram_is_ready(self, event) : weft__stream_is_ready(self, event);
    return ready || self->error ? 0 : WEFT_EAGAIN;
}

static int endpoint_address(void *state, bool peer, weft__address *address)
{
    weft__endpoint *self = state;
    *address = peer ? self->peer : self->local;
    return peer && (!self->peer.length || (self->is_over && !weft__is_unix(address))) ? -ENOTCONN : 0;
}

static void endpoint_close(void *state)
{
    weft__endpoint *self = state;
    weft__simnet_enter();
    weft__unbind(self);
    if (self->kind == WEFT__STREAM)
        weft__stream_close(self);
    else if (self->kind == WEFT__LISTENER)
        weft__listener_close(self);
    else
        weft__datagram_close(self);
    weft__leave();
}

static void endpoint_free(void *state)
{
    weft__simnet_enter();
    weft__endpoint_release(state);
    weft__leave();
}

int weft__endpoint_wrap(weft__endpoint *self, weft_socket **socket)
{
    static const weft__socket_ops ops = {.read = weft__stream_read,
                                         .write = weft__stream_write,
                                         .close_write = weft__stream_close_write,
                                         .connected = endpoint_connected,
                                         .accept = weft__stream_accept,
                                         .receive = weft__datagram_receive,
                                         .send = weft__datagram_send,
                                         .ready = endpoint_ready,
                                         .address = endpoint_address,
                                         .set_option = weft__endpoint_set_option,
                                         .get_option = weft__endpoint_get_option,
                                         .close = endpoint_close,
                                         .free = endpoint_free};
    *socket = weft__socket_new(&ops, self, &self->readiness, self->kind);
    return *socket ? 0 : -ENOMEM;
}
