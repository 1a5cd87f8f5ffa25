/* Starting and stopping the runtime, and its settings. Call these outside the runtime. */
#ifndef WEFT_SCHED_RUNTIME_H
#define WEFT_SCHED_RUNTIME_H

#include "sched/thread.h"
#include <signal.h>
#include <weft/runtime.h>

/* Constant while the runtime runs. */
extern weft_config weft__config WEFT__HIDDEN;
extern int weft__default_stack_order WEFT__HIDDEN;

static inline int weft__stack_order_or_default(size_t size)
{
    return size ? weft__stack_order(size) : weft__default_stack_order;
}

/* For threads that run fibers: that of the thread which started the runtime. */
extern sigset_t weft__signal_mask WEFT__HIDDEN;

/* Objects that need the runtime without having a task or a timer in it. While there are any, it cannot stop. */
extern _Atomic size_t weft__runtime_users WEFT__HIDDEN;

/* Contexts that a signal cancels. They too keep the runtime from stopping, and they rule out a deadlock. */
extern _Atomic size_t weft__signal_contexts WEFT__HIDDEN;

void weft__start_from_plain_thread(void);

/* Starts the runtime unless it is running, or aborts with the reason. */
WEFT__INLINE void weft__start(void)
{
    if (weft__unlikely(!weft__self()))
        weft__start_from_plain_thread();
}

/* Whether this is the child of a process whose runtime was running. The second aborts if so. */
bool weft__is_forked(void);
void weft__refuse_after_fork(void);

/* Stops the runtime if nothing is left in it. Returns 0, WEFT_EAGAIN while there are tasks, or -EBUSY. */
int weft__try_stop(void);

#endif
