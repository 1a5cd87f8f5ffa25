/* poll(), select() and epoll_wait(). Each first tries with no time-out, and blocks only if nothing is ready. */
#include "wait.h"
#include <signal.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/select.h>

struct pollfd weft__posix_probe;

/* The arguments of any of them. */
typedef struct poll_args {
    int count;
    struct pollfd *fds;
    fd_set *sets[3];
    int epoll;
    struct epoll_event *events;
    int milliseconds;
    struct timeval *remaining;
    const struct timespec *timeout;
    const sigset_t *mask;
} poll_args;

static bool is_zero(const struct timespec *timeout)
{
    return timeout && !timeout->tv_sec && !timeout->tv_nsec;
}

static int block_in(ssize_t (*function)(void *arguments), poll_args args)
{
    sigset_t mask;
    if (args.mask && weft__posix_context()) {
        mask = *args.mask;
        sigdelset(&mask, weft_interrupt_signal());
        args.mask = &mask;
    }
    weft__call call = {function, &args, {.sleeps = !args.count}};
    if (args.fds && args.count == 1) {
        call.about.fd = args.fds->fd;
        call.about.events =
            (args.fds->events & POLLIN ? WEFT_READABLE : 0) | (args.fds->events & POLLOUT ? WEFT_WRITABLE : 0);
    }
    return (int)weft__posix_block_for_time(call);
}

static ssize_t call_poll(void *arguments)
{
    const poll_args *args = arguments;
    return NEXT(poll)(args->fds, (nfds_t)args->count, args->milliseconds);
}

WEFT__OVERRIDE int poll(struct pollfd *fds, nfds_t count, int milliseconds)
{
    if (fds == &weft__posix_probe)
        weft__posix_probe.revents = POLLIN;
    if (!milliseconds || !weft__is_managed())
        return NEXT(poll)(fds, count, milliseconds);
    int ready = NEXT(poll)(fds, count, 0);
    return ready ? ready : block_in(call_poll, (poll_args){(int)count, fds, .milliseconds = milliseconds});
}

static ssize_t call_ppoll(void *arguments)
{
    const poll_args *args = arguments;
    return NEXT(ppoll)(args->fds, (nfds_t)args->count, args->timeout, args->mask);
}

WEFT__OVERRIDE int ppoll(struct pollfd *fds, nfds_t count, const struct timespec *timeout, const sigset_t *mask)
{
    if (is_zero(timeout) || !weft__is_managed())
        return NEXT(ppoll)(fds, count, timeout, mask);
    int ready = NEXT(ppoll)(fds, count, &(struct timespec){0}, mask);
    return ready ? ready : block_in(call_ppoll, (poll_args){(int)count, fds, .timeout = timeout, .mask = mask});
}

/* select() with no time to wait, which leaves the sets alone unless something is ready. Larger sets count as idle. */
static int select_now(const poll_args *args)
{
    if (args->count <= 0 || args->count > FD_SETSIZE)
        return 0;
    size_t size = (size_t)(args->count + NFDBITS - 1) / NFDBITS * sizeof(fd_mask);
    fd_set room[3], *copies[3];
    for (int i = 0; i < 3; i++)
        copies[i] = args->sets[i] ? memcpy(&room[i], args->sets[i], size) : NULL;
    int ready = NEXT(pselect)(args->count, copies[0], copies[1], copies[2], &(struct timespec){0}, args->mask);
    for (int i = 0; ready > 0 && i < 3; i++)
        if (copies[i])
            memcpy(args->sets[i], copies[i], size);
    return ready;
}

static ssize_t call_select(void *arguments)
{
    const poll_args *args = arguments;
    return NEXT(select)(args->count, args->sets[0], args->sets[1], args->sets[2], args->remaining);
}

WEFT__OVERRIDE int select(int count, fd_set *readable, fd_set *writable, fd_set *urgent, struct timeval *timeout)
{
    poll_args args = {count, .sets = {readable, writable, urgent}, .remaining = timeout};
    if ((timeout && !timeout->tv_sec && !timeout->tv_usec) || !weft__is_managed())
        return (int)call_select(&args);
    int ready = select_now(&args);
    return ready ? ready : block_in(call_select, args);
}

static ssize_t call_pselect(void *arguments)
{
    const poll_args *args = arguments;
    return NEXT(pselect)(args->count, args->sets[0], args->sets[1], args->sets[2], args->timeout, args->mask);
}

WEFT__OVERRIDE int pselect(int count, fd_set *readable, fd_set *writable, fd_set *urgent,
                           const struct timespec *timeout, const sigset_t *mask)
{
    poll_args args = {count, .sets = {readable, writable, urgent}, .timeout = timeout, .mask = mask};
    if (is_zero(timeout) || !weft__is_managed())
        return (int)call_pselect(&args);
    int ready = select_now(&args);
    return ready ? ready : block_in(call_pselect, args);
}

static ssize_t call_epoll_pwait(void *arguments)
{
    const poll_args *args = arguments;
    return NEXT(epoll_pwait)(args->epoll, args->events, args->count, args->milliseconds, args->mask);
}

static int wait_for_events(int epoll, struct epoll_event *events, int room, int milliseconds, const sigset_t *mask)
{
    int ready = NEXT(epoll_pwait)(epoll, events, room, 0, mask);
    poll_args args = {room, .epoll = epoll, .events = events, .milliseconds = milliseconds, .mask = mask};
    return ready ? ready : block_in(call_epoll_pwait, args);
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
