/* When to stop asking a host. docs/fetch.md states these rules and their numbers. Safe on any fiber. */
#ifndef WEFT_CLI_JOB_HEALTH_H
#define WEFT_CLI_JOB_HEALTH_H

#include "job/hosts.h"

typedef enum {
    HOST_USABLE,
    HOST_GIVEN_UP,  /**< Requests end at once, with the failure that it kept showing. */
    HOST_SET_ASIDE, /**< Requests stay pending. */
} host_standing;

host_standing health_standing(host *asked);

/** Replaces `*ending` with the failure for which the host was last given up. */
void health_last_words(host *asked, result *ending);

/** Takes note of how a hop that began at `sent` ended. Returns for how long the host has done nothing but throttle. */
weft_duration health_observe(host *asked, const reply *seen, weft_time sent, size_t retries);

/** Whether it has done nothing but throttle for a while. */
bool health_is_stalled(host *asked);

/** Whether the host has served a request, in this run or, as health_recall_serving() says, an earlier one. */
bool health_has_served(host *asked);
void health_recall_serving(host *asked);

void health_give_up(host *asked, const result *last_words);

/** Returns false if it was set aside already. */
bool health_set_aside(host *asked);

#endif
