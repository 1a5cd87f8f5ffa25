#include "wait.h"
#include <limits.h>
#include <weft/context.h>
#include <weft/runtime.h>

typedef struct running_call {
    const weft__call *call;
    ssize_t result;
} running_call;

static int run_call(weft_ctx *ctx, void *arg)
{
    (void)ctx;
    running_call *running = arg;
    running->result = running->call->function(running->call->arguments);
    return 0;
}

static ssize_t fail_with(int context_error)
{
    errno = context_error == WEFT_EDEADLINE ? ETIMEDOUT : ECANCELED;
    return -1;
}

static ssize_t call_until_cancelled(const weft__call *call)
{
    weft_ctx *ctx = weft__posix_context();
    running_call running = {.call = call};
    weft_interruptible(ctx, run_call, &running, &call->about);
    int err = running.result < 0 && errno == EINTR ? weft_ctx_err(ctx) : 0;
    return err ? fail_with(err) : running.result;
}

ssize_t weft__posix_block(weft__call call)
{
    weft_blocking_begin();
    ssize_t result = call_until_cancelled(&call);
    weft_blocking_end();
    return result;
}

ssize_t weft__posix_block_for_time(weft__call call)
{
    int err = weft_ctx_err(weft__posix_context());
    ssize_t result = weft__posix_block(call);
    return err && result == 0 ? fail_with(err) : result;
}

static bool is_ready(int fd, int events)
{
    int saved = errno;
    int count = NEXT(poll)(&(struct pollfd){.fd = fd, .events = events == WEFT_READABLE ? POLLIN : POLLOUT}, 1, 0);
    errno = saved;
    return count > 0;
}

ssize_t weft__posix_block_unless_ready(weft__call call, bool is_large)
{
    if (!weft__posix_is_blocking(call.about.fd))
        return call.function(call.arguments);
    if (is_large || !is_ready(call.about.fd, call.about.events))
        return weft__posix_block(call);
    /* Another reader may get there first. The scheduler would notice that by itself, but a context would not. */
    return weft__posix_context() ? call_until_cancelled(&call) : call.function(call.arguments);
}

size_t weft__posix_total_size(const struct iovec *parts, size_t count)
{
    size_t total = 0;
    for (size_t i = 0; parts && count <= IOV_MAX && i < count; i++)
        total += parts[i].iov_len;
    return total;
}
