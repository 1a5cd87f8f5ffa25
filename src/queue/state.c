#include "queue/state.h"
#include "os/race.h"
#include "queue/group.h"
#include "queue/interval.h"
#include "queue/key.h"
#include "queue/order.h"
#include "queue/slots.h"

#include "os/clock.h"
#include <stdlib.h>
#include <weft/error.h>

#define OR_DEFAULT(option, value) ((option) = (option) ? (option) : (value))

int weft__plan_init(weft__plan *plan, const weft_queue_options *options, uint64_t seed)
{
    if (!(options->rate >= 0 && options->key_rate >= 0) || options->backoff < 0 || options->max_backoff < 0 ||
        options->patience < 0)
        return -EINVAL;
    *plan = (weft__plan){.options = *options,
                         .interval = weft__interval_of(options->rate),
                         .key_interval = weft__interval_of(options->key_rate),
                         .random = seed,
                         .first_hold = options->share_by_time ? WEFT_SECOND : 0,
                         .keys.seed = seed,
                         .groups.seed = seed};
    weft_queue_options *own = &plan->options;
    OR_DEFAULT(own->concurrency, 64);
    if (!own->key_concurrency || own->key_concurrency > own->concurrency)
        own->key_concurrency = own->concurrency;
    OR_DEFAULT(own->group_concurrency, own->concurrency);
    plan->line.limit = own->concurrency;
    OR_DEFAULT(own->capacity, SIZE_MAX);
    OR_DEFAULT(own->attempts, 4);
    OR_DEFAULT(own->backoff, 500 * WEFT_MS);
    OR_DEFAULT(own->max_backoff, own->backoff > 30 * WEFT_SECOND ? own->backoff : 30 * WEFT_SECOND);
    OR_DEFAULT(own->patience, 600 * WEFT_SECOND);
    return 0;
}

void weft__plan_set_rate(weft__plan *plan, double rate, weft_time now)
{
    weft_duration interval = weft__interval_of(rate);
    if (plan->next_start > now) {
        double left = (double)(plan->next_start - now) / (double)plan->interval * (double)interval;
        plan->next_start = weft__later(now, left < (double)interval ? (weft_duration)left : interval);
    }
    plan->interval = interval;
}

int weft__plan_add(weft__plan *plan, const char *name, void *arg, bool ahead, weft_time now)
{
    weft__entry *entry = malloc(sizeof *entry);
    weft__key *key = entry ? weft__key_get(plan, name) : NULL;
    if (!key) {
        free(entry);
        return -ENOMEM;
    }
    *entry = (weft__entry){.arg = arg};
    WEFT__IF_WATCHED(weft__race_release_while_hidden(entry));
    plan->counters.accepted++;
    weft__key_accept(plan, key, entry, ahead, now);
    return 0;
}

void weft__plan_advance(weft__plan *plan, weft_time now)
{
    while (weft__heap_next(&plan->entry_alarms) <= now) {
        weft__entry *entry = WEFT__OWNER(plan->entry_alarms.first, weft__entry, alarm);
        weft__key_end_delay(plan, entry);
        weft__key_place(plan, entry->key, now);
    }
    while (weft__heap_next(&plan->key_alarms) <= now)
        weft__key_place(plan, WEFT__OWNER(plan->key_alarms.first, weft__key, alarm), now);
    while (weft__heap_next(&plan->group_alarms) <= now)
        weft__group_place(plan, WEFT__OWNER(plan->group_alarms.first, weft__group, alarm), now);
}

static bool start(weft__plan *plan, weft__turn *turn, weft_time now)
{
    weft__key *key = weft__turn_begin(plan, turn, now);
    if (!key)
        return false;
    key->queued--;
    key->running++;
    turn->entry = weft__order_pop(key);
    turn->ticket = (weft__ticket){.start = now, .crowd = key->running, .cuts = key->pace.cuts};
    turn->number = ++key->starts;
    turn->drops = key->drops;
    plan->next_start = weft__next_start(weft__count_from(plan->next_start, now), plan->interval);
    key->last_start = weft__count_from(weft__next_start(key->last_start, weft__pace_interval(&key->pace)), now);
    weft__key_place(plan, key, now);
    return true;
}

bool weft__plan_take(weft__plan *plan, weft__turn *turn, weft_time now)
{
    weft__plan_advance(plan, now);
    if (plan->counters.running == plan->options.concurrency)
        return false;
    if (plan->ended.first)
        *turn = (weft__turn){.entry = weft__entry_of(weft__list_pop(&plan->ended)), .ended = true};
    else if (plan->next_start > now || !start(plan, turn, now))
        return false;
    plan->counters.running++;
    return true;
}

weft_time weft__plan_due(const weft__plan *plan)
{
    if (plan->counters.running == plan->options.concurrency)
        return WEFT_FOREVER;
    if (plan->ended.first)
        return 0;
    weft_time due = weft__earlier_of(weft__heap_next(&plan->entry_alarms), weft__heap_next(&plan->key_alarms));
    due = weft__earlier_of(due, weft__heap_next(&plan->group_alarms));
    return weft__line_choose(&plan->line) != WEFT__RANKS ? weft__earlier_of(due, plan->next_start) : due;
}

void weft__plan_cancel(weft__plan *plan, int error, weft_time now)
{
    plan->cancelled = error;
    /* A key with entries is not freed, so the table keeps its shape. */
    for (size_t i = 0; i < plan->keys.size; i++) {
        for (weft__named *named = plan->keys.buckets[i]; named; named = named->next) {
            weft__key *key = WEFT__OWNER(named, weft__key, named);
            if (key->entries)
                weft__key_drop(plan, key, error, now);
        }
    }
}

void weft__plan_retire(weft__plan *plan, weft__turn *turn, weft_time now)
{
    weft__key *key = turn->entry->key;
    plan->counters.running--;
    plan->counters.completed++;
    plan->counters.failed += turn->entry->result != 0;
    free(turn->entry);
    if (--key->entries == 0)
        weft__key_place(plan, key, now);
}
