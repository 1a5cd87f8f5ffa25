/* Fibers, channels and bounded concurrency for C. This header includes all the others of the core.
 *
 * These rules hold throughout:
 * - Every call works from a fiber and from a plain thread, and none from a signal handler.
 * - A call that can wait takes a context first, except locks, group calls and `_free`. Any other call never waits,
 *   unless it says so. A fiber changes thread only in weft_yield() or in a call that can wait.
 * - A context that is already cancelled fails a call that could have proceeded, but completion beats a cancellation
 *   that comes at the same moment. A failed call did nothing, unless it passes on a task's result or counts bytes.
 * - What a `_new` returns is the caller's, to pass to the matching `_free`, which accepts NULL. Other pointers are
 *   borrowed for the call, unless it says otherwise; an `arg` or `user` must outlive the code that gets it.
 * - An object may be freed once the effect of every other call on it has been observed, even while those calls are
 *   still returning: receive the last item, then free the channel.
 * - In options, zero means the default, and NULL means all defaults. Start from a zeroed struct, so that `reserved` is
 *   zero: later releases make new fields of it.
 * - Only semaphores and resource pools wake in order, counters are approximate while tasks run, and a deadline may be
 *   late, never early.
 * - Misuse that cannot be returned as an error aborts with a message.
 * - Names that start with `weft_` or `WEFT_` belong to the library; those with a second underscore are private. */
#ifndef WEFT_WEFT_H
#define WEFT_WEFT_H

#include <weft/blocking.h>
#include <weft/buffered.h>
#include <weft/chan.h>
#include <weft/context.h>
#include <weft/debug.h>
#include <weft/error.h>
#include <weft/fd.h>
#include <weft/future.h>
#include <weft/group.h>
#include <weft/layer.h>
#include <weft/limiter.h>
#include <weft/lock.h>
#include <weft/parallel.h>
#include <weft/pool.h>
#include <weft/process.h>
#include <weft/queue.h>
#include <weft/resource.h>
#include <weft/runtime.h>
#include <weft/select.h>
#include <weft/sem.h>
#include <weft/sim.h>
#include <weft/singleflight.h>
#include <weft/socket.h>
#include <weft/stats.h>
#include <weft/task.h>
#include <weft/time.h>
#include <weft/timer.h>
#include <weft/typed_chan.h>
#include <weft/waitgroup.h>

#endif
