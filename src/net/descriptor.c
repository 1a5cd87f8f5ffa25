#include "net/descriptor.h"
#include "os/memory.h"
#include "sched/poller.h"
#include "sched/runtime.h"
#include <poll.h>
#include <sys/epoll.h>

enum { EITHER = WEFT_READABLE | WEFT_WRITABLE, FIRST_CHUNK_ORDER = 8, CHUNKS = 32 - FIRST_CHUNK_ORDER };

/* Each chunk is twice the size of the one before, so that records never move. */
static _Atomic(weft__descriptor *) chunks[CHUNKS];

static _Atomic size_t listeners;     /* they outlast a shutdown, and so must their records */
static _Atomic unsigned session = 1; /* changes at a shutdown, which ends every registration */

static size_t chunk_size(int chunk)
{
    return sizeof(weft__descriptor) << (chunk + FIRST_CHUNK_ORDER);
}

/* NULL without memory. */
static weft__descriptor *find(int fd)
{
    unsigned number = (unsigned)fd + (1U << FIRST_CHUNK_ORDER);
    int order = 31 - __builtin_clz(number);
    int chunk = order - FIRST_CHUNK_ORDER;
    weft__descriptor *records = chunks[chunk];
    if (!records) {
        weft__descriptor *made = weft__map_sparse(chunk_size(chunk));
        if (!made)
            return NULL;
        if (atomic_compare_exchange_strong(&chunks[chunk], &records, made))
            records = made;
        else
            weft__unmap(made, chunk_size(chunk));
    }
    return &records[number - (1U << order)];
}

static void end_session(void)
{
    session++;
    for (int chunk = 0; chunk < CHUNKS && !listeners; chunk++) {
        weft__descriptor *records = atomic_exchange(&chunks[chunk], NULL);
        if (records)
            weft__unmap(records, chunk_size(chunk));
    }
}

static void on_events(const struct epoll_event *events, int count);

static const weft__poller_client client = {on_events, end_session};

static int control(weft__descriptor *descriptor, int operation, int fd, uint32_t events)
{
    descriptor->fd = fd;
    uint64_t tag = (uint64_t)++descriptor->generation << 32 | (uint32_t)fd;
    return weft__poller_control(&client, operation, fd, events, tag);
}

static int awaited_events(const weft__descriptor *descriptor)
{
    int events = 0;
    for (int each = 1; each <= EITHER; each++)
        if (descriptor->waiters[each - 1].places.first)
            events |= each;
    return events;
}

/* The number may have been closed and reused since the last time, so only the kernel knows if it is registered. */
static int register_for(weft__descriptor *descriptor, int fd, uint32_t events)
{
    int err = control(descriptor, EPOLL_CTL_MOD, fd, events);
    return err == -ENOENT ? control(descriptor, EPOLL_CTL_ADD, fd, events) : err;
}

static int arm_once(weft__descriptor *descriptor, int fd, int events)
{
    uint32_t mask = EPOLLONESHOT | (events & WEFT_READABLE ? EPOLLIN : 0) | (events & WEFT_WRITABLE ? EPOLLOUT : 0);
    return register_for(descriptor, fd, mask);
}

static void claim_waiters(weft__descriptor *descriptor, int events, weft__list *chosen)
{
    for (int each = 1; each <= EITHER; each++)
        if (each & events)
            weft__waitq_claim_all(&descriptor->waiters[each - 1], chosen);
}

static void count_edge(weft__descriptor *descriptor, int event)
{
    _Atomic unsigned *edges = &descriptor->edges[event - 1];
    /* Release: a reader that sees the edge sees `may_stop_early` too. Pairs with weft__socket_edges(). */
    atomic_store_explicit(edges, weft__load_relaxed(edges) + 1, memory_order_release);
}

static void on_ready(uint64_t tag, uint32_t events)
{
    int fd = (int)(uint32_t)tag;
    weft__descriptor *descriptor = find(fd);
    int ready = (events & (EPOLLIN | EPOLLRDHUP) ? WEFT_READABLE : 0) | (events & EPOLLOUT ? WEFT_WRITABLE : 0) |
                (events & (EPOLLERR | EPOLLHUP) ? EITHER : 0);
    weft__list chosen = {0};
    weft__acquire(&descriptor->lock);
    if (descriptor->generation == tag >> 32) {
        claim_waiters(descriptor, ready, &chosen);
        if (descriptor->watched) {
            if (events & (EPOLLRDHUP | EPOLLERR | EPOLLHUP | EPOLLPRI))
                descriptor->may_stop_early = true;
            if (ready & WEFT_READABLE)
                count_edge(descriptor, WEFT_READABLE);
            if (ready & WEFT_WRITABLE)
                count_edge(descriptor, WEFT_WRITABLE);
        } else if (awaited_events(descriptor) && arm_once(descriptor, fd, awaited_events(descriptor)) != 0) {
            claim_waiters(descriptor, EITHER, &chosen); /* their next call on it tells them why */
        }
    }
    weft__release_and_wake_all(&descriptor->lock, &chosen, 0);
}

