/* What a program does with a stream, and with a listener. The results are those of Linux. */
#include "simnet/endpoint.h"
#include "simnet/events.h"
#include <stdlib.h>
#include <string.h>

enum { MAX_PIECES = 4 /* of one write */ };

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static size_t room(const weft__endpoint *self)
{
    return self->buffer - least(self->unread, self->buffer);
}

bool weft__stream_is_ready(const weft__endpoint *self, int event)
{
    if (self->kind == WEFT__LISTENER)
        return event == WEFT_READABLE && self->backlog.first;
    return self->is_over ||
           (event == WEFT_READABLE ? self->received.first || self->got_fin : room(self) || self->sent_fin);
}

static size_t take_received(weft__endpoint *self, char *buffer, size_t size)
{
    size_t there = 0;
    for (const weft__link *link = self->received.first; link && there < size; link = link->next)
        there += WEFT__CONTAINER_OF(link, weft__packet, link)->size;
    size = weft__draw_piece(least(there, size));
    for (size_t done = 0; done < size;) {
        weft__packet *packet = weft__first_packet(&self->received);
        size_t count = least(packet->size, size - done);
        WEFT__UNSEEN(memcpy(buffer + done, packet->bytes, count));
        done += count;
        packet->bytes += count;
        packet->size -= count;
        if (!packet->size) {
            weft__list_pop(&self->received);
            free(packet);
        }
    }
    return size;
}

int weft__stream_read(void *state, void *buffer, size_t size, size_t *count)
{
    weft__endpoint *self = state;
    if (!self->received.first) {
        if (self->got_fin && !self->crashed)
            return 0;
        return self->is_over ? weft__endpoint_take_error(self) : WEFT_EAGAIN;
    }
    weft__simnet_enter();
    *count = take_received(self, buffer, size);
    if (self->other) {
        self->other->unread -= *count;
        weft__readiness_signal(&self->other->readiness, WEFT_WRITABLE);
    }
    return weft__simnet_leave(0);
}

int weft__stream_write(void *state, const struct iovec *parts, size_t n, size_t *count)
{
    weft__endpoint *self = state;
    if (self->is_over || self->sent_fin)
        return self->error ? weft__endpoint_take_error(self) : -EPIPE;
    size_t size = least(weft__total_size(parts, n), room(self));
    if (!size)
        return WEFT_EAGAIN;
    weft__simnet_enter();
    for (int pieces = 1; *count < size && !self->is_over; pieces++) {
        size_t piece = pieces < MAX_PIECES ? weft__draw_piece(size - *count) : size - *count;
        weft__packet *packet = malloc(sizeof *packet + piece);
        if (!packet)
            break;
        *packet = (weft__packet){.bytes = (char *)(packet + 1), .size = piece};
        weft__gather(packet->bytes, parts, *count, piece);
        *count += piece;
        self->unread += piece;
        weft__transmit(self, packet, WEFT__DATA);
    }
    return weft__simnet_leave(*count ? 0 : -ENOMEM);
}

static void send_fin(weft__endpoint *self)
{
    if (self->sent_fin || self->is_over)
        return;
    self->sent_fin = true;
    weft__transmit(self, &self->fin, WEFT__FIN);
    weft__readiness_signal(&self->readiness, WEFT_WRITABLE);
}

int weft__stream_close_write(void *state)
{
    weft__endpoint *self = state;
    if (self->crashed)
        return self->error;
    if (self->kind != WEFT__STREAM || self->is_over)
        return self->kind == WEFT__LISTENER || weft__is_unix(&self->local) ? 0 : -ENOTCONN;
    weft__simnet_enter();
    send_fin(self);
    return weft__simnet_leave(0);
}

/* The peer of a Unix socket knows at once that nobody reads any more. */
static void close_stream(weft__endpoint *self, bool abruptly)
{
    self->closed = true;
    weft__packets_drop(&self->received);
    if (!self->connected && !self->other)
        weft__stream_fail(self, 0);
    if (!abruptly)
        send_fin(self);
    if (abruptly || weft__is_unix(&self->local))
        weft__send_reset(self);
}

void weft__stream_close(weft__endpoint *self)
{
    close_stream(self, self->received.first || weft__endpoint_closes_abruptly(self));
}

int weft__stream_accept(void *state, weft_socket **socket)
{
    weft__endpoint *self = state;
    if (self->crashed || !self->backlog.first)
        return self->crashed ? self->error : WEFT_EAGAIN;
    weft__simnet_enter();
    int err = weft__endpoint_wrap(WEFT__CONTAINER_OF(self->backlog.first, weft__endpoint, backlog_link), socket);
    if (!err) {
        weft__list_pop(&self->backlog);
        self->backlog_room++;
    }
    return weft__simnet_leave(err);
}

void weft__listener_close(weft__endpoint *self)
{
    for (weft__link *link; (link = weft__list_pop(&self->backlog));) {
        weft__endpoint *waiting = WEFT__CONTAINER_OF(link, weft__endpoint, backlog_link);
        close_stream(waiting, true);
        weft__endpoint_release(waiting);
    }
}
