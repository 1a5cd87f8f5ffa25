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

int weft__queue_state_init(weft__queue_state *state, const weft_queue_options *options, uint64_t seed)
{
    if (!(options->rate >= 0 && options->key_rate >= 0) || options->backoff < 0 || options->max_backoff < 0 ||
        options->patience < 0)
        return -EINVAL;
    *state = (weft__queue_state){.options = *options,
                                 .interval = weft__interval_of(options->rate),
                                 .key_interval = weft__interval_of(options->key_rate),
                                 .random = seed,
                                 .first_hold = options->share_by_time ? WEFT_SECOND : 0,
                                 .keys.seed = seed,
                                 .groups.seed = seed};
    weft_queue_options *own = &state->options;
    OR_DEFAULT(own->concurrency, 64);
    if (!own->key_concurrency || own->key_concurrency > own->concurrency)
        own->key_concurrency = own->concurrency;
    OR_DEFAULT(own->group_concurrency, own->concurrency);
    state->fair_queue.limit = own->concurrency;
    OR_DEFAULT(own->capacity, SIZE_MAX);
    OR_DEFAULT(own->attempts, 4);
    OR_DEFAULT(own->backoff, 500 * WEFT_MS);
    OR_DEFAULT(own->max_backoff, own->backoff > 30 * WEFT_SECOND ? own->backoff : 30 * WEFT_SECOND);
    OR_DEFAULT(own->patience, 600 * WEFT_SECOND);
    return 0;
}

void weft__queue_state_set_rate(weft__queue_state *state, double rate, weft_time now)
{
    weft_duration interval = weft__interval_of(rate);
    if (state->next_start > now) {
        double left = (double)(state->next_start - now) / (double)state->interval * (double)interval;
        state->next_start = weft__later(now, left < (double)interval ? (weft_duration)left : interval);
    }
    state->interval = interval;
}

int weft__queue_state_add(weft__queue_state *state, const char *name, void *arg, bool ahead, weft_time now)
{
    weft__entry *entry = malloc(sizeof *entry);
    weft__key *key = entry ? weft__key_get(state, name) : NULL;
    if (!key) {
        free(entry);
        return -ENOMEM;
    }
    *entry = (weft__entry){.arg = arg};
    WEFT__IF_TSAN(weft__race_release_while_hidden(entry));
    state->counters.accepted++;
    weft__key_accept(state, key, entry, ahead, now);
    return 0;
}

void weft__queue_state_advance(weft__queue_state *state, weft_time now)
{
    while (weft__heap_next(&state->entry_timers) <= now) {
        weft__entry *entry = WEFT__CONTAINER_OF(state->entry_timers.first, weft__entry, timer);
        weft__key_end_delay(state, entry);
        weft__key_update(state, entry->key, now);
    }
    while (weft__heap_next(&state->key_timers) <= now)
        weft__key_update(state, WEFT__CONTAINER_OF(state->key_timers.first, weft__key, timer), now);
    while (weft__heap_next(&state->group_timers) <= now)
        weft__group_update(state, WEFT__CONTAINER_OF(state->group_timers.first, weft__group, timer), now);
}

static bool start(weft__queue_state *state, weft__execution *execution, weft_time now)
{
    weft__key *key = weft__slot_take(state, execution, now);
    if (!key)
        return false;
    key->queued--;
    key->running++;
    execution->entry = weft__order_pop(key);
    execution->started = (weft__start_info){.start = now, .running = key->running, .cuts = key->pace.cuts};
    execution->number = ++key->starts;
    execution->drops = key->drops;
    state->next_start = weft__next_start(weft__count_from(state->next_start, now), state->interval);
    key->last_start = weft__count_from(weft__next_start(key->last_start, weft__pace_interval(&key->pace)), now);
    weft__key_update(state, key, now);
    return true;
}

bool weft__queue_state_take(weft__queue_state *state, weft__execution *execution, weft_time now)
{
    weft__queue_state_advance(state, now);
    if (state->counters.running == state->options.concurrency)
        return false;
    if (state->ended.first)
        *execution = (weft__execution){.entry = weft__entry_of(weft__list_pop(&state->ended)), .ended = true};
    else if (state->next_start > now || !start(state, execution, now))
        return false;
    state->counters.running++;
    return true;
}

weft_time weft__queue_state_due(const weft__queue_state *state)
{
    if (state->counters.running == state->options.concurrency)
        return WEFT_FOREVER;
    if (state->ended.first)
        return 0;
    weft_time due = weft__earlier_of(weft__heap_next(&state->entry_timers), weft__heap_next(&state->key_timers));
    due = weft__earlier_of(due, weft__heap_next(&state->group_timers));
    return weft__fair_queue_choose(&state->fair_queue) != WEFT__RANKS ? weft__earlier_of(due, state->next_start) : due;
}

void weft__queue_state_cancel(weft__queue_state *state, int error, weft_time now)
{
    state->cancelled = error;
    /* A key with entries is not freed, so the table keeps its shape. */
    for (size_t i = 0; i < state->keys.size; i++) {
        for (weft__named *named = state->keys.buckets[i]; named; named = named->next) {
            weft__key *key = WEFT__CONTAINER_OF(named, weft__key, named);
            if (key->entries)
                weft__key_drop(state, key, error, now);
        }
    }
}

void weft__queue_state_retire(weft__queue_state *state, weft__execution *execution, weft_time now)
{
    weft__key *key = execution->entry->key;
    state->counters.running--;
    state->counters.completed++;
    state->counters.failed += execution->entry->result != 0;
    free(execution->entry);
    if (--key->entries == 0)
        weft__key_update(state, key, now);
}
