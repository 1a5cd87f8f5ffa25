/* Which key goes next. */
#ifndef WEFT_QUEUE_SLOTS_H
#define WEFT_QUEUE_SLOTS_H

#include "queue/records.h"

/* Has the key wait in its line, where it keeps its place if it has one, or takes it out. */
void weft__turn_await(weft__plan *plan, weft__key *key, bool ready, weft_time now);

/* Takes the next key out of its line, and gives `*turn` its slot. Returns NULL if no key may start. */
weft__key *weft__turn_begin(weft__plan *plan, weft__turn *turn, weft_time now);

/* Frees the slot. */
void weft__turn_end(weft__plan *plan, const weft__turn *turn, weft_time now);

#endif
