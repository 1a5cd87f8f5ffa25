/* The inside of a socket. Its descriptor is closed only when no call is using it, so a call never meets a number that
 * has been reused. */
#ifndef WEFT_NET_SOCKET_H
#define WEFT_NET_SOCKET_H

#include "net/descriptor.h"
#include <weft/lock.h>
#include <weft/socket.h>
#include <weft/waitgroup.h>

enum { WEFT__READ_AHEAD = 256 };

struct weft_socket {
    int fd;
    bool tcp, listens;
    weft__descriptor *descriptor;
    _Atomic unsigned users; /* twice the calls in progress, plus one while it is open */

    uint16_t ahead_start, ahead_end;
    uint64_t drained_at; /* one more than the count of readable edges when the kernel was last seen to have nothing */
    weft_mutex reading;  /* guards those and `ahead`, and is never held during a wait for data */
    char ahead[WEFT__READ_AHEAD];

    weft_waitgroup has_fd;
};

/* Makes a socket of a non-blocking descriptor, or closes that and returns -errno. */
int weft__socket_adopt(int fd, bool tcp, bool listens, weft_socket **socket);

/* Around each use of the descriptor. The first returns 0, the context's error or WEFT_ECLOSED, and the second its
 * `result`. */
int weft__socket_begin(weft_ctx *ctx, weft_socket *socket);
int weft__socket_end(weft_socket *socket, int result);

/* Read this before a system call, and pass it to weft__socket_retry() if that fails. */
static inline unsigned weft__socket_edges(const weft_socket *socket, int event)
{
    /* Acquire: pairs with count_edge() in descriptor.c. */
    return atomic_load_explicit(&socket->descriptor->edges[event - 1], memory_order_acquire);
}

/* After a system call failed with errno `error`: waits if it would have blocked, and returns 0 to try again, or the
 * error. The caller holds `ctx`, whose owner may free it between two waits. */
int weft__socket_retry(weft_ctx *ctx, weft_socket *socket, int error, int event, unsigned edges);

#endif
