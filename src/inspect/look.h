/* Finding out what everybody is doing, for a snapshot. */
#ifndef WEFT_INSPECT_LOOK_H
#define WEFT_INSPECT_LOOK_H

#include "inspect/snapshot.h"

/* A sighting with its parts inline, since it may be made under a lock that forbids malloc. */
typedef struct weft__glimpse {
    weft__sighting sighting;
    char name[WEFT__NAME_SIZE];
    size_t depth, origin_count;
    uintptr_t frames[WEFT__MAX_FRAMES];
    uintptr_t origins[sizeof((weft__origins *)0)->at / sizeof(void *)];
} weft__glimpse;

void weft__snapshot_add(weft__snapshot *snapshot, weft__glimpse *seen);

/* The stacks must be frozen. */
void weft__look_at_all(weft__snapshot *snapshot);

/* For a fiber that is on `thread` and not waiting in weft: its activity and, as far as possible, its stack. */
void weft__look_at_thread(weft__snapshot *snapshot, weft__thread *thread, const weft__fiber *fiber,
                          weft__glimpse *seen);

/* Has the kernel do the copy, which fails where a plain one would fault. */
bool weft__copy_if_mapped(void *to, const void *from, size_t size);

/* Adds the tasks that wait in run queues. */
void weft__look_at_unstarted(weft__snapshot *snapshot);

static inline void weft__glimpse_stack(weft__snapshot *snapshot, weft__glimpse *seen, weft__registers at,
                                       const weft__fiber *fiber)
{
    seen->depth = weft__unwind(snapshot->map, at, (uintptr_t)fiber->stack.low,
                               (uintptr_t)fiber->stack.low + fiber->flow.size, seen->frames);
}

#endif
