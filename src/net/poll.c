/* Waiting for descriptors: alone, several at once, or in a select. Only poll() says what is ready; a wake is a hint to
 * ask it again. */
#include "net/descriptor.h"
#include <limits.h>
#include <stdlib.h>

enum { CASES_ON_STACK = 4 }; /* most calls have few descriptors, and need no malloc */

/* A case's `item` is the descriptor, and its `sends` the poll() events, or INVALID. */
enum { INVALID = -1 };

static int fd_of(const weft_case *each)
{
    return (int)(intptr_t)each->item;
}

static int probe_descriptor(weft_case *each)
{
    if (each->sends == INVALID || weft__simulated())
        return each->sends == INVALID ? -EINVAL : -ENOTSUP;
    int result = weft__probe(fd_of(each), (short)each->sends);
    int err = result == WEFT_EAGAIN ? weft__descriptor_prepare(fd_of(each)) : 0;
    return err ? err : result;
}

static int queue_on_descriptor(weft_case *each, weft__waiter *waiter)
{
    return weft__descriptor_queue(fd_of(each), (unsigned)each->sends, weft__watch_of(each), waiter);
}

static void unqueue_from_descriptor(weft_case *each, const weft__waiter *waiter)
{
    weft__descriptor_unqueue(fd_of(each), weft__watch_of(each), waiter);
}

static const weft__source descriptors = {NULL, NULL, probe_descriptor, queue_on_descriptor, unqueue_from_descriptor};

static weft_case case_for(int fd, int events, weft_chan *stand_in)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    return weft__source_case(&descriptors, fd < 0 ? NULL : stand_in, (void *)(intptr_t)fd, events);
}

weft_case weft_case_fd(int fd, int events)
{
    return case_for(fd, weft__are_events(events) ? weft__poll_events(events) : INVALID, &weft__ready_source);
}

static int wait_and_poll(weft_ctx *ctx, struct pollfd *fds, size_t n, weft_case *cases, weft__purpose purpose)
{
    int result = 0;
    for (size_t i = 0; i < n && !result; i++) {
        cases[i] = case_for(fds[i].fd, (unsigned short)fds[i].events, &weft__idle_source);
        result = fds[i].fd < 0 ? 0 : weft__descriptor_prepare(fds[i].fd);
    }
    weft__ctx_hold(ctx);
    while (!result) {
        int ending = weft__select_wait(ctx, cases, n, purpose, WEFT_FOREVER);
        if (ending < 0 && ending != WEFT_EAGAIN)
            result = ending;
        else if (!(result = weft__poll_now(fds, n)) && ending >= 0)
            result = cases[ending].err; /* it could not be registered, and poll() does not show why */
    }
    weft__ctx_drop(ctx);
    return result;
}

int weft__poll_for(weft_ctx *ctx, struct pollfd *fds, size_t n, weft__purpose purpose)
{
    int result = weft__simulated() ? -ENOTSUP : weft__ctx_err(ctx);
    if (result || (result = weft__poll_now(fds, n)))
        return result;
    weft_case few[CASES_ON_STACK];
    weft_case *cases = n <= CASES_ON_STACK ? few : malloc(n * sizeof *cases);
    result = cases ? wait_and_poll(ctx, fds, n, cases, purpose) : -ENOMEM;
    if (cases != few)
        free(cases);
    return result;
}

int weft_poll(weft_ctx *ctx, struct pollfd *fds, size_t n)
{
    if (n > INT_MAX)
        return -EINVAL;
    for (size_t i = 0; i < n; i++)
        fds[i].revents = 0;
    return weft__poll_for(ctx, fds, n, (weft__purpose){.reason = WEFT__TO_POLL});
}

int weft_fd_wait(weft_ctx *ctx, int fd, int events)
{
    if (!weft__are_events(events))
        return -EINVAL;
    if (fd < 0)
        return weft__ctx_err(ctx) ? weft__ctx_err(ctx) : -EBADF;
    struct pollfd asked = {.fd = fd, .events = weft__poll_events(events)};
    int result = weft__poll_for(ctx, &asked, 1, weft__purpose_for(fd, events));
    return result < 0 ? result : asked.revents & POLLNVAL ? -EBADF : 0;
}
