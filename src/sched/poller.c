#include "sched/poller.h"
#include "os/clock.h"
#include "os/report.h"
#include "sched/sched.h"
#include "sched/wake.h"
#include <poll.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <unistd.h>
#include <weft/error.h>

/* A batch of events is an array on the stack. The shards keep processors from sharing one counter of waiters. */
enum { BATCH = 128, SHARDS = 64 };

static struct {
    int epoll, interruption;
    _Atomic(const weft__poller_client *) client;
    _Atomic bool interrupted; /* a write is on its way or unread, so another is needless */
    _Atomic bool seen_ready; /* the polling thread woke for an event, which must be taken even if nobody waits for it */
    _Atomic bool in_use;
    _Alignas(WEFT__CACHE_LINE) _Atomic bool polling;
    _Atomic weft_time polled_at;
    struct {
        _Alignas(WEFT__CACHE_LINE) _Atomic size_t waiters;
    } shards[SHARDS];
} poller;

void weft__poller_start(void)
{
    poller.epoll = epoll_create1(EPOLL_CLOEXEC);
    if (poller.epoll < 0 || (poller.interruption = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) < 0)
        weft__fatal("cannot start: the poller needs two descriptors: %s", weft_strerror(-errno));
}

void weft__poller_stop(void)
{
    const weft__poller_client *client = atomic_exchange(&poller.client, NULL);
    if (client)
        client->stop();
    close(poller.epoll);
    close(poller.interruption);
    poller.interrupted = poller.seen_ready = poller.in_use = false;
}

int weft__poller_control(const weft__poller_client *client, int operation, int fd, uint32_t events, uint64_t tag)
{
    if (!poller.client)
        poller.client = client;
    int saved = errno;
    struct epoll_event event = {.events = events, .data.u64 = tag};
    weft__race_hide();
    int result = epoll_ctl(poller.epoll, operation, fd, &event) == 0 ? 0 : -errno;
    weft__race_show();
    errno = saved;
    return result;
}

static void start_use(void)
{
    if (!poller.in_use && !atomic_exchange(&poller.in_use, true))
        weft__wake_by(WEFT_FOREVER);
}

unsigned weft__poller_add_waiter(void)
{
    weft__thread *thread = weft__self();
    unsigned shard = thread ? thread->proc->queue.index % SHARDS : 0;
    /* Sequentially consistent: either weft__poller_review() sees this after it ends the use, or we see that end. */
    poller.shards[shard].waiters++;
    start_use();
    return shard;
}

void weft__poller_remove_waiter(unsigned shard)
{
    poller.shards[shard].waiters--;
}

bool weft__poller_has_waiters(void)
{
    for (int i = 0; i < SHARDS; i++)
        if (poller.shards[i].waiters)
            return true;
    return false;
}

bool weft__poller_in_use(void)
{
    return poller.in_use;
}

void weft__poller_review(void)
{
    if (!poller.in_use || weft__poller_has_waiters())
        return;
    poller.in_use = false; /* pairs with weft__poller_add_waiter() */
    if (weft__poller_has_waiters())
        start_use();
}

/* A thread that finds another polling loses nothing: events that stay behind end the polling thread's sleep at once. */
int weft__poll_if_stale(weft_time now, weft_duration age)
{
    if (!(poller.in_use || poller.seen_ready) || (age && now - weft__load_relaxed(&poller.polled_at) < age))
        return 0;
    if (weft__load_relaxed(&poller.polling) || atomic_exchange(&poller.polling, true))
        return 0;
    weft__store_relaxed(&poller.polled_at, now);
    if (weft__load_relaxed(&poller.seen_ready))
        weft__store_relaxed(&poller.seen_ready, false);
    struct epoll_event events[BATCH];
    int count = epoll_wait(poller.epoll, events, BATCH, 0);
    weft__store_relaxed(&poller.polling, false); /* relaxed, since the flag guards no data */
    if (count <= 0)
        return 0;
    poller.client->ready(events, count);
    return count;
}

/* ppoll() has the fine time-out that epoll_wait() lacks, and leaves the events for a thread that has a processor. */
void weft__poller_sleep(weft_time until)
{
    struct pollfd fds[] = {{.fd = poller.epoll, .events = POLLIN}, {.fd = poller.interruption, .events = POLLIN}};
    struct timespec timeout = weft__timespec(until - weft__clock());
    ppoll(fds, 2, until == WEFT_FOREVER ? NULL : &timeout, NULL);
    if ((fds[0].revents | fds[1].revents) & POLLNVAL)
        weft__fatal("the program closed the poller's descriptors (%d and %d)", poller.epoll, poller.interruption);
    if (fds[0].revents)
        poller.seen_ready = true;
    if (fds[1].revents) {
        eventfd_t count;
        eventfd_read(poller.interruption, &count);
        poller.interrupted = false;
    }
}

void weft__poller_interrupt(void)
{
    if (poller.interrupted || atomic_exchange(&poller.interrupted, true))
        return;
    weft__race_hide();
    eventfd_write(poller.interruption, 1);
    weft__race_show();
}
