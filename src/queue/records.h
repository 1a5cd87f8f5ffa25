/* The records of a queue's state machine (state.h).
 *
 * An *entry* is the queue's record of one item, and an *execution* is one call of the handler or of `finish` on it. An
 * entry is in exactly one of: its key's `waiting`, `refused` or `delayed` list, the state's `ended` list, or an
 * execution. A key is in a fair queue while it may start an entry, and has a timer while time alone can change that. So
 * the next entry is found without a search. A key outlives its entries. */
#ifndef WEFT_QUEUE_RECORDS_H
#define WEFT_QUEUE_RECORDS_H

#include "queue/blame.h"
#include "queue/fair_queue.h"
#include "queue/pace.h"
#include "util/heap.h"
#include "util/list.h"
#include "util/table.h"
#include <weft/queue.h>

typedef struct weft__group {
    weft__named named;
    weft__fair_queue fair_queue;
    weft__position positions[WEFT__RANKS]; /* in the queue's fair queue, for its first key of each rank */
    weft__deadline timer;
    weft__pace pace;
    weft_time last_start; /* 0 before the first */
    double refusing;      /* a moving average of the share of its keys that refuse */
    char name[];
} weft__group;

typedef struct weft__key {
    weft__named named;
    weft__position position;
    weft__link throttled_link;
    bool throttled; /* whether that is in use */
    bool succeeded; /* its latest entry did */
    weft__rank rank;
    weft__deadline timer;
    weft_duration hold; /* a moving average of how long its entries hold a slot; 0 before the first has ended */
    size_t earned;      /* entries that it may run beside a first one, however few slots are free */

    /* The user sets these, and they keep the key from being freed. */
    bool own_rate;
    size_t own_concurrency;
    weft__group *group;
    unsigned group_refusal; /* one more than the cuts of the group's pace, when it last refused */

    weft__list waiting, delayed;
    weft__list refused; /* after `waiting`, except that one is retried for each entry served */
    size_t queued;      /* entries in those three */
    size_t unshuffled;  /* entries added since `waiting` was shuffled */
    size_t running;     /* entries that are being handled */
    size_t entries;     /* all that point here */

    weft__pace pace;
    weft_time last_start; /* 0 before the first */
    weft_time last_verdict;
    weft_time paused_until;
    weft_time drop_until; /* new entries are dropped until then: its pause exceeds the patience */

    uint64_t starts;
    weft__blame blame;
    unsigned immediate_retries; /* of refused entries, before any was served */

    unsigned drops;
    int drop_error;
    char name[];
} weft__key;

typedef struct weft__entry {
    weft__link link;
    weft__deadline timer; /* while delayed */
    weft__key *key;
    void *arg;
    weft__refusals refusals;
    unsigned attempts;
    int result;
} weft__entry;

typedef enum weft__verdict { WEFT__END, WEFT__RETRY, WEFT__DEFER, WEFT__THROTTLED, WEFT__MOVE } weft__verdict;

/* An entry whose callback is running. */
typedef struct weft__execution {
    weft__entry *entry;
    bool ended; /* only its final callback is left */
    weft__rank rank;
    weft__group *group; /* whose slot it holds; its key may have left since */
    weft__start_info started, group_started;
    uint64_t number; /* among its key's starts */
    unsigned drops;  /* of its key, before it started */

    weft__verdict verdict;
    int result;
    weft_duration pause;
    char *next_key;
} weft__execution;

typedef struct weft__queue_state {
    weft_queue_options options; /* with the defaults filled in */
    weft_duration interval, key_interval;
    weft_time next_start;
    uint64_t random;
    int cancelled; /* the error with which every entry ends, or 0 */

    weft__fair_queue fair_queue;
    weft_time virtual_now;    /* the position of the latest start; it also ticks, to keep equal keys in order */
    weft_duration first_hold; /* what a new key is expected to take */

    weft__table keys, groups;
    weft__list throttled; /* keys */
    weft__list ended;     /* entries */
    weft__heap key_timers, group_timers, entry_timers;
    weft_queue_counters counters; /* but for `pending` and `keys` */
} weft__queue_state;

static inline weft__entry *weft__entry_of(weft__link *link)
{
    return WEFT__CONTAINER_OF(link, weft__entry, link);
}

static inline size_t weft__queue_state_unfinished(const weft__queue_state *state)
{
    return (size_t)(state->counters.accepted - state->counters.completed);
}

#endif
