/* Which of a queue's items runs next, and what a verdict does to it. No locks, no clock and no fibers: the caller
 * passes the time in.
 *
 * An entry is in one place: its key's `waiting`, `refused` or `delayed`, the plan's `ended`, or a turn. A key stands
 * in a line while it may start an entry, and has an alarm while time alone can change its state. So the next entry is
 * found without a search. A key outlives its entries. */
#ifndef WEFT_WORK_QUEUE_PLAN_H
#define WEFT_WORK_QUEUE_PLAN_H

#include "sched/heap.h"
#include "sched/list.h"
#include "work/queue_blame.h"
#include "work/queue_line.h"
#include "work/queue_pace.h"
#include "work/queue_table.h"
#include <weft/queue.h>

typedef struct weft__group {
    weft__named named;
    weft__line line;
    weft__place places[WEFT__RANKS]; /* in the queue's line, for its first key of each rank */
    weft__deadline alarm;
    weft__pace pace;
    weft_time last_start; /* 0 before the first */
    double refusing;      /* a moving average of the share of its keys that refuse */
    char name[];
} weft__group;

typedef struct weft__key {
    weft__named named;
    weft__place place;
    weft__link throttled_link;
    bool throttled; /* whether that is in use */
    bool succeeded; /* its latest entry did */
    weft__rank rank;
    weft__deadline alarm;
    weft_duration hold; /* a moving average of how long its entries hold a slot; 0 before the first has ended */
    size_t earned;      /* entries that it may run beside a first one, however few slots are free */

    /* These are set from outside, and keep the key from being forgotten. */
    bool own_rate;
    size_t own_concurrency;
    weft__group *group;
    unsigned group_refusal; /* one more than the cuts of the group's pace, when it last refused */

    weft__list waiting, delayed;
    weft__list refused; /* they go behind `waiting`, but for one each time that an entry is served */
    size_t queued;      /* entries in those three */
    size_t unmixed;     /* entries added since `waiting` was mixed */
    size_t running;     /* entries that are being handled */
    size_t entries;     /* all that point here */

    weft__pace pace;
    weft_time last_start; /* 0 before the first */
    weft_time last_verdict;
    weft_time paused_until;
    weft_time shut_until; /* a pause that it asked for lasts longer than the patience */

    uint64_t starts;
    weft__blame blame;
    unsigned insisted; /* times that a refused entry went first again, before any was served */

    unsigned drops;
    int drop_error;
    char name[];
} weft__key;

typedef struct weft__entry {
    weft__link link;
    weft__deadline alarm; /* while delayed */
    weft__key *key;
    void *arg;
    weft__refusals refusals;
    unsigned attempts;
    int result;
} weft__entry;

typedef enum weft__verdict { WEFT__END, WEFT__RETRY, WEFT__DEFER, WEFT__THROTTLED, WEFT__MOVE } weft__verdict;

/* An entry that is out for a callback. */
typedef struct weft__turn {
    weft__entry *entry;
    bool ended; /* only its final callback is left */
    weft__rank rank;
    weft__group *group; /* whose slot it holds; its key may have left since */
    weft__ticket ticket, group_ticket;
    uint64_t number; /* among its key's starts */
    unsigned drops;  /* of its key, before it started */

    weft__verdict verdict;
    int result;
    weft_duration pause;
    char *next_key;
} weft__turn;

typedef struct weft__plan {
    weft_queue_options options; /* with the defaults filled in */
    weft_duration interval, key_interval;
    weft_time next_start;
    uint64_t random;
    int cancelled; /* the error with which every entry ends, or 0 */

    weft__line line;
    weft_time virtual_now;    /* the place of the latest start; it also ticks, so that equal keys stay in order */
    weft_duration first_hold; /* what a new key is expected to take */

    weft__table keys, groups;
    weft__list throttled; /* keys */
    weft__list ended;     /* entries */
    weft__heap key_alarms, group_alarms, entry_alarms;
    weft_queue_counters counters; /* but for `pending` and `keys` */
} weft__plan;

