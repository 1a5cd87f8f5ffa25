/* Which of a key's entries goes next. */
#ifndef WEFT_QUEUE_ORDER_H
#define WEFT_QUEUE_ORDER_H

#include "queue/records.h"

/* Removes the next entry that is not delayed, and returns it or NULL. */
weft__entry *weft__order_pop(weft__key *key);

/* For an entry whose refusal is blamed on its key. */
void weft__order_put_back(weft__entry *entry, bool named_pause, weft_time now);

/* Lets the entry that was put back first go next. */
void weft__order_grant_trial(weft__key *key);

/* Whether an entry that is put back now is retried at once, to see if the key refuses each item a few times. */
bool weft__order_retries_at_once(const weft__key *key);

#endif
