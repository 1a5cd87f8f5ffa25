/* Lets a request start only if the robots.txt of its origin allows it. The first request to an origin sends an errand
 * for that file, through the fetcher and within the host's limits, and it and the others wait for the errand.
 * For the fiber that uses the store. */
#ifndef WEFT_CLI_JOB_GATE_H
#define WEFT_CLI_JOB_GATE_H

#include "job/fetcher.h"

/** As fetcher_start(), except that a request that has to wait comes back from gate_receive(). */
bool gate_start(fetcher *sender, store *job, request *wanted);

/** Takes an errand that is back, and adds to `freed` the requests that waited for it, to be started again. */
void gate_receive(fetcher *sender, store *job, request *errand, request_list *freed);

#endif
