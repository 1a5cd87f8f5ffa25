/* Which key goes next. */
#ifndef WEFT_QUEUE_SLOTS_H
#define WEFT_QUEUE_SLOTS_H

#include "queue/records.h"

/* Has the key wait in its line, where it keeps its place if it has one, or takes it out. */
void weft__slot_await(weft__queue_state *state, weft__key *key, bool ready, weft_time now);

/* Takes the next key out of its line, and gives `*execution` its slot. Returns NULL if no key may start. */
weft__key *weft__slot_take(weft__queue_state *state, weft__execution *execution, weft_time now);

/* Frees the slot. */
void weft__slot_free(weft__queue_state *state, const weft__execution *execution, weft_time now);

#endif
