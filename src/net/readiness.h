/* Where callers wait for a descriptor or a simulated socket to change.
 *
 * Whoever makes it readable or writable signals an edge. A caller reads the count of edges, tries its operation, and
 * if that would block, waits until the count differs. So no change is missed, and a needless edge is harmless. */
#ifndef WEFT_NET_READINESS_H
#define WEFT_NET_READINESS_H

#include "sync/select.h"
#include <weft/fd.h>

enum { WEFT__EITHER = WEFT_READABLE | WEFT_WRITABLE };

/* Zeroed is ready for use. */
typedef struct weft__readiness {
    weft__spinlock lock;
    int number;                  /* for dumps: the descriptor, or a simulated socket's number */
    _Atomic unsigned edges[2];   /* readable, writable */
    _Atomic uint64_t drained_at; /* one more than the readable edges when the kernel was last seen to have nothing */
    weft__waitq waiters;         /* a node's `data` is the poll() events that it waits for */
} weft__readiness;

/* As `drained_at`: the kernel has to be asked, whatever the edges say. */
#define WEFT__UNKNOWN_IF_DRAINED UINT64_MAX

/* What a select case keeps about a readiness. */
typedef struct weft__watch {
    weft__wait_node node;
    unsigned seen;
    uint16_t shard; /* of the poller's count of waiters */
    bool holds;     /* a use of its socket */
} weft__watch;

_Static_assert(sizeof(weft__watch) <= WEFT__SOURCE_WORD * sizeof(void *), "a case has room for its watch");

static inline weft__watch *weft__watch_of(weft_case *each)
{
    return (weft__watch *)each->reserved;
}

static inline bool weft__are_events(int events)
{
    return events >= 1 && events <= WEFT__EITHER;
}

static inline weft__purpose weft__purpose_for(int number, int events)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    return (weft__purpose){WEFT__FOR_READABLE + events - 1, (void *)(intptr_t)number, NULL};
}

/* Counts the edges for `events`: WEFT_READABLE, WEFT_WRITABLE or both. */
static inline unsigned weft__edges(const weft__readiness *readiness, int events)
{
    /* Acquire: pairs with count_edge() in readiness.c. */
    return (events & WEFT_READABLE ? atomic_load_explicit(&readiness->edges[0], memory_order_acquire) : 0) +
           (events & WEFT_WRITABLE ? atomic_load_explicit(&readiness->edges[1], memory_order_acquire) : 0);
}

static inline short weft__poll_events(int events)
{
    return (short)((events & WEFT_READABLE ? POLLIN : 0) | (events & WEFT_WRITABLE ? POLLOUT : 0));
}

/* Counts an edge for `events`, and wakes those who wait for it. It may be called inside the runtime, as timers are. */
void weft__readiness_signal(weft__readiness *readiness, int events);

/* Waits unless the edges for `events` differ from `seen`. Returns 0 or the context's error. */
int weft__readiness_wait(weft_ctx *ctx, weft__readiness *readiness, int events, unsigned seen);

/* Ends a watch that was queued, once its wait is over. */
void weft__readiness_unqueue(weft__readiness *readiness, weft__watch *watch, const weft__waiter *waiter);

/* The rest need the lock, and take or give poll() events. */

/* Counts the edges, and moves the waiters whom `happened` concerns to `chosen`. */
void weft__readiness_claim(weft__readiness *readiness, unsigned happened, weft__list *chosen);

/* All that the waiters wait for; 0 only if there are none. */
unsigned weft__readiness_awaited(const weft__readiness *readiness);

/* Queues a select's waiter. The caller stays inside the runtime. */
void weft__readiness_queue_and_unlock(weft__readiness *readiness, unsigned events, weft__watch *watch,
                                      weft__waiter *waiter);

#endif
