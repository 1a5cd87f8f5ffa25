/* A stream with nothing on its way learns that its peer is gone only by probing: with SO_KEEPALIVE, or while the peer
 * has no room. Probes that get an answer change nothing, and would keep a run alive for ever, so only their failure is
 * an event. */
#include "os/clock.h"
#include "simnet/endpoint.h"
#include "simnet/events.h"
#include "simnet/hosts.h"
#include <netinet/tcp.h>

#define FULL_WINDOW_PATIENCE (925 * WEFT_SECOND) /* as long as for a packet */

static void give_up_on_peer(weft__net_event *event)
{
    weft__endpoint *self = WEFT__CONTAINER_OF(event, weft__endpoint, probes);
    weft__stream_fail(self, weft__can_reach(self->host, self->peer_host) ? -ECONNRESET : -ETIMEDOUT);
    if (self->released)
        weft__endpoint_free(self);
}

/* How long until the probes have failed, or WEFT_FOREVER if it sends none. */
static weft_duration patience(const weft__endpoint *self)
{
    if (self->unread >= self->buffer)
        return FULL_WINDOW_PATIENCE;
    if (!weft__endpoint_option(self, SOL_SOCKET, SO_KEEPALIVE))
        return WEFT_FOREVER;
    weft_duration interval = weft__endpoint_option(self, IPPROTO_TCP, TCP_KEEPINTVL);
    return WEFT_SECOND * (weft__endpoint_option(self, IPPROTO_TCP, TCP_KEEPIDLE) +
                          interval * weft__endpoint_option(self, IPPROTO_TCP, TCP_KEEPCNT));
}

void weft__probes_check(weft__endpoint *self)
{
    if (self->kind != WEFT__STREAM || !self->connected || self->is_over)
        return;
    bool is_answered = self->other && weft__can_reach(self->host, self->peer_host);
    weft_time when = is_answered ? WEFT_FOREVER : weft__later(weft_now(), patience(self));
    self->probes.run = give_up_on_peer;
    if (is_answered || !self->probes.in_heap.slot || when < self->probes.in_heap.when)
        weft__net_event_set(&self->probes, when);
}
