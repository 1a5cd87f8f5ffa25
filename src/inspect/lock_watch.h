/* The default report of a likely deadlock among locks. sched/observer.h has the call that the keeper makes. */
#ifndef WEFT_INSPECT_LOCK_WATCH_H
#define WEFT_INSPECT_LOCK_WATCH_H

#include <stdbool.h>

/* Before the keeper starts. */
void weft__watch_locks(bool wanted);

#endif
