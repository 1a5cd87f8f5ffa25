/* The inside of a socket: one table of operations, with the kernel, a layer or a simulated network behind it.
 *
 * No operation waits. One that would returns WEFT_EAGAIN, and signals the socket's readiness once it is worth trying
 * again. Waiting, contexts and closing are the same for all, and are done above the table. */
#ifndef WEFT_NET_SOCKET_H
#define WEFT_NET_SOCKET_H

#include "net/address.h"
#include "net/readiness.h"
#include <weft/waitgroup.h>

/* In node of WEFT_EAGAIN from `connected` or an operation that writes, where no edge will come: the caller tries again
 * after a pause. */
#define WEFT__TRY_LATER (-8200)
#define WEFT__TRY_LATER_PAUSE (2 * WEFT_MS) /* short, since it delays the caller, and the case is rare */

static inline bool weft__would_wait(int result)
{
    return result == WEFT_EAGAIN || result == WEFT__TRY_LATER;
}

/* Each returns 0, WEFT_EAGAIN or an error, and sets `*count`, which starts as 0, only with 0. They may overlap. */
typedef struct weft__socket_ops {
    /* Streams. `size` is not 0, nor is that of the first of the parts, which are at most IOV_MAX. */
    int (*read)(void *state, void *buffer, size_t size, size_t *count);
    int (*write)(void *state, const struct iovec *parts, size_t n, size_t *count);
    /* NULL unless `write` holds bytes back. `flush_later` sends them in the background, after a write that cannot wait
     * or has `failed`. */
    int (*flush)(void *state);
    int (*flush_later)(void *state, bool failed);
    int (*send_file)(void *state, int fd, uint64_t offset, size_t size, size_t *count); /* NULL or -EINVAL: by a copy */
    int (*close_write)(void *state);
    int (*connected)(void *state); /* how dialling stands; its end is a writable edge */
    int (*accept)(void *state, weft_socket **socket);

    /* Datagrams. A NULL `to` is the peer. One that was cut gives -EMSGSIZE, with its count and sender. */
    int (*receive)(void *state, void *buffer, size_t size, size_t *count, weft__address *from);
    int (*send)(void *state, const struct iovec *parts, size_t n, const weft__address *to);

    int (*ready)(void *state, int event); /* WEFT_EAGAIN if an operation for that one event would give it */
    int (*address)(void *state, bool peer, weft__address *address);
    int (*set_option)(void *state, int level, int option, const void *value, size_t size);
    int (*get_option)(void *state, int level, int option, void *value, size_t *size);
    int (*lend)(void *state); /* returns the descriptor; NULL if there is none */

    /* Each runs once and alone. The readiness is not used after the first. */
    void (*close)(void *state);
    void (*free)(void *state);
} weft__socket_ops;

typedef enum weft__socket_kind { WEFT__STREAM, WEFT__LISTENER, WEFT__DATAGRAMS } weft__socket_kind;

enum { WEFT__SOCKET_OPEN = 1, WEFT__SOCKET_USER = 2 };

struct weft_socket {
    const weft__socket_ops *ops;
    void *state;
    weft__readiness *readiness;   /* a layer shares that of the socket below */
    weft__simulation *simulation; /* in which it was made, and outside which it gives -ENOTSUP */
    _Atomic unsigned users;       /* twice the calls in progress, plus one while it is open */
    weft__socket_kind kind;
    bool is_embedded; /* in the state at the bottom, which is freed last */
    bool has_layer;
    bool is_below;           /* it belongs to a layer */
    weft_waitgroup unclosed; /* until `close` has run */
    /* For a simulation, which closes what is left at the end of a run. */
    weft__link link;
    struct weft__layered *above;
};

/* Returns an open socket, or NULL without memory; `state` is then still the caller's. */
weft_socket *weft__socket_new(const weft__socket_ops *ops, void *state, weft__readiness *readiness,
                              weft__socket_kind kind);

/* The same for a socket that lies inside `state`, and is freed with it. */
void weft__socket_init(weft_socket *socket, const weft__socket_ops *ops, void *state, weft__readiness *readiness,
                       weft__socket_kind kind);

/* Under ThreadSanitizer; see socket_tsan.c. Within a use: before it sends anything, and after it has received. */
void weft__order_output(weft_socket *socket) WEFT__COLD;
void weft__order_input(weft_socket *socket) WEFT__COLD;
void weft__order_dial(void) WEFT__COLD;

/* Around each use of the operations; the last use of a closed socket runs `close`. The first returns 0, the context's
 * error, -ENOTSUP or WEFT_ECLOSED, and the second its `result`. */
int weft__socket_begin(weft_ctx *ctx, weft_socket *socket);
int weft__socket_end(weft_socket *socket, int result);

static inline bool weft__socket_is_open(const weft_socket *socket)
{
    return socket->users & WEFT__SOCKET_OPEN;
}

/* Makes one attempt between weft__socket_begin() and _end(), for a call that never waits. Such a call must keep its
 * thread, and a layer may wait for its lock, so the fiber is pinned meanwhile. */
int weft__socket_try(weft_socket *socket, int (*attempt)(weft_socket *socket, void *arg), void *arg);

/* Within a use: 0 if it is ready for one of `events`, or else WEFT_EAGAIN. */
int weft__socket_ready(weft_socket *socket, int events);

/* A case for weft__select_wait(), which ends at the next edge for `events`. */
weft_case weft__socket_edge_case(weft_socket *socket, int events);

/* For a caller that may not go on to wait. Edges are collected only while somebody waits, so it must ask the kernel. */
static inline void weft__socket_refresh(weft_socket *socket)
{
    weft__store_relaxed(&socket->readiness->drained_at, WEFT__UNKNOWN_IF_DRAINED);
}

/* Within a use, after an operation that would wait gave `result`, with the edges `seen` before it. Returns 0 to try
 * again, the context's error or WEFT_ECLOSED. A close clears the flag and then signals, so either the flag is seen here
 * or the edges differ from `seen`. */
WEFT__INLINE int weft__socket_wait(weft_ctx *ctx, weft_socket *socket, int result, int events, unsigned seen)
{
    if (!weft__socket_is_open(socket))
        return WEFT_ECLOSED;
    int err = result == WEFT_EAGAIN ? weft__readiness_wait(ctx, socket->readiness, events, seen)
                                    : weft_sleep(ctx, WEFT__TRY_LATER_PAUSE);
    return err || weft__socket_is_open(socket) ? err : WEFT_ECLOSED;
}

/* Within a use: calls `attempt` until it need not wait for `events`. It is inlined, since each frame of a waiting
 * fiber is cold when it wakes. */
WEFT__INLINE int weft__socket_retry(weft_ctx *ctx, weft_socket *socket, int events,
                                    int (*attempt)(weft_socket *socket, void *arg), void *arg)
{
    unsigned seen = weft__edges(socket->readiness, events);
    int result = attempt(socket, arg);
    if (!weft__would_wait(result))
        return result;
    weft__ctx_hold(ctx); /* its owner may free it between two waits */
    while (weft__would_wait(result) && !(result = weft__socket_wait(ctx, socket, result, events, seen))) {
        seen = weft__edges(socket->readiness, events);
        result = attempt(socket, arg);
    }
    weft__ctx_drop(ctx);
    return result;
}

#endif
