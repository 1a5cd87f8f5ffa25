/* Waiting on any descriptor, for use with libraries that do their own non-blocking I/O. */
#ifndef WEFT_FD_H
#define WEFT_FD_H

#include <weft/error.h>

#define WEFT_READABLE 1
#define WEFT_WRITABLE 2

/** Waits as poll() would, until `fd` is ready for one of `events`, has an error, or is hung up. Nothing is remembered
 *  between calls, several callers may wait on one descriptor, and regular files are always ready. Closing `fd` does
 *  not end the wait: cancel it first.
 *  Returns 0 (the next call on `fd` tells which it was), the context's error, -EINVAL, -EBADF or another -errno. */
WEFT_API int weft_fd_wait(weft_ctx *ctx, int fd, int events);

#endif
