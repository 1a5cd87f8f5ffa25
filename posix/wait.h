/* How an intercepted libc call blocks.
 *
 * The kernel does all the waiting, in the very call that the program asked for. So time-outs, signals, partial counts
 * and errors are the kernel's own, and no descriptor is changed. We add two things around that call: a fiber gives up
 * its processor if the call looks set to block, and the end of the context interrupts it with a signal. */
#ifndef WEFT_POSIX_WAIT_H
#define WEFT_POSIX_WAIT_H

#include "descriptor.h"
#include "next.h"
#include <poll.h>
#include <sys/types.h>
#include <sys/uio.h>
#include <weft/blocking.h>

/* The context of the innermost weft_posix_call(), or NULL. */
weft_ctx *weft__posix_context(void);

/* Whether the caller is a fiber or within weft_posix_call(). Any other goes straight to libc. */
static inline bool weft__is_managed(void)
{
    weft_caller caller = weft_get_caller();
    return caller == WEFT_CALLER_FIBER || (caller == WEFT_CALLER_THREAD && weft__posix_context());
}

/* A call of libc's that fails with -1 and errno. */
typedef struct weft__call {
    ssize_t (*function)(void *arguments);
    void *arguments;
    weft_interruptible_options about;
} weft__call;

/* Makes a call that is expected to block. */
ssize_t weft__posix_block(weft__call call);

/* The same for a call that returns 0 on a time-out. If the context has already ended, such a call fails and does not
 * time out. */
ssize_t weft__posix_block_for_time(weft__call call);

/* For a call on `about.fd` that cannot be tried without blocking: it asks poll() first. `is_large` says that the call
 * may block even if the descriptor is ready. */
ssize_t weft__posix_block_unless_ready(weft__call call, bool is_large);

/* The sum of the lengths, or 0 for a count that the kernel will refuse. */
size_t weft__posix_total_size(const struct iovec *parts, size_t count);

/* Our poll() sets this one's `revents`, so that weft_posix_call() can check that libc's calls reach this library. */
extern struct pollfd weft__posix_probe;

#endif
