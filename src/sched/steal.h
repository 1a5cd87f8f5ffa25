/* Moving work between run queues. Call these inside the runtime. */
#ifndef WEFT_SCHED_STEAL_H
#define WEFT_SCHED_STEAL_H

#include "sched/thread.h"

/* Moves a share of the global queue, and of a processor that has no thread, to the thread's own queue. */
bool weft__adopt_work(weft__thread *thread);

/* Looks for work on other processors for a short while. Sets `*watch` if it should look again soon. */
bool weft__steal_work(weft__thread *thread, bool *watch);

#endif