static inline weft__entry *weft__entry_of(weft__link *link)
{
    return WEFT__OWNER(link, weft__entry, link);
}

static inline size_t weft__plan_unfinished(const weft__plan *plan)
{
    return (size_t)(plan->counters.accepted - plan->counters.completed);
}

/* queue_plan.c: the way of an entry. */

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

void weft__plan_drop(weft__plan *plan, weft__key *key, int error, weft_time now);

/* Drops every key, now and from now on. */
void weft__plan_cancel(weft__plan *plan, int error, weft_time now);

/* queue_verdict.c */

/* Acts on the verdict in `*turn`. That either sets `ended`, or takes the entry back and so ends the turn. */
void weft__plan_judge(weft__plan *plan, weft__turn *turn, weft_time now);

/* queue_turn.c: which key goes next. */

/* Has the key wait in its line, where it keeps its place if it has one, or takes it out. */
void weft__turn_await(weft__plan *plan, weft__key *key, bool ready, weft_time now);

/* Takes the next key out of its line, and gives `*turn` its slot. Returns NULL if no key may start. */
weft__key *weft__turn_begin(weft__plan *plan, weft__turn *turn, weft_time now);

/* Frees the slot. */
void weft__turn_end(weft__plan *plan, const weft__turn *turn, weft_time now);

/* queue_group.c */

/* Moves the key to the group `name`, or with NULL to none. Returns 0 or -ENOMEM. Follow it with weft__key_place(). */
int weft__group_join(weft__plan *plan, weft__key *key, const char *name, weft_time now);

/* After any change: puts the group where its state says, or frees it. */
void weft__group_place(weft__plan *plan, weft__group *group, weft_time now);

/* These two take and free the slot of `turn->group`. */
void weft__group_start(weft__turn *turn, weft_time now);
void weft__group_end(weft__plan *plan, const weft__turn *turn, bool promoted, weft_time now);

void weft__groups_clear(weft__plan *plan);

/* queue_order.c: which of a key's entries goes next. */

/* Removes the next entry that is not delayed, and returns it or NULL. */
weft__entry *weft__order_pop(weft__key *key);

/* For an entry whose refusal is blamed on its key. */
void weft__order_put_back(weft__entry *entry, bool named_pause, weft_time now);

/* Lets the entry that was put back first go next. */
void weft__order_grant_trial(weft__key *key);

/* Whether an entry that is put back now is asked for again at once, to see if the key refuses each a few times. */
bool weft__order_insists(const weft__key *key);

/* queue_key.c: the life of a key. */

/* The time between starts for a rate, which is not negative; 0 for 0. */
weft_duration weft__interval_of(double rate);

/* When a start may follow the one at `last`. */
weft_time weft__next_start(weft_time last, weft_duration interval);

/* The time from which to count the interval after a start at `now`, which was due at `planned`. */
weft_time weft__count_from(weft_time planned, weft_time now);

weft__key *weft__key_find(const weft__plan *plan, const char *name);

/* Finds or makes the key; NULL without memory. Follow it with weft__key_place(). */
weft__key *weft__key_get(weft__plan *plan, const char *name);

/* How many of its entries may run at once now. */
size_t weft__key_concurrency(const weft__key *key);

/* Gives the key an entry, ahead of its others or behind them, and places it. */
void weft__key_accept(weft__plan *plan, weft__key *key, weft__entry *entry, bool ahead, weft_time now);

/* After any change: puts the key where its state says, or frees it if nothing about it is worth keeping. */
void weft__key_place(weft__plan *plan, weft__key *key, weft_time now);

/* Starts nothing for `pause`, unless it is paused for longer. */
void weft__key_pause(weft__key *key, weft_duration pause, weft_time now);

/* Frees every key and group. No entry may be left. */
void weft__keys_clear(weft__plan *plan);

#endif
