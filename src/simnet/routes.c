/* Which endpoint holds an address, and where a packet for one goes. */
#include "simnet/endpoint.h"
#include "simnet/hosts.h"
#include <string.h>

enum { FIRST_FREE_PORT = 32768, FREE_PORTS = 28232 /* as in Linux */, IPV4_AT = 12 };

struct in6_addr weft__ip_of(const weft__address *address)
{
    if (address->any.sa_family == AF_INET6)
        return address->v6.sin6_addr;
    struct in6_addr ip = {.s6_addr = {[IPV4_AT - 2] = 0xff, 0xff}};
    memcpy(&ip.s6_addr[IPV4_AT], &address->v4.sin_addr, sizeof address->v4.sin_addr);
    return ip;
}

uint16_t weft__port_of(const weft__address *address)
{
    return ntohs(address->any.sa_family == AF_INET6 ? address->v6.sin6_port : address->v4.sin_port);
}

static bool is_v4(const struct in6_addr *ip)
{
    return IN6_IS_ADDR_V4MAPPED(ip);
}

static bool is_wildcard(const struct in6_addr *ip)
{
    return is_v4(ip) ? memcmp(&ip->s6_addr[IPV4_AT], (char[4]){0}, 4) == 0 : IN6_IS_ADDR_UNSPECIFIED(ip);
}

static bool is_loopback(const struct in6_addr *ip)
{
    return is_v4(ip) ? ip->s6_addr[IPV4_AT] == IN_LOOPBACKNET : IN6_IS_ADDR_LOOPBACK(ip);
}

bool weft__is_on_every_host(const struct in6_addr *ip)
{
    return is_wildcard(ip) || is_loopback(ip);
}

static struct in6_addr loopback_like(const struct in6_addr *ip)
{
    weft__address address = weft__address_of_this_host(is_v4(ip) ? AF_INET : AF_INET6, false, 0);
    return weft__ip_of(&address);
}

weft__address weft__address_from(int family, const struct in6_addr *ip, uint16_t port)
{
    bool v4 = family != AF_INET6 && is_v4(ip);
    weft__address address = weft__address_of_this_host(v4 ? AF_INET : AF_INET6, true, port);
    if (v4)
        memcpy(&address.v4.sin_addr, &ip->s6_addr[IPV4_AT], sizeof address.v4.sin_addr);
    else
        address.v6.sin6_addr = *ip;
    return address;
}

weft__address weft__as_seen_by(const weft__endpoint *self, const weft__address *address)
{
    if (weft__is_unix(address))
        return *address;
    struct in6_addr ip = weft__ip_of(address);
    return weft__address_from(self->local.any.sa_family, &ip, weft__port_of(address));
}

/* Whether a socket that is bound to `bound` takes what is sent to `address`. */
static bool covers(const weft__address *bound, const weft__address *address)
{
    if (weft__is_unix(bound) || weft__is_unix(address))
        return bound->length == address->length && memcmp(&bound->any, &address->any, bound->length) == 0;
    struct in6_addr own = weft__ip_of(bound), ip = weft__ip_of(address);
    return weft__port_of(bound) == weft__port_of(address) &&
           (is_wildcard(&own) ? !is_v4(&own) || is_v4(&ip) : IN6_ARE_ADDR_EQUAL(&own, &ip));
}

/* TCP and UDP have a set of ports each. */
static bool is_taken(const weft__endpoint *self, bool may_share)
{
    WEFT__EACH (link, &self->host->bound) {
        const weft__endpoint *each = WEFT__CONTAINER_OF(link, weft__endpoint, bound_link);
        bool is_unix = weft__is_unix(&self->local);
        bool competes = is_unix || ((each->kind == WEFT__DATAGRAMS) == (self->kind == WEFT__DATAGRAMS) &&
                                    !(may_share && each->reuses_port));
        if (competes && (covers(&each->local, &self->local) || covers(&self->local, &each->local)))
            return true;
    }
    return false;
}

