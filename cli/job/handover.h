/* The windows of a worker that shares its job: how many hosts it should hold, and giving up the others. */
#ifndef WEFT_CLI_JOB_HANDOVER_H
#define WEFT_CLI_JOB_HANDOVER_H

#include "job/windows.h"

/** To come before each commit, in place of windows_widen(). Tells the store how long each host must rest, and ends the
 *  leases that have nothing out. Returns how many hosts it would take to keep this worker busy. */
size_t handover_prepare(window_set *set);

/** Has `count` windows drain, those that are draining already included. */
void handover_shed(window_set *set, size_t count);

#endif
