/* Which key goes next. */
#ifndef WEFT_QUEUE_SLOTS_H
#define WEFT_QUEUE_SLOTS_H

#include "queue/records.h"

/* With `ready`, puts the key in its fair queue, where it keeps any earlier position. Otherwise takes it out. */
void weft__slot_await(weft__queue_state *state, weft__key *key, bool ready, weft_time now);

/* Takes the next key out of its fair queue, and gives `*execution` a slot. Returns NULL if no key may start. */
weft__key *weft__slot_take(weft__queue_state *state, weft__execution *execution, weft_time now);

/* Frees the slot. */
void weft__slot_free(weft__queue_state *state, const weft__execution *execution, weft_time now);

#endif
