#include "sched/poller.h"
#include "os/clock.h"
#include "os/report.h"
#include "sched/sched.h"
#include <poll.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <unistd.h>
#include <weft/error.h>

enum { BATCH = 128 };

static struct {
    int epoll, interruption;
    _Atomic(const weft__poller_client *) client;
    _Atomic bool interrupted; /* a write is on its way or unread, so another is needless */
    _Atomic bool seen_ready;  /* the sentinel woke for an event, which must be taken even if nobody waits for it */
    _Alignas(WEFT__CACHE_LINE) _Atomic size_t waiters;
    _Atomic weft_time polled_at;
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
    poller.interrupted = false;
}

int weft__poller_control(const weft__poller_client *client, int operation, int fd, uint32_t events, uint64_t tag)
{
    if (!poller.client)
        poller.client = client;
    int saved = errno;
    struct epoll_event event = {.events = events, .data.u64 = tag};
    int result = epoll_ctl(poller.epoll, operation, fd, &event) == 0 ? 0 : -errno;
    errno = saved;
    return result;
}

void weft__poller_add_waiter(void)
{
    if (poller.waiters++ == 0)
        weft__wake_by(WEFT_FOREVER);
}

void weft__poller_remove_waiter(void)
{
    poller.waiters--;
}

bool weft__poller_in_use(void)
{
    return poller.waiters != 0;
}

void weft__poll_if_stale(weft_time now, weft_duration age)
{
    if (!(weft__poller_in_use() || poller.seen_ready) || (age && now - weft__load_relaxed(&poller.polled_at) < age))
        return;
    weft__store_relaxed(&poller.polled_at, now);
    weft__store_relaxed(&poller.seen_ready, false);
    struct epoll_event events[BATCH];
    int count = epoll_wait(poller.epoll, events, BATCH, 0);
    if (count > 0)
        poller.client->ready(events, count);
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
    if (!poller.interrupted && !atomic_exchange(&poller.interrupted, true))
        eventfd_write(poller.interruption, 1);
}
