/* What is known about each descriptor number. Records stay until the shutdown, and a registration's events carry its
 * generation, so a late event for a closed descriptor is harmless. */
#ifndef WEFT_NET_DESCRIPTOR_H
#define WEFT_NET_DESCRIPTOR_H

#include "net/readiness.h"

typedef struct weft__descriptor {
    _Alignas(WEFT__CACHE_LINE) weft__readiness readiness; /* its lock guards the rest */
    uint32_t generation;
    unsigned session;            /* of the runtime, in which an edge-triggered one was registered; or 0 */
    unsigned awaited;            /* unless edge-triggered: at least the events that its waiters want */
    bool edge_triggered;         /* a socket's; any other is registered only while somebody waits */
    _Atomic bool may_stop_early; /* an end, an error or urgent data has come: a short read may leave more to report */
} weft__descriptor;

/* Registers a socket's descriptor until it is closed. A listener is not registered yet, and needs no runtime, so that
 * it can be carried through a shutdown and a fork. Returns 0, -EBUSY if a socket has it already, or -errno. */
int weft__descriptor_attach(int fd, bool listens, weft__descriptor **descriptor);

bool weft__descriptor_is_attached(int fd);

/* Before a listener waits: starts the runtime, and registers it there. Returns 0 or -errno. */
int weft__descriptor_register(weft__descriptor *descriptor);

/* Undoes weft__descriptor_attach(), once nobody waits, before the descriptor is closed. */
void weft__descriptor_detach(weft__descriptor *descriptor, bool listens);

/* Before an open descriptor is queued on: starts the runtime, and makes the record. Returns 0 or -ENOMEM. */
int weft__descriptor_prepare(int fd);

/* As a weft__source's operations, for poll() events. */
int weft__descriptor_queue(int fd, unsigned events, weft__watch *watch, weft__waiter *waiter);
void weft__descriptor_unqueue(int fd, weft__watch *watch, const weft__waiter *waiter);

/* poll() without waiting, which keeps errno: how many are ready, or -errno. */
int weft__poll_now(struct pollfd *fds, size_t n);

/* 0 if the descriptor is ready for the poll() `events` now, WEFT_EAGAIN if not, or -errno. */
int weft__probe(int fd, short events);

/* weft_poll(), for a wait that a dump shows as `purpose`. */
int weft__poll_for(weft_ctx *ctx, struct pollfd *fds, size_t n, weft__purpose purpose);

#endif
