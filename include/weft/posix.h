/* Unchanged blocking libraries on fibers. Link with `pkg-config weft-posix` or `weft::posix`.
 *
 * Linking alone has two effects, also inside shared libraries. On a fiber, a call of libc's that is about to block on a
 * descriptor or to sleep gives up its processor at once, and keeps its thread. And a fiber that holds a pthread lock
 * keeps its thread across weft's waits. posix.md lists the calls, and says what cannot be cancelled. */
#ifndef WEFT_POSIX_H
#define WEFT_POSIX_H

#include <weft/context.h>

/** Runs `task(ctx, arg)` on the caller, even if `ctx` has ended, and returns its result and keeps its errno. Once `ctx`
 *  has ended, a call of libc's within it that would block fails with ETIMEDOUT after a deadline and with ECANCELED
 *  otherwise, or returns a short count if it has moved some bytes. A call that can proceed does, and regular files are
 *  never affected. Calls nest, and the innermost context alone applies; tasks and threads that `task` starts have none.
 *  Returns -ENOMEM, and does not run `task`, if there is no memory. */
WEFT_API int weft_posix_call(weft_ctx *ctx, weft_task *task, void *arg);

#endif
