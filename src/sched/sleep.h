/* How a thread without work goes to sleep, and when it exits. idle.h has the terms and the rules. */
#ifndef WEFT_SCHED_SLEEP_H
#define WEFT_SCHED_SLEEP_H

#include "sched/thread.h"

/* Gives up the thread's processor, and sleeps until it has one. With `watch` it looks again soon.
 * False if the thread should exit. */
bool weft__go_idle(weft__thread *thread, bool watch);

#endif
