/* Telling a fiber's stack overflow from other faults. */
#ifndef WEFT_SCHED_OVERFLOW_H
#define WEFT_SCHED_OVERFLOW_H

#include "sched/fiber.h"

void weft__overflow_reports_start(void);
void weft__overflow_reports_stop(void);

/* For the handler of a fatal signal: says how to replay the simulation that the caller is part of, if any. */
void weft__name_failed_seed(void);

/* For a fiber with no guard: ends the process as a guard would have, if it has overflowed. */
void weft__check_canary(const weft__fiber *fiber);

#endif
