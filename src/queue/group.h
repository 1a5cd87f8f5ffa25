/* Groups of keys, which share one limit. */
#ifndef WEFT_QUEUE_GROUP_H
#define WEFT_QUEUE_GROUP_H

#include "queue/records.h"

/* Finds or makes the group; NULL without memory. */
weft__group *weft__group_get(weft__plan *plan, const char *name);

/* After any change: puts the group where its state says, or frees it. */
void weft__group_place(weft__plan *plan, weft__group *group, weft_time now);

/* These two take and free the slot of `turn->group`. */
void weft__group_start(weft__turn *turn, weft_time now);
void weft__group_end(weft__plan *plan, const weft__turn *turn, bool promoted, weft_time now);

void weft__groups_clear(weft__plan *plan);

#endif