static int take_free_port(weft__endpoint *self)
{
    struct in6_addr ip = weft__ip_of(&self->local);
    for (int tries = 0; tries < FREE_PORTS; tries++) {
        uint16_t port = (uint16_t)(FIRST_FREE_PORT + self->host->ports_given++ % FREE_PORTS);
        self->local = weft__address_from(self->local.any.sa_family, &ip, port);
        if (!is_taken(self, false))
            return 0;
    }
    return -EADDRINUSE;
}

int weft__bind(weft__endpoint *self, const weft__address *address)
{
    self->local = *address;
    bool has_ip = !weft__is_unix(address);
    struct in6_addr ip = weft__ip_of(address);
    if (has_ip && !weft__is_on_every_host(&ip) && weft__host_with_ip(&ip) != self->host)
        return -EADDRNOTAVAIL;
    bool any_port = has_ip && !weft__port_of(address);
    int err = any_port ? take_free_port(self) : is_taken(self, self->reuses_port) ? -EADDRINUSE : 0;
    /* Packets find a stream without its port, so those need not lengthen the list. */
    self->is_bound = !err && !(any_port && self->kind == WEFT__STREAM);
    if (self->is_bound)
        weft__list_append(&self->host->bound, &self->bound_link);
    return err;
}

void weft__unbind(weft__endpoint *self)
{
    if (self->is_bound)
        weft__list_remove(&self->host->bound, &self->bound_link);
    self->is_bound = false;
}

int weft__route_find(const weft__endpoint *self, const weft__address *to, weft__route *route)
{
    *route = (weft__route){self->host, self->local, *to};
    if (weft__is_unix(&self->local) || weft__is_unix(to))
        return self->local.any.sa_family == to->any.sa_family ? 0 : -EAFNOSUPPORT;
    struct in6_addr source = weft__ip_of(&self->local), target = weft__ip_of(to);
    if (is_v4(&source) != is_v4(&target) && !IN6_IS_ADDR_UNSPECIFIED(&source))
        return is_v4(&source) ? -EAFNOSUPPORT : -ENETUNREACH;
    if (is_wildcard(&target))
        target = loopback_like(&target);
    if (!is_loopback(&target) && !(route->host = weft__host_with_ip(&target)))
        return -EHOSTUNREACH;
    if (is_loopback(&source) && route->host != self->host)
        return -EINVAL;
    const struct in6_addr *own = self->host->ips;
    if (is_wildcard(&source))
        source = is_loopback(&target) ? loopback_like(&target) : own[is_v4(&own[0]) != is_v4(&target)];
    route->from = weft__address_from(AF_UNSPEC, &source, weft__port_of(&self->local));
    route->to = weft__address_from(AF_UNSPEC, &target, weft__port_of(to));
    return 0;
}

static bool takes(const weft__endpoint *self, const weft__route *route, weft__socket_kind kind)
{
    return self->kind == kind && covers(&self->local, &route->to) &&
           (!self->peer.length || covers(&self->peer, &route->from));
}

/* Among those that share a port, one sender always gets the same. */
weft__endpoint *weft__route_end(const weft__route *route, weft__socket_kind kind)
{
    size_t count = 0;
    WEFT__EACH (link, &route->host->bound)
        count += takes(WEFT__CONTAINER_OF(link, weft__endpoint, bound_link), route, kind);
    size_t skip = count > 1 ? weft__port_of(&route->from) % count : 0;
    WEFT__EACH (link, &route->host->bound) {
        weft__endpoint *each = WEFT__CONTAINER_OF(link, weft__endpoint, bound_link);
        if (takes(each, route, kind) && skip-- == 0)
            return each;
    }
    return NULL;
}

int weft__nobody_at(const weft__address *address)
{
    return weft__is_unix(address) && address->local.sun_path[0] ? -ENOENT : -ECONNREFUSED;
}
