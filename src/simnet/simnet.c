/* The network's beginning and end, and its part as a weft__network: dialling and listening. */
#include "simnet/simnet.h"
#include "simnet/endpoint.h"
#include "simnet/host_tasks.h"
#include "simnet/hosts.h"
#include "simnet/leftovers.h"
#include <stdio.h>
#include <stdlib.h>

enum { MAX_BACKLOG = 4096 /* Linux's default */ };

static int open_endpoint(weft__socket_kind kind, const weft_socket_options *options, weft__endpoint **self)
{
    weft__host *host = weft__own_host();
    *self = host ? weft__endpoint_new(host, options->datagram ? WEFT__DATAGRAMS : kind) : NULL;
    if (!*self)
        return host ? -ENOMEM : -ENETDOWN;
    (*self)->reuses_port = options->reuse_port;
    return 0;
}

/* Frees the endpoint, if any, unless it gets a socket. */
static int finish(int err, weft__endpoint *self, weft_socket **socket)
{
    if (!err)
        err = weft__endpoint_wrap(self, socket);
    if (err && self)
        weft__endpoint_free(self);
    return err;
}

static int simnet_listen(const weft__address *address, const weft_socket_options *options, weft_socket **socket)
{
    weft__enter();
    weft__endpoint *self;
    int err = open_endpoint(WEFT__LISTENER, options, &self);
    if (!err) {
        /* Linux lets one more wait than it is asked to. */
        self->backlog_room = 1 + (size_t)(options->backlog < MAX_BACKLOG ? options->backlog : MAX_BACKLOG);
        err = weft__bind(self, address);
    }
    return weft__simnet_leave(finish(err, self, socket));
}

/* Gives a dialling endpoint the address that the kernel would. A Unix peer can answer datagrams only to a name. */
static int bind_for(weft__endpoint *self, const weft__address *to)
{
    weft__address own = {.any.sa_family = AF_UNIX, .length = sizeof(sa_family_t)};
    if (!weft__is_unix(to)) {
        own = weft__address_of_this_host(to->any.sa_family, true, 0);
    } else if (self->kind == WEFT__DATAGRAMS) {
        char *name = own.local.sun_path + 1;
        own.length += 1 + (socklen_t)snprintf(name, sizeof own.local.sun_path - 1, "%05x", self->readiness.number);
    } else {
        self->local = own;
        return 0;
    }
    return weft__bind(self, &own);
}

static int set_peer(weft__endpoint *self, const weft__address *to)
{
    weft__route route;
    int err = weft__route_find(self, to, &route);
    if (err)
        return err;
    self->local = weft__as_seen_by(self, &route.from);
    self->peer = weft__as_seen_by(self, &route.to);
    self->peer_host = route.host;
    self->connected = self->kind == WEFT__DATAGRAMS;
    return self->connected && weft__is_unix(to) && !weft__route_end(&route, WEFT__DATAGRAMS) ? weft__nobody_at(to) : 0;
}

static int simnet_dial(const weft__address *to, const weft__address *from, const weft_socket_options *options,
                       weft_socket **socket)
{
    weft__enter();
    weft__endpoint *self;
    int err = open_endpoint(WEFT__STREAM, options, &self);
    if (!err)
        err = from ? weft__bind(self, from) : bind_for(self, to);
    if (!err)
        err = set_peer(self, to);
    err = finish(err, self, socket);
    if (!err && self->kind == WEFT__STREAM)
        weft__transmit(self, &self->opening, WEFT__SYN);
    return weft__simnet_leave(err);
}

void weft__simnet_begin(weft__simnet *net, const weft_sim_options *options)
{
    static const weft__network network = {weft__simnet_look_up, simnet_dial, simnet_listen};
    *net = (weft__simnet){.simulation.network = &network, .options = options};
    weft__host_add(net, &net->main_host, "main");
}

void weft__simnet_end(weft__simnet *net, bool has_discarded)
{
    weft__leftovers_close(&net->simulation.sockets, has_discarded);
    while (net->endpoints.first)
        weft__endpoint_free(WEFT__CONTAINER_OF(net->endpoints.first, weft__endpoint, link));
    weft__host_tasks_free(net);
    weft__list_remove(&net->hosts, &net->main_host.link);
    for (weft__link *link; (link = weft__list_pop(&net->hosts));)
        free(WEFT__CONTAINER_OF(link, weft__host, link));
}
