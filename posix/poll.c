/* poll(), select() and epoll_wait(). Each first tries with no time-out, and blocks only if nothing is ready. */
#include "wait.h"
#include <signal.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/select.h>

struct pollfd weft__posix_echo;

/* The arguments of any of them. */
typedef struct watch {
    int count;
    struct pollfd *fds;
    fd_set *sets[3];
    int epoll;
    struct epoll_event *events;
    int milliseconds;
    struct timeval *remaining;
    const struct timespec *timeout;
    const sigset_t *mask;
} watch;

static bool is_zero(const struct timespec *timeout)
{
    return timeout && !timeout->tv_sec && !timeout->tv_nsec;
}

static int block_in(ssize_t (*function)(void *arguments), watch given)
{
    sigset_t mask;
    if (given.mask && weft__posix_context()) {
        mask = *given.mask;
        sigdelset(&mask, weft_interrupt_signal());
        given.mask = &mask;
    }
    weft__call call = {function, &given, {.sleeps = !given.count}};
    if (given.fds && given.count == 1) {
        call.about.fd = given.fds->fd;
        call.about.events =
            (given.fds->events & POLLIN ? WEFT_READABLE : 0) | (given.fds->events & POLLOUT ? WEFT_WRITABLE : 0);
    }
    return (int)weft__posix_block_for_time(call);
}

static ssize_t call_poll(void *arguments)
{
    const watch *given = arguments;
    return NEXT(poll)(given->fds, (nfds_t)given->count, given->milliseconds);
}

WEFT__OVERRIDE int poll(struct pollfd *fds, nfds_t count, int milliseconds)
{
    if (fds == &weft__posix_echo)
        weft__posix_echo.revents = POLLIN;
    if (!milliseconds || !weft__is_managed())
        return NEXT(poll)(fds, count, milliseconds);
    int ready = NEXT(poll)(fds, count, 0);
    return ready ? ready : block_in(call_poll, (watch){(int)count, fds, .milliseconds = milliseconds});
}

static ssize_t call_ppoll(void *arguments)
{
    const watch *given = arguments;
    return NEXT(ppoll)(given->fds, (nfds_t)given->count, given->timeout, given->mask);
}

WEFT__OVERRIDE int ppoll(struct pollfd *fds, nfds_t count, const struct timespec *timeout, const sigset_t *mask)
{
    if (is_zero(timeout) || !weft__is_managed())
        return NEXT(ppoll)(fds, count, timeout, mask);
    int ready = NEXT(ppoll)(fds, count, &(struct timespec){0}, mask);
    return ready ? ready : block_in(call_ppoll, (watch){(int)count, fds, .timeout = timeout, .mask = mask});
}

/* select() with no time to wait, which leaves the sets alone unless something is ready. Larger sets count as idle. */
static int select_now(const watch *given)
{
    if (given->count <= 0 || given->count > FD_SETSIZE)
        return 0;
    size_t size = (size_t)(given->count + NFDBITS - 1) / NFDBITS * sizeof(fd_mask);
    fd_set room[3], *copies[3];
    for (int i = 0; i < 3; i++)
        copies[i] = given->sets[i] ? memcpy(&room[i], given->sets[i], size) : NULL;
    int ready = NEXT(pselect)(given->count, copies[0], copies[1], copies[2], &(struct timespec){0}, given->mask);
    for (int i = 0; ready > 0 && i < 3; i++)
        if (copies[i])
            memcpy(given->sets[i], copies[i], size);
    return ready;
}

static ssize_t call_select(void *arguments)
{
    const watch *given = arguments;
    return NEXT(select)(given->count, given->sets[0], given->sets[1], given->sets[2], given->remaining);
}

WEFT__OVERRIDE int select(int count, fd_set *readable, fd_set *writable, fd_set *urgent, struct timeval *timeout)
{
    watch given = {count, .sets = {readable, writable, urgent}, .remaining = timeout};
    if ((timeout && !timeout->tv_sec && !timeout->tv_usec) || !weft__is_managed())
        return (int)call_select(&given);
    int ready = select_now(&given);
    return ready ? ready : block_in(call_select, given);
}

static ssize_t call_pselect(void *arguments)
{
    const watch *given = arguments;
    return NEXT(pselect)(given->count, given->sets[0], given->sets[1], given->sets[2], given->timeout, given->mask);
}

WEFT__OVERRIDE int pselect(int count, fd_set *readable, fd_set *writable, fd_set *urgent,
                           const struct timespec *timeout, const sigset_t *mask)
{
    watch given = {count, .sets = {readable, writable, urgent}, .timeout = timeout, .mask = mask};
    if (is_zero(timeout) || !weft__is_managed())
        return (int)call_pselect(&given);
    int ready = select_now(&given);
    return ready ? ready : block_in(call_pselect, given);
}

static ssize_t call_epoll_pwait(void *arguments)
{
    const watch *given = arguments;
    return NEXT(epoll_pwait)(given->epoll, given->events, given->count, given->milliseconds, given->mask);
}

static int wait_for_events(int epoll, struct epoll_event *events, int room, int milliseconds, const sigset_t *mask)
{
    int ready = NEXT(epoll_pwait)(epoll, events, room, 0, mask);
    watch given = {room, .epoll = epoll, .events = events, .milliseconds = milliseconds, .mask = mask};
    return ready ? ready : block_in(call_epoll_pwait, given);
}

WEFT__OVERRIDE int epoll_wait(int epoll, struct epoll_event *events, int room, int milliseconds)
{
    if (!milliseconds || !weft__is_managed())
        return NEXT(epoll_wait)(epoll, events, room, milliseconds);
    return wait_for_events(epoll, events, room, milliseconds, NULL);
}

WEFT__OVERRIDE int epoll_pwait(int epoll, struct epoll_event *events, int room, int milliseconds, const sigset_t *mask)
{
    if (!milliseconds || !weft__is_managed())
        return NEXT(epoll_pwait)(epoll, events, room, milliseconds, mask);
    return wait_for_events(epoll, events, room, milliseconds, mask);
}

/* _FORTIFY_SOURCE turns the calls above into these. libc's versions would bypass our definitions. */

WEFT__OVERRIDE int __poll_chk(struct pollfd *fds, nfds_t count, int milliseconds, size_t room);
WEFT__OVERRIDE int __ppoll_chk(struct pollfd *fds, nfds_t count, const struct timespec *timeout, const sigset_t *mask,
                               size_t room);

int __poll_chk(struct pollfd *fds, nfds_t count, int milliseconds, size_t room)
{
    if (count > room / sizeof *fds)
        __chk_fail();
    return poll(fds, count, milliseconds);
}

int __ppoll_chk(struct pollfd *fds, nfds_t count, const struct timespec *timeout, const sigset_t *mask, size_t room)
{
    if (count > room / sizeof *fds)
        __chk_fail();
    return ppoll(fds, count, timeout, mask);
}
