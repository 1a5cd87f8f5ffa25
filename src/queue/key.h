/* The life of a key, from its first entry until nothing about it is worth keeping. */
#ifndef WEFT_QUEUE_KEY_H
#define WEFT_QUEUE_KEY_H

#include "queue/records.h"

weft__key *weft__key_find(const weft__queue_state *state, const char *name);

/* Finds or makes the key; NULL without memory. Follow it with weft__key_update(). */
weft__key *weft__key_get(weft__queue_state *state, const char *name);

/* How many of its entries may run at once now. */
size_t weft__key_concurrency(const weft__key *key);

/* Gives the key an entry, ahead of its others or behind them, and updates the key. */
void weft__key_accept(weft__queue_state *state, weft__key *key, weft__entry *entry, bool ahead, weft_time now);

/* After any change: brings the key's position and its timer up to date, or frees it if nothing about it is worth
 * keeping. */
void weft__key_update(weft__queue_state *state, weft__key *key, weft_time now);

/* Moves a delayed entry to the front of its key's waiting ones. Follow it with weft__key_update(). */
void weft__key_end_delay(weft__queue_state *state, weft__entry *entry);

/* Ends the key's entries with `error`: at once, or if they are running, in place of a retry. */
void weft__key_drop(weft__queue_state *state, weft__key *key, int error, weft_time now);

/* Moves the key to the group `name`, or with NULL to none. Returns 0 or -ENOMEM. Follow it with weft__key_update(). */
int weft__key_set_group(weft__queue_state *state, weft__key *key, const char *name, weft_time now);

/* Starts nothing for `pause`, unless it is paused for longer. */
void weft__key_pause(weft__key *key, weft_duration pause, weft_time now);

/* Frees every key and group. No entry may be left. */
void weft__keys_clear(weft__queue_state *state);

#endif
