/* Whether a refusal is the fault of the key or of the item. It uses no locks, no clock and no memory.
 *
 * One refusal cannot tell, and neither can their share. But an *overloaded* key refuses whichever item comes, and
 * serves it later. A *selective* key refuses the same items again, and serves others in between. So each item that is
 * served lets a refused one try again. These *trials* show what share of the items is bad. A selective key may refuse
 * about that many new items without being slowed. Beyond that, it counts as overloaded until it serves again. */
#ifndef WEFT_QUEUE_BLAME_H
#define WEFT_QUEUE_BLAME_H

#include <weft/time.h>

/* Refusals of an item that use no attempt, even if they are its fault. Some servers refuse every URL's first
 * requests. */
enum { WEFT__FREE_REFUSALS = 3 };

/* A key's history. A `number` is the ordinal of a start among the key's starts. */
typedef struct weft__blame {
    uint64_t served;
    uint64_t latest_served;    /* the highest number among those */
    uint64_t latest_recovered; /* the same, among those that it had refused */
    unsigned baseline;         /* the fewest refusals after which it has served an item */
    weft_time stalled_since;   /* the first refusal since an item was served, or WEFT_FOREVER */
    size_t run;                /* new items refused in this stall */

    bool served_new_item;   /* it has served a new item, and no failed trial has been set against that yet */
    unsigned failed_trials; /* since a refused item was last served; each came after a new item was served */
    bool selective;
    double usual_run, bad_share; /* moving averages; the second is of the items that it refuses */
    uint64_t trials;
    double credit; /* new items that it may still refuse */
} weft__blame;

/* What has happened to an item. Zeroed is nothing. */
typedef struct weft__refusals {
    uint64_t latest; /* its number */
    unsigned count;
    unsigned excused; /* refusals that were not blamed on the key */
    bool skipped;     /* between two refusals, the key served another item */
} weft__refusals;

typedef enum weft__culprit {
    WEFT__THE_KEY,
    WEFT__THE_BASELINE,   /* every item that the key has served was first refused as often */
    WEFT__MAYBE_THE_ITEM, /* sure enough not to slow the key */
    WEFT__THE_ITEM,       /* sure enough to use an attempt */
} weft__culprit;

static inline weft__blame weft__blame_new(void)
{
    return (weft__blame){.stalled_since = WEFT_FOREVER};
}

void weft__blame_served(weft__blame *blame, const weft__refusals *item, uint64_t number);

weft__culprit weft__blame_refused(weft__blame *blame, weft__refusals *item, uint64_t number, weft_time now);

#endif
