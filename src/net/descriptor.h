/* What is known about each descriptor number. Records stay until the shutdown, and a registration's events carry its
 * generation, so a late event for a closed descriptor is harmless. */
#ifndef WEFT_NET_DESCRIPTOR_H
#define WEFT_NET_DESCRIPTOR_H

#include "sync/wait.h"
#include <weft/fd.h>

typedef struct weft__descriptor {
    _Alignas(WEFT__CACHE_LINE) weft__lock lock;
    int fd;
    uint32_t generation;
    unsigned session; /* of the runtime, in which a watched one was registered; or 0 */
    bool watched;     /* by a socket, edge-triggered; otherwise it is registered only while somebody waits */
    bool closing;
    _Atomic bool may_stop_early; /* a read, at an end, an error or urgent data whose edge has come already */
    _Atomic unsigned edges[2];   /* events so far for a watched one: readable, writable */
    weft__waitq waiters[3];      /* by their events, less one */
} weft__descriptor;

/* Registers a socket's descriptor until it is closed. A listener is not registered yet, and needs no runtime, so that
 * it can be carried through a shutdown and a fork. Returns 0 or -errno. */
int weft__descriptor_watch(int fd, bool listens, weft__descriptor **descriptor);

/* Before a listener waits: starts the runtime, and registers it there. Returns 0 or -errno. */
int weft__descriptor_register(weft__descriptor *descriptor);

/* Waits unless an edge for `event`, which is one of the two, has come since the count was `seen`.
 * Returns 0, WEFT_ECLOSED or the context's error. */
int weft__descriptor_wait_edge(weft_ctx *ctx, weft__descriptor *descriptor, int event, unsigned seen);

/* Ends those waits, and later ones. */
void weft__descriptor_interrupt(weft__descriptor *descriptor);

/* Undoes the watch, once nobody waits, before the descriptor is closed. */
void weft__descriptor_unwatch(weft__descriptor *descriptor, bool listens);

#endif
