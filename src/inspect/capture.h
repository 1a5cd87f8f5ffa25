/* Taking a snapshot: capture.c reads the parked fibers and threads, and the other two files those that run or have yet
 * to start. */
#ifndef WEFT_INSPECT_CAPTURE_H
#define WEFT_INSPECT_CAPTURE_H

#include "inspect/snapshot.h"
#include "os/backtrace.h"

/* Outside the runtime. With a `least_wait`, it includes only those that have waited that long. Inside a simulation it
 * sees only that simulation, and outside it sees none. Returns 0 or -ENOMEM; free the snapshot in either case. */
int weft__snapshot_take(weft__snapshot *snapshot, weft_duration least_wait);

/* The rest is for capture*.c. */

/* For a fiber that is on `thread` and not waiting in weft: its activity and, as far as possible, its stack. */
void weft__capture_thread(weft__snapshot *snapshot, weft__thread *thread, const weft__fiber *fiber,
                          weft__raw_entry *seen);

/* Has the kernel do the copy, which fails where a plain one would fault. */
bool weft__copy_if_mapped(void *to, const void *from, size_t size);

/* Adds the tasks that wait in run queues. */
void weft__capture_unstarted(weft__snapshot *snapshot);

static inline void weft__capture_stack(weft__snapshot *snapshot, weft__raw_entry *seen, weft__registers at,
                                       const weft__fiber *fiber)
{
    seen->depth = weft__unwind(snapshot->map, at, (uintptr_t)fiber->stack.low,
                               (uintptr_t)fiber->stack.low + fiber->coroutine.size, seen->frames);
}

#endif
