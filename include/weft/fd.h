/* Waiting on any descriptor, for use with libraries that do their own non-blocking I/O.
 *
 * Nothing is remembered between calls, several callers may wait on one descriptor, and regular files are always ready.
 * Closing a descriptor does not end a wait for it: cancel that first. */
#ifndef WEFT_FD_H
#define WEFT_FD_H

#include <poll.h>
#include <weft/select.h>

#define WEFT_READABLE 1
#define WEFT_WRITABLE 2

/** Waits until `fd` is ready for one of `events`, has an error, or is hung up.
 *  Returns 0 (the next call on `fd` tells which it was), the context's error, -EINVAL, -EBADF or another -errno. */
WEFT_API int weft_fd_wait(weft_ctx *ctx, int fd, int events);

/** Waits as poll() does, with the context in place of a time-out, and sets each `revents`.
 *  Returns how many entries are ready, which is never 0; the context's error, -ENOMEM or another -errno. */
WEFT_API int weft_poll(weft_ctx *ctx, struct pollfd *fds, size_t n);

/** A case for weft_select() that fires when weft_fd_wait() would return, with that result in `err`. A negative `fd`
 *  makes a case that is switched off. */
WEFT_API weft_case weft_case_fd(int fd, int events);

#endif
