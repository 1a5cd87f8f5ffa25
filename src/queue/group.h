/* Groups of keys, which share one limit. */
#ifndef WEFT_QUEUE_GROUP_H
#define WEFT_QUEUE_GROUP_H

#include "queue/records.h"

/* Finds or makes the group; NULL without memory. */
weft__group *weft__group_get(weft__queue_state *state, const char *name);

/* After any change: brings the group's positions and its timer up to date, or frees it. */
void weft__group_update(weft__queue_state *state, weft__group *group, weft_time now);

/* These two take and free the slot of `execution->group`. */
void weft__group_start(weft__execution *execution, weft_time now);
void weft__group_end(weft__queue_state *state, const weft__execution *execution, bool promoted, weft_time now);

void weft__groups_clear(weft__queue_state *state);

#endif
