/* Datagrams. Unless the options say otherwise, all arrive, in the order in which they were sent: a receiver keeps any
 * number, and a sender waits while its buffer's worth is on the way. Between Unix sockets they arrive at once, and the
 * sender waits for the receiver. */
#include "os/clock.h"
#include "simnet/endpoint.h"
#include "simnet/events.h"
#include "simnet/hosts.h"
#include <stdlib.h>
#include <string.h>

enum { MAX_OVER_IPV4 = 65507, MAX_OVER_IPV6 = 65527, MAX_OVER_UNIX = 212960, OVERHEAD = 64 /* in a buffer */ };

typedef struct datagram {
    weft__packet packet; /* first, since it is freed as one */
    weft__net_event arrival;
    weft__endpoint *sender; /* which stays while this is in its `sending` */
    weft__route route;
} datagram;

static size_t cost(const weft__packet *packet)
{
    return packet->size + OVERHEAD;
}

static bool is_full(const weft__endpoint *receiver)
{
    return receiver && receiver->held >= receiver->buffer;
}

bool weft__datagram_is_ready(const weft__endpoint *self, int event)
{
    if (event == WEFT_READABLE)
        return self->received.first;
    if (self->peer.length && weft__is_unix(&self->peer))
        return !is_full(weft__route_end(&(weft__route){self->host, self->local, self->peer}, WEFT__DATAGRAMS));
    return self->unread < self->buffer;
}

static void hand_over(datagram *sent, weft__endpoint *receiver)
{
    weft__list_append(&receiver->received, &sent->packet.link);
    receiver->held += cost(&sent->packet);
    weft__readiness_signal(&receiver->readiness, WEFT_READABLE);
}

static void arrive(weft__net_event *event)
{
    datagram *sent = WEFT__CONTAINER_OF(event, datagram, arrival);
    weft__endpoint *sender = sent->sender;
    weft__list_remove(&sender->sending, &sent->packet.link);
    sender->unread -= cost(&sent->packet);
    bool lost = !weft__can_reach(sender->host, sent->route.host) ||
                weft__draw_chance(weft__simnet_here()->options->datagram_loss);
    weft__endpoint *receiver = lost ? NULL : weft__route_end(&sent->route, WEFT__DATAGRAMS);
    if (receiver)
        hand_over(sent, receiver);
    else
        free(sent);
    /* Only a dialled socket hears that nobody has the port. */
    bool refused = !lost && !receiver && sender->peer.length;
    if (refused)
        sender->error = -ECONNREFUSED;
    weft__readiness_signal(&sender->readiness, refused ? WEFT__EITHER : WEFT_WRITABLE);
    if (sender->released && !sender->sending.first)
        weft__endpoint_free(sender);
}

static void start_delivery(weft__endpoint *self, datagram *sent)
{
    weft__simnet *net = weft__simnet_here();
    weft_time when = weft__later(weft_now(), weft__draw_delay());
    if (when <= net->last_arrival)
        when = weft__later(net->last_arrival, 1);
    if (weft__draw_chance(net->options->datagram_reorder))
        when =
            weft__later(weft__later(when, weft__draw_delay()), weft__draw_delay()); /* later ones do not wait for it */
    else
        net->last_arrival = when;
    sent->sender = self;
    sent->arrival.run = arrive;
    self->unread += cost(&sent->packet);
    weft__list_append(&self->sending, &sent->packet.link);
    weft__net_event_set(&sent->arrival, when);
}

static size_t max_size(const weft__address *to)
{
    return weft__is_unix(to) ? MAX_OVER_UNIX : to->any.sa_family == AF_INET ? MAX_OVER_IPV4 : MAX_OVER_IPV6;
}

static int send_to(weft__endpoint *self, const struct iovec *parts, size_t size, const weft__address *to)
{
    weft__route route;
    int err = weft__route_find(self, to, &route);
    if (err || size > max_size(&route.to))
        return err ? err : -EMSGSIZE;
    weft__endpoint *receiver = weft__is_unix(to) ? weft__route_end(&route, WEFT__DATAGRAMS) : NULL;
    if (weft__is_unix(to) && !receiver)
        return to == &self->peer ? -ECONNREFUSED : weft__nobody_at(to);
    if (is_full(receiver) || self->unread >= self->buffer)
        return WEFT_EAGAIN;
    datagram *sent = malloc(sizeof *sent + size);
    if (!sent)
        return -ENOMEM;
    *sent = (datagram){.packet = {.bytes = (char *)(sent + 1), .size = size}, .route = route};
    weft__gather(sent->packet.bytes, parts, 0, size);
    if (receiver)
        hand_over(sent, receiver);
    else
        start_delivery(self, sent);
    return 0;
}

int weft__datagram_send(void *state, const struct iovec *parts, size_t n, const weft__address *to)
{
    weft__endpoint *self = state;
    if (self->error || (!to && !self->peer.length))
        return self->error ? weft__endpoint_take_error(self) : weft__is_unix(&self->local) ? -ENOTCONN : -EDESTADDRREQ;
    weft__simnet_enter();
    return weft__simnet_leave(send_to(self, parts, weft__total_size(parts, n), to ? to : &self->peer));
}

/* Before a receiver has less: any socket of its host may be waiting for that. */
static void wake_senders(const weft__endpoint *receiver)
{
    if (!weft__is_unix(&receiver->local) || !is_full(receiver))
        return;
    WEFT__EACH (link, &receiver->host->bound)
        weft__readiness_signal(&WEFT__CONTAINER_OF(link, weft__endpoint, bound_link)->readiness, WEFT_WRITABLE);
}

int weft__datagram_receive(void *state, void *buffer, size_t size, size_t *count, weft__address *from)
{
    weft__endpoint *self = state;
    if (self->error || !self->received.first)
        return self->error ? weft__endpoint_take_error(self) : WEFT_EAGAIN;
    weft__simnet_enter();
    wake_senders(self);
    datagram *got = WEFT__CONTAINER_OF(weft__list_pop(&self->received), datagram, packet.link);
    self->held -= cost(&got->packet);
    bool is_cut = got->packet.size > size;
    *count = is_cut ? size : got->packet.size;
    if (*count)
        WEFT__UNSEEN(memcpy(buffer, got->packet.bytes, *count));
    *from = weft__as_seen_by(self, &got->route.from);
    free(got);
    return weft__simnet_leave(is_cut ? -EMSGSIZE : 0);
}

void weft__datagram_close(weft__endpoint *self)
{
    wake_senders(self);
    weft__packets_drop(&self->received);
}

void weft__datagrams_recall(weft__endpoint *self)
{
    WEFT__EACH (link, &self->sending)
        weft__net_event_set(&WEFT__CONTAINER_OF(link, datagram, packet.link)->arrival, WEFT_FOREVER);
    weft__packets_drop(&self->sending);
}
