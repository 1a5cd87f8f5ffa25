/* A queue's state machine: which item runs next, and when. It has no locks, no clock and no fibers. The caller passes
 * the time in, so tests can run it against modelled servers in no real time. */
#ifndef WEFT_QUEUE_STATE_H
#define WEFT_QUEUE_STATE_H

#include "queue/records.h"

/* Returns 0 or -EINVAL. */
int weft__queue_state_init(weft__queue_state *state, const weft_queue_options *options, uint64_t seed);

/* Keeps the fraction of the present interval that has passed. */
void weft__queue_state_set_rate(weft__queue_state *state, double rate, weft_time now);

/* Returns 0 or -ENOMEM. */
int weft__queue_state_add(weft__queue_state *state, const char *name, void *arg, bool ahead, weft_time now);

/* Does whatever time has made due. */
void weft__queue_state_advance(weft__queue_state *state, weft_time now);

/* Starts an execution and returns true, if an entry may start. */
bool weft__queue_state_take(weft__queue_state *state, weft__execution *execution, weft_time now);

/* When weft__queue_state_take() next has something to do, unless another call comes first. */
weft_time weft__queue_state_due(const weft__queue_state *state);

/* Ends an execution after its final callback, and frees the entry. */
void weft__queue_state_retire(weft__queue_state *state, weft__execution *execution, weft_time now);

/* Drops every key, now and from now on. */
void weft__queue_state_cancel(weft__queue_state *state, int error, weft_time now);

#endif
