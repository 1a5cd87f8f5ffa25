#include "net/descriptor.h"
#include "os/memory.h"
#include "sched/poller.h"
#include "sched/runtime.h"
#include <poll.h>
#include <sys/epoll.h>

enum { FIRST_CHUNK_ORDER = 8, CHUNKS = 32 - FIRST_CHUNK_ORDER };

/* poll() and epoll give these the same values. */
enum {
    EVERY_EVENT = EPOLLIN | EPOLLPRI | EPOLLOUT | EPOLLRDNORM | EPOLLRDBAND | EPOLLWRNORM | EPOLLWRBAND | EPOLLRDHUP
};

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
    descriptor->readiness.number = fd;
    uint64_t tag = (uint64_t)++descriptor->generation << 32 | (uint32_t)fd;
    return weft__poller_control(&client, operation, fd, events, tag);
}

/* The number may have been closed and reused since the last time, so only the kernel knows if it is registered. */
static int register_for(weft__descriptor *descriptor, int fd, uint32_t events)
{
    int err = control(descriptor, EPOLL_CTL_MOD, fd, events);
    return err == -ENOENT ? control(descriptor, EPOLL_CTL_ADD, fd, events) : err;
}

static void on_ready(uint64_t tag, uint32_t events)
{
    int fd = (int)(uint32_t)tag;
    weft__descriptor *descriptor = find(fd);
    weft__readiness *readiness = &descriptor->readiness;
    weft__list chosen = {0};
    weft__enter_and_lock(&readiness->lock);
    if (descriptor->generation == tag >> 32) {
        if (events & (EPOLLRDHUP | EPOLLERR | EPOLLHUP | EPOLLPRI))
            descriptor->may_stop_early = true;
        weft__readiness_claim(readiness, events, &chosen);
        bool has_edges = descriptor->edge_triggered && descriptor->session == session;
        descriptor->awaited = has_edges ? 0 : weft__readiness_awaited(readiness);
        if (descriptor->awaited && register_for(descriptor, fd, descriptor->awaited | EPOLLONESHOT) != 0)
            weft__readiness_claim(readiness, POLLERR, &chosen); /* their next call on it tells them why */
    }
    weft__unlock_and_wake_all(&readiness->lock, &chosen, 0);
}

/* The records and the readers' stacks were often last used on another core. Fetching them all at once beats waiting
 * for each in turn. */
static void on_events(const struct epoll_event *events, int count)
{
    for (int i = 0; i < count; i++)
        __builtin_prefetch(find((int)(uint32_t)events[i].data.u64), 1);
    for (int i = 0; i < count; i++) {
        weft__descriptor *descriptor = find((int)(uint32_t)events[i].data.u64);
        weft__enter_and_lock(&descriptor->readiness.lock);
        __builtin_prefetch(descriptor->readiness.waiters.nodes.first, 1);
        weft__unlock_and_leave(&descriptor->readiness.lock);
    }
    for (int i = 0; i < count; i++)
        on_ready(events[i].data.u64, events[i].events);
}

int weft__poll_now(struct pollfd *fds, size_t n)
{
    int saved = errno;
    int count;
    while ((count = poll(fds, n, 0)) < 0 && errno == EINTR)
        continue;
    if (count < 0)
        count = -errno;
    errno = saved;
    return count;
}

int weft__probe(int fd, short events)
{
    struct pollfd asked = {.fd = fd, .events = events};
    int count = weft__poll_now(&asked, 1);
    return count < 0 ? count : !count ? WEFT_EAGAIN : asked.revents & POLLNVAL ? -EBADF : 0;
}

static int register_edges(weft__descriptor *descriptor)
{
    int err = register_for(descriptor, descriptor->readiness.number, EVERY_EVENT | EPOLLET);
    if (!err)
        descriptor->session = session;
    return err;
}

/* A new socket's number is seldom registered, so this tries to add it first. */
static int register_new(weft__descriptor *descriptor)
{
    int err = control(descriptor, EPOLL_CTL_ADD, descriptor->readiness.number, EVERY_EVENT | EPOLLET);
    if (!err)
        descriptor->session = session;
    return err == -EEXIST ? register_edges(descriptor) : err;
}

int weft__descriptor_prepare(int fd)
{
    weft__start();
    return find(fd) ? 0 : -ENOMEM;
}

/* Registering reports what is ready already, also for edges, so nothing is missed since the caller's probe. */
int weft__descriptor_queue(int fd, unsigned events, weft__watch *watch, weft__waiter *waiter)
{
    weft__descriptor *descriptor = find(fd);
    weft__readiness *readiness = &descriptor->readiness;
    events &= EVERY_EVENT;
    weft__spin_lock(&readiness->lock);
    descriptor->awaited = events | (readiness->waiters.nodes.first ? descriptor->awaited : 0);
    int err = descriptor->edge_triggered ? register_edges(descriptor)
                                         : register_for(descriptor, fd, descriptor->awaited | EPOLLONESHOT);
    if (err && err != -EPERM) { /* epoll refuses regular files, whose readiness never changes */
        weft__spin_unlock(&readiness->lock);
        return err;
    }
    weft__readiness_queue_and_unlock(readiness, events, watch, waiter);
    return 0;
}

void weft__descriptor_unqueue(int fd, weft__watch *watch, const weft__waiter *waiter)
{
    weft__readiness_unqueue(&find(fd)->readiness, watch, waiter);
}

int weft__descriptor_attach(int fd, bool listens, weft__descriptor **descriptor)
{
    if (!listens)
        weft__start();
    weft__descriptor *found = *descriptor = find(fd);
    if (!found)
        return -ENOMEM;
    weft__enter_and_lock(&found->readiness.lock);
    int err = -EBUSY;
    if (!found->edge_triggered) {
        found->readiness.number = fd;
        found->session = 0;
        found->may_stop_early = false;
        weft__store_relaxed(&found->readiness.drained_at, 0);
        err = listens ? 0 : register_new(found);
        found->edge_triggered = !err;
    }
    weft__unlock_and_leave(&found->readiness.lock);
    if (!err)
        atomic_fetch_add(listens ? &listeners : &weft__runtime_users, 1);
    return err;
}

bool weft__descriptor_is_attached(int fd)
{
    weft__descriptor *descriptor = find(fd);
    if (!descriptor)
        return false;
    weft__enter_and_lock(&descriptor->readiness.lock);
    bool edge_triggered = descriptor->edge_triggered;
    weft__unlock_and_leave(&descriptor->readiness.lock);
    return edge_triggered;
}

int weft__descriptor_register(weft__descriptor *descriptor)
{
    weft__start();
    weft__enter_and_lock(&descriptor->readiness.lock);
    int err = descriptor->session == session ? 0 : register_edges(descriptor);
    weft__unlock_and_leave(&descriptor->readiness.lock);
    return err;
}

/* Closing alone would leave it registered while a forked child still has a copy. That child shares the epoll instance,
 * so it must leave the parent's registration alone. */
void weft__descriptor_detach(weft__descriptor *descriptor, bool listens)
{
    weft__enter_and_lock(&descriptor->readiness.lock);
    if (descriptor->session == session && !weft__is_forked())
        control(descriptor, EPOLL_CTL_DEL, descriptor->readiness.number, 0);
    descriptor->edge_triggered = false;
    weft__unlock_and_leave(&descriptor->readiness.lock);
    atomic_fetch_sub(listens ? &listeners : &weft__runtime_users, 1);
}
