/* How a stream's packets travel. They arrive in order, so only the first in `sending` has an event. One that cannot
 * arrive is tried again at the intervals of Linux's TCP, until the sender gives up as that would. */
#include "os/clock.h"
#include "simnet/endpoint.h"
#include "simnet/events.h"
#include "simnet/hosts.h"

#define FIRST_SYN_TIMEOUT WEFT_SECOND
#define FIRST_TIMEOUT (200 * WEFT_MS)
#define LONGEST_TIMEOUT (120 * WEFT_SECOND)
enum { SYN_RETRIES = 6 /* 127 s in all */, RETRIES = 15 /* 924.6 s */ };

static void queue(weft__endpoint *self, weft__packet *packet, weft__packet_kind kind);

void weft__stream_fail(weft__endpoint *self, int error)
{
    if (self->is_over)
        return;
    self->is_over = true;
    self->error = error == -ECONNRESET && self->got_fin ? -EPIPE : error;
    weft__packets_drop(&self->sending);
    weft__net_event_set(&self->delivery, WEFT_FOREVER);
    weft__net_event_set(&self->probes, WEFT_FOREVER);
    weft__readiness_signal(&self->readiness, WEFT__EITHER);
    weft__endpoint *other = self->other;
    self->other = NULL;
    if (!other)
        return;
    other->other = NULL;
    weft__probes_check(other);
    /* A dialler that never got the answer is still sending its SYN, and has for as long as this end has tried. */
    if (!other->connected && !other->closed) {
        other->retries = self->retries;
        queue(other, &other->opening, WEFT__SYN);
    }
}

/* False if the listener has no room, or there is no memory: the kernel too then lets the dialler try again. */
static bool open_other_end(weft__endpoint *self, weft__endpoint *listener)
{
    weft__endpoint *other = listener->backlog_room ? weft__endpoint_new(listener->host, WEFT__STREAM) : NULL;
    if (other && weft__endpoint_inherit_options(other, listener) != 0) {
        weft__endpoint_free(other);
        return false;
    }
    if (!other)
        return false;
    other->local = weft__as_seen_by(listener, &self->peer);
    other->peer = weft__as_seen_by(listener, &self->local);
    other->peer_host = self->host;
    other->connected = true;
    other->other = self;
    self->other = other;
    listener->backlog_room--;
    weft__list_append(&listener->backlog, &other->backlog_link);
    weft__readiness_signal(&listener->readiness, WEFT_READABLE);
    return true;
}

static bool deliver_syn(weft__endpoint *self)
{
    weft__endpoint *listener =
        weft__route_end(&(weft__route){self->peer_host, self->local, self->peer}, WEFT__LISTENER);
    if (!listener) {
        weft__stream_fail(self, weft__nobody_at(&self->peer));
        return true;
    }
    if (!open_other_end(self, listener))
        return false;
    weft__list_pop(&self->sending);
    if (weft__is_unix(&self->peer)) {
        self->connected = true;
        weft__readiness_signal(&self->readiness, WEFT_WRITABLE);
    } else {
        queue(self->other, &self->other->opening, WEFT__SYN_ACK);
    }
    return true;
}

/* Bytes for an end that is closed or gone are answered with a reset, which comes after whatever that end has sent. */
static void refuse(weft__endpoint *self)
{
    weft__packets_drop(&self->sending);
    weft__endpoint *other = self->other;
    if (!other || !other->sending.first)
        weft__stream_fail(self, -ECONNRESET);
    else if (other->rst.kind != WEFT__RST)
        queue(other, &other->rst, WEFT__RST);
}

/* False if the packet must be tried again. */
static bool deliver(weft__endpoint *self, weft__packet *packet)
{
    if (!weft__can_reach(self->host, self->peer_host))
        return false;
    if (packet->kind == WEFT__SYN)
        return deliver_syn(self);
    weft__endpoint *other = self->other;
    /* An end that is gone after an orderly close still acknowledges a FIN. */
    if ((!other && !(packet->kind == WEFT__FIN && self->got_fin)) || (packet->kind == WEFT__DATA && other->closed)) {
        refuse(self);
        return true;
    }
    weft__list_pop(&self->sending);
    if (!other)
        return true;
    if (packet->kind == WEFT__DATA)
        weft__list_append(&other->received, &packet->link);
    other->connected = true;
    other->got_fin |= packet->kind == WEFT__FIN;
    weft__readiness_signal(&other->readiness, packet->kind == WEFT__SYN_ACK ? WEFT_WRITABLE : WEFT_READABLE);
    if (packet->kind == WEFT__RST) {
        weft__stream_fail(other, -ECONNRESET);
        if (other->released)
            weft__endpoint_free(other);
    }
    return true;
}

static void deliver_due(weft__endpoint *self)
{
    weft_time now = weft_now();
    weft__packet *packet;
    while ((packet = weft__first_packet(&self->sending)) && packet->arrival <= now) {
        bool opens = packet->kind == WEFT__SYN || packet->kind == WEFT__SYN_ACK;
        if (self->retries > (opens ? SYN_RETRIES : RETRIES)) {
            weft__stream_fail(self, -ETIMEDOUT);
        } else if (deliver(self, packet)) {
            self->retries = 0;
        } else if (weft__is_unix(&self->peer)) { /* the dialler waits for room, however long */
            packet->arrival = now + WEFT__TRY_LATER_PAUSE;
        } else {
            weft_duration timeout = (opens ? FIRST_SYN_TIMEOUT : FIRST_TIMEOUT) << self->retries++;
            packet->arrival = now + weft__earlier_of(timeout, LONGEST_TIMEOUT);
        }
    }
    weft__net_event_set(&self->delivery, packet ? packet->arrival : WEFT_FOREVER);
}

static void on_delivery(weft__net_event *event)
{
    weft__endpoint *self = WEFT__CONTAINER_OF(event, weft__endpoint, delivery);
    deliver_due(self);
    if (self->released && !self->sending.first)
        weft__endpoint_free(self);
}

static void queue(weft__endpoint *self, weft__packet *packet, weft__packet_kind kind)
{
    packet->kind = kind;
    packet->arrival = weft__later(weft_now(), weft__is_unix(&self->peer) ? 0 : weft__draw_delay());
    weft__list_append(&self->sending, &packet->link);
    self->delivery.run = on_delivery;
    weft__net_event_set(&self->delivery, weft__first_packet(&self->sending)->arrival);
}

void weft__transmit(weft__endpoint *self, weft__packet *packet, weft__packet_kind kind)
{
    queue(self, packet, kind);
    if (weft__is_unix(&self->peer))
        deliver_due(self);
}

void weft__send_reset(weft__endpoint *self)
{
    if (!self->is_over && self->rst.kind != WEFT__RST)
        weft__transmit(self, &self->rst, WEFT__RST);
}
