/* What is behind a simulated socket: a listener, one end of a stream, or a place for datagrams. */
#ifndef WEFT_SIMNET_ENDPOINT_H
#define WEFT_SIMNET_ENDPOINT_H

#include "simnet/events.h"
#include "simnet/world.h"

/* The first is the bytes of a stream, or a datagram. The others open and end streams, and are named as in TCP. */
typedef enum weft__packet_kind { WEFT__DATA, WEFT__SYN, WEFT__SYN_ACK, WEFT__FIN, WEFT__RST } weft__packet_kind;

/* Data is allocated, and freed through this. The other kinds are parts of their endpoint. */
typedef struct weft__packet {
    weft__link link;
    weft__packet_kind kind;
    weft_time arrival;
    char *bytes; /* those that are unread */
    size_t size;
} weft__packet;

typedef struct weft__endpoint {
    weft__readiness readiness;
    weft__link link, bound_link; /* in the network's list, and its host's */
    weft__socket_kind kind;
    weft__host *host, *peer_host;
    weft__address local, peer; /* the peer's length is 0 if there is none */
    bool is_bound, reuses_port;
    bool crashed;  /* with its host; every operation then fails */
    bool released; /* nobody owns it: it goes once `sending` is empty */
    int error;     /* for the next operation, which clears it */
    weft__list options;

    weft__list sending, received; /* packets */
    size_t buffer;                /* the most that it may have sent and the peer not read */
    size_t unread;                /* of what it sent; for datagrams, of what is on its way */
    size_t held;                  /* the datagrams in `received` */

    /* A listener. */
    weft__list backlog;
    size_t backlog_room;

    /* A stream. */
    struct weft__endpoint *other; /* NULL before the handshake, and once either end is over */
    weft__link backlog_link;
    bool connected, sent_fin, got_fin, closed;
    bool is_over; /* it was reset, refused or timed out */
    weft__packet opening, fin, rst;
    weft__net_event delivery, probes;
    unsigned retries; /* of the first packet in `sending` */
} weft__endpoint;

static inline bool weft__is_unix(const weft__address *address)
{
    return address->any.sa_family == AF_UNIX;
}

static inline weft__packet *weft__first_packet(const weft__list *list)
{
    return list->first ? WEFT__CONTAINER_OF(list->first, weft__packet, link) : NULL;
}

/* endpoint.c */

/* NULL without memory. */
weft__endpoint *weft__endpoint_new(weft__host *host, weft__socket_kind kind);
void weft__endpoint_free(weft__endpoint *self);

/* Gives up one that is closed. It stays until its last packet has arrived. */
void weft__endpoint_release(weft__endpoint *self);

/* Gives the endpoint a socket. Returns 0 or -ENOMEM. */
int weft__endpoint_wrap(weft__endpoint *self, weft_socket **socket);

/* Its host has crashed: it sends nothing more. */
void weft__endpoint_crash(weft__endpoint *self);

/* Returns the pending error or 0, and clears it unless the host has crashed. */
int weft__endpoint_take_error(weft__endpoint *self);

void weft__packets_drop(weft__list *packets);

/* Copies `size` bytes of the parts, from `skip` on. */
void weft__gather(char *to, const struct iovec *parts, size_t skip, size_t size);
size_t weft__total_size(const struct iovec *parts, size_t n);

/* options.c: the operations of those names, and reading back an int that was set. */

int weft__endpoint_set_option(void *state, int level, int option, const void *value, size_t size);
int weft__endpoint_get_option(void *state, int level, int option, void *value, size_t *size);
int weft__endpoint_option(const weft__endpoint *self, int level, int option);
bool weft__endpoint_closes_abruptly(const weft__endpoint *self);

/* Returns 0 or -ENOMEM. */
int weft__endpoint_inherit_options(weft__endpoint *self, const weft__endpoint *listener);

/* routes.c. An IPv4 address is compared in its IPv6 form, ::ffff:a.b.c.d. */

struct in6_addr weft__ip_of(const weft__address *address);
uint16_t weft__port_of(const weft__address *address);
bool weft__is_on_every_host(const struct in6_addr *ip); /* a wildcard, or of the loopback */

/* In `family`, or with AF_UNSPEC in the one that is natural to `ip`. */
weft__address weft__address_from(int family, const struct in6_addr *ip, uint16_t port);

/* The address as a socket of `self`'s family shows it. */
weft__address weft__as_seen_by(const weft__endpoint *self, const weft__address *address);

/* Takes the address, or a free port for port 0. Returns 0, -EADDRINUSE or -EADDRNOTAVAIL. */
int weft__bind(weft__endpoint *self, const weft__address *address);
void weft__unbind(weft__endpoint *self);

/* The way from an endpoint to an address. */
typedef struct weft__route {
    weft__host *host;
    weft__address from, to; /* without wildcards */
} weft__route;

/* Returns 0 or the kernel's error. */
int weft__route_find(const weft__endpoint *self, const weft__address *to, weft__route *route);

/* The endpoint of that kind which takes what comes this way, or NULL. */
weft__endpoint *weft__route_end(const weft__route *route, weft__socket_kind kind);

/* What a Unix address gives when nobody has it. */
int weft__nobody_at(const weft__address *address);

/* stream.c and datagram.c: the operations of those names. */

int weft__stream_read(void *state, void *buffer, size_t size, size_t *count);
int weft__stream_write(void *state, const struct iovec *parts, size_t n, size_t *count);
int weft__stream_close_write(void *state);
int weft__stream_accept(void *state, weft_socket **socket);
bool weft__stream_is_ready(const weft__endpoint *self, int event);
void weft__stream_close(weft__endpoint *self);
void weft__listener_close(weft__endpoint *self);

int weft__datagram_receive(void *state, void *buffer, size_t size, size_t *count, weft__address *from);
int weft__datagram_send(void *state, const struct iovec *parts, size_t n, const weft__address *to);
bool weft__datagram_is_ready(const weft__endpoint *self, int event);
void weft__datagram_close(weft__endpoint *self);
void weft__datagrams_recall(weft__endpoint *self); /* drops those that are on their way */

/* transport.c */

/* Queues a packet for the other end. Between Unix sockets it arrives at once. */
void weft__transmit(weft__endpoint *self, weft__packet *packet, weft__packet_kind kind);

/* Resets the other end, after what is on its way there. */
void weft__send_reset(weft__endpoint *self);

/* Ends the stream at this end, without telling the other. What it has received can still be read. */
void weft__stream_fail(weft__endpoint *self, int error);

/* probes.c: call this when the other end may have gone out of reach, or come back. */
void weft__probes_check(weft__endpoint *self);

#endif
