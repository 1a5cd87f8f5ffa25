/* A queue's state machine: which item runs next, and when. It has no locks, no clock and no fibers. The caller passes
 * the time in, so tests can run it against modelled servers in no real time. */
#ifndef WEFT_QUEUE_STATE_H
#define WEFT_QUEUE_STATE_H

#include "queue/records.h"

/* Returns 0 or -EINVAL. */
int weft__plan_init(weft__plan *plan, const weft_queue_options *options, uint64_t seed);

/* Keeps the fraction of the present interval that has passed. */
void weft__plan_set_rate(weft__plan *plan, double rate, weft_time now);

/* Returns 0 or -ENOMEM. */
int weft__plan_add(weft__plan *plan, const char *name, void *arg, bool ahead, weft_time now);

/* Does whatever time has made due. */
void weft__plan_advance(weft__plan *plan, weft_time now);

/* Fills `*turn` and returns true if an entry may start. */
bool weft__plan_take(weft__plan *plan, weft__turn *turn, weft_time now);

/* When weft__plan_take() next has something to do, unless another call comes first. */
weft_time weft__plan_due(const weft__plan *plan);

/* Ends a turn after its final callback, and frees the entry. */
void weft__plan_retire(weft__plan *plan, weft__turn *turn, weft_time now);

/* Drops every key, now and from now on. */
void weft__plan_cancel(weft__plan *plan, int error, weft_time now);

#endif
