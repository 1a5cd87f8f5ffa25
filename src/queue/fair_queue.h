/* Fair queueing of keys for a limited number of slots. The work queue has one fair queue. Each group of keys has
 * another, whose first keys also stand in the work queue's. It uses no locks, no clock and no memory.
 *
 * A key's position is a virtual time: the present one, plus how long its entries usually hold a slot. So all keys get
 * about the same time in slots. That cannot help once entries that hang hold every slot, so keys also have ranks, and
 * some slots are reserved for the better ones. */
#ifndef WEFT_QUEUE_FAIR_QUEUE_H
#define WEFT_QUEUE_FAIR_QUEUE_H

#include "queue/positions.h"

typedef enum weft__rank {
    WEFT__QUICK,    /* Its entries succeed soon. These keys go first while they hold less than half of the slots. */
    WEFT__ORDINARY, /* It is new, or slow. These keys get the last eighth of the slots only as entries end. */
    WEFT__UNEARNED, /* It runs as many entries as it has earned. It gets more while half of the slots are free. */
    WEFT__RANKS
} weft__rank;

/* Zeroed, with a limit, is empty. */
typedef struct weft__fair_queue {
    weft__positions positions[WEFT__RANKS];
    size_t limit;
    size_t keys;                   /* that share it, whether they are waiting or not */
    size_t running, quick_running; /* slots that are held */
    size_t credit;                 /* of the last eighth, how many ordinary keys may take */
} weft__fair_queue;

/* Whether a slot is free for a key of `rank`, whoever else is waiting. */
bool weft__fair_queue_has_room(const weft__fair_queue *fair_queue, weft__rank rank);

/* The virtual time of the first key of `rank`, or WEFT_FOREVER if none of them may start now. */
weft_time weft__fair_queue_next(const weft__fair_queue *fair_queue, weft__rank rank);

/* The rank whose first key starts next, or WEFT__RANKS if none may. */
weft__rank weft__fair_queue_choose(const weft__fair_queue *fair_queue);

void weft__fair_queue_start(weft__fair_queue *fair_queue, weft__rank rank);

/* Frees the slot of an entry that started with `rank`. `promoted` says that its key has more, and is now quick. */
void weft__fair_queue_end(weft__fair_queue *fair_queue, weft__rank rank, bool promoted);

#endif
