/* Sockets of the kernel. A descriptor is closed only when no call is using it, so no call meets a reused number. */
#ifndef WEFT_NET_KERNEL_H
#define WEFT_NET_KERNEL_H

#include "net/descriptor.h"
#include "net/socket.h"
#include <weft/lock.h>

enum { WEFT__READ_AHEAD = 256 }; /* a small header and its body in one system call; every socket has this buffer */

typedef struct weft__kernel_socket {
    weft_socket socket;
    int fd;
    bool tcp;
    bool listens; /* it is registered only once it has to wait: see weft__descriptor_attach() */
    weft__descriptor *descriptor;
    weft__address *pending; /* a Unix listener that had no room when it was dialled */
    _Atomic enum { WEFT__UNKNOWN_PEER, WEFT__FOREIGN_PEER, WEFT__OTHER_PEER } peer_kind; /* see socket_tsan.c */

    weft_mutex reading;    /* guards the rest, and is never held during a wait for data */
    _Atomic bool may_hold; /* `ahead` may have bytes; this is read without the lock too */
    bool lent;
    uint16_t ahead_start, ahead_end;
    char ahead[WEFT__READ_AHEAD];
} weft__kernel_socket;

/* Makes a socket like `model` of its non-blocking descriptor. After an error, that is still the caller's. */
int weft__kernel_socket_new(const weft__kernel_socket *model, weft__socket_kind kind, weft_socket **socket);

/* The result of an operation whose system call set `error`. */
int weft__kernel_failure(weft__kernel_socket *self, int error);

/* Under ThreadSanitizer: whether the sanitizer must see a stream's writes; and before a descriptor is lent. */
bool weft__order_shows_writes(weft__kernel_socket *self) WEFT__COLD;
void weft__order_lend(void) WEFT__COLD;

/* Operations of the table that have files of their own. */
int weft__kernel_read(void *state, void *buffer, size_t size, size_t *count);
int weft__kernel_ready(void *state, int event);
int weft__kernel_lend(void *state);
int weft__kernel_connected(void *state);
int weft__kernel_accept(void *state, weft_socket **socket);

/* The kernel as a weft__network. */
int weft__kernel_look_up(weft_ctx *ctx, const weft__name *name, weft__addresses *found);
int weft__kernel_dial(const weft__address *to, const weft__address *from, const weft_socket_options *options,
                      weft_socket **socket);
int weft__kernel_listen(const weft__address *address, const weft_socket_options *options, weft_socket **socket);

#endif
