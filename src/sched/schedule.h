/* The scheduler's loop, which each thread runs on its scheduler stack. */
#ifndef WEFT_SCHED_SCHEDULE_H
#define WEFT_SCHED_SCHEDULE_H

#include "sched/thread.h"

/* Runs fibers until the thread is to exit. */
void weft__schedule(weft__thread *thread);

#endif