/* The records and the readers' stacks were often last used on another core. Fetching them all at once beats waiting
 * for each in turn. */
static void on_events(const struct epoll_event *events, int count)
{
    for (int i = 0; i < count; i++)
        __builtin_prefetch(find((int)(uint32_t)events[i].data.u64), 1);
    for (int i = 0; i < count; i++) {
        weft__descriptor *descriptor = find((int)(uint32_t)events[i].data.u64);
        weft__acquire(&descriptor->lock);
        __builtin_prefetch(descriptor->waiters[WEFT_READABLE - 1].places.first, 1);
        weft__release(&descriptor->lock);
    }
    for (int i = 0; i < count; i++)
        on_ready(events[i].data.u64, events[i].events);
}

static int release_and_wait(weft_ctx *ctx, weft__descriptor *descriptor, int events)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    weft__purpose purpose = {WEFT__FOR_READABLE + events - 1, (void *)(intptr_t)descriptor->fd, NULL};
    weft__poller_add_waiter();
    int err = weft__release_and_wait(
        ctx, (weft__wait_request){purpose, &descriptor->lock, .queue = &descriptor->waiters[events - 1]});
    weft__poller_remove_waiter();
    return err;
}

/* 0 if the descriptor is ready now, WEFT_EAGAIN if not, or -errno. */
static int probe(int fd, int events)
{
    int saved = errno;
    struct pollfd asked = {.fd = fd};
    asked.events = (short)((events & WEFT_READABLE ? POLLIN : 0) | (events & WEFT_WRITABLE ? POLLOUT : 0));
    int count = poll(&asked, 1, 0);
    errno = saved;
    if (count <= 0)
        return WEFT_EAGAIN;
    return asked.revents & POLLNVAL ? -EBADF : 0;
}

int weft_fd_wait(weft_ctx *ctx, int fd, int events)
{
    if (events < 1 || events > EITHER)
        return -EINVAL;
    int err = weft__simulated() ? -ENOTSUP : weft__ctx_err(ctx);
    if (err || fd < 0)
        return err ? err : -EBADF;
    err = probe(fd, events);
    if (err != WEFT_EAGAIN)
        return err;
    weft__start();
    weft__descriptor *descriptor = find(fd);
    if (!descriptor)
        return -ENOMEM;
    weft__acquire(&descriptor->lock);
    err = descriptor->watched ? -EBUSY : arm_once(descriptor, fd, events | awaited_events(descriptor));
    if (!err)
        return release_and_wait(ctx, descriptor, events);
    weft__release(&descriptor->lock);
    return err;
}

static int register_edges(weft__descriptor *descriptor)
{
    int err = register_for(descriptor, descriptor->fd, EPOLLIN | EPOLLOUT | EPOLLRDHUP | EPOLLPRI | EPOLLET);
    descriptor->session = err ? 0 : session;
    return err;
}

int weft__descriptor_watch(int fd, bool listens, weft__descriptor **descriptor)
{
    if (!listens)
        weft__start();
    weft__descriptor *found = *descriptor = find(fd);
    if (!found)
        return -ENOMEM;
    weft__acquire(&found->lock);
    found->fd = fd;
    found->session = 0;
    int err = listens ? 0 : register_edges(found);
    found->watched = !err;
    found->closing = false;
    found->may_stop_early = false;
    weft__release(&found->lock);
    if (!err)
        atomic_fetch_add(listens ? &listeners : &weft__dependants, 1);
    return err;
}

int weft__descriptor_register(weft__descriptor *descriptor)
{
    weft__start();
    weft__acquire(&descriptor->lock);
    int err = descriptor->session == session ? 0 : register_edges(descriptor);
    weft__release(&descriptor->lock);
    return err;
}

int weft__descriptor_wait_edge(weft_ctx *ctx, weft__descriptor *descriptor, int event, unsigned seen)
{
    weft__acquire(&descriptor->lock);
    if (!descriptor->closing && weft__load_relaxed(&descriptor->edges[event - 1]) == seen)
        return release_and_wait(ctx, descriptor, event);
    int err = descriptor->closing ? WEFT_ECLOSED : 0;
    weft__release(&descriptor->lock);
    return err;
}

void weft__descriptor_interrupt(weft__descriptor *descriptor)
{
    weft__list chosen = {0};
    weft__acquire(&descriptor->lock);
    descriptor->closing = true;
    claim_waiters(descriptor, EITHER, &chosen);
    weft__release_and_wake_all(&descriptor->lock, &chosen, WEFT_ECLOSED);
}

/* Closing alone would leave it registered while a forked child still has a copy. */
void weft__descriptor_unwatch(weft__descriptor *descriptor, bool listens)
{
    weft__acquire(&descriptor->lock);
    if (descriptor->session == session)
        control(descriptor, EPOLL_CTL_DEL, descriptor->fd, 0);
    descriptor->watched = false;
    weft__release(&descriptor->lock);
    atomic_fetch_sub(listens ? &listeners : &weft__dependants, 1);
}
