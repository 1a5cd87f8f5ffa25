#include "queue/key.h"
#include "os/clock.h"
#include "queue/group.h"
#include "queue/interval.h"
#include "queue/order.h"
#include "queue/slots.h"

#include <stdlib.h>
#include <string.h>

/* How long a key without entries keeps the limits that it has learnt. */
#define FORGET_AFTER (60 * WEFT_SECOND)

weft__key *weft__key_find(const weft__queue_state *state, const char *name)
{
    weft__named *named = weft__table_find(&state->keys, name ? name : "");
    return named ? WEFT__CONTAINER_OF(named, weft__key, named) : NULL;
}

weft__key *weft__key_get(weft__queue_state *state, const char *name)
{
    weft__key *key = weft__key_find(state, name);
    if (key)
        return key;
    size_t length = name ? strlen(name) : 0;
    key = calloc(1, sizeof *key + length + 1);
    if (!key)
        return NULL;
    if (name)
        memcpy(key->name, name, length + 1);
    key->named.name = key->name;
    key->pace = weft__pace_new(state->options.key_concurrency, state->key_interval);
    key->blame = weft__blame_new();
    if (weft__table_add(&state->keys, &key->named) != 0) {
        free(key);
        return NULL;
    }
    state->fair_queue.keys++;
    return key;
}

size_t weft__key_concurrency(const weft__key *key)
{
    size_t learnt = key->pace.concurrency;
    return key->own_concurrency && key->own_concurrency < learnt ? key->own_concurrency : learnt;
}

static void set_throttled(weft__queue_state *state, weft__key *key, bool throttled)
{
    if (key->throttled == throttled)
        return;
    key->throttled = throttled;
    if (throttled) {
        weft__list_append(&state->throttled, &key->throttled_link);
        state->counters.throttled_keys++;
    } else {
        weft__list_remove(&state->throttled, &key->throttled_link);
        state->counters.throttled_keys--;
    }
}

static weft_time later_of(weft_time a, weft_time b)
{
    return a > b ? a : b;
}

void weft__key_update(weft__queue_state *state, weft__key *key, weft_time now)
{
    bool slowed = weft__pace_slowed(&key->pace);
    bool paused = key->paused_until > now;
    bool has_work = (key->waiting.first || key->refused.first) && key->running < weft__key_concurrency(key);
    bool idle = !key->entries && !key->own_rate && !key->own_concurrency && !key->group;
    weft_time opens = later_of(key->paused_until, weft__next_start(key->last_start, weft__pace_interval(&key->pace)));
    weft_time expires = slowed ? weft__later(later_of(opens, key->last_verdict), FORGET_AFTER) : opens;
    bool expired = idle && expires <= now;

    weft_time timer = WEFT_FOREVER;
    if (paused)
        timer = key->paused_until;
    else if (has_work && opens > now)
        timer = opens;
    else if (idle && !expired)
        timer = expires;
    weft__heap_set(&state->key_timers, &key->timer, timer);
    weft__slot_await(state, key, has_work && opens <= now, now);
    set_throttled(state, key, (paused || slowed) && !expired);

    if (expired) {
        state->fair_queue.keys--;
        weft__table_remove(&state->keys, &key->named);
        free(key);
    }
}

void weft__key_end_delay(weft__queue_state *state, weft__entry *entry)
{
    weft__heap_set(&state->entry_timers, &entry->timer, WEFT_FOREVER);
    weft__list_remove(&entry->key->delayed, &entry->link);
    weft__list_prepend(&entry->key->waiting, &entry->link);
    state->counters.delayed--;
}

void weft__key_drop(weft__queue_state *state, weft__key *key, int error, weft_time now)
{
    while (key->delayed.first)
        weft__key_end_delay(state, weft__entry_of(key->delayed.first));
    for (weft__entry *entry; (entry = weft__order_pop(key));) {
        entry->result = error;
        weft__list_append(&state->ended, &entry->link);
    }
    key->queued = 0;
    key->drops++;
    key->drop_error = error;
    weft__key_update(state, key, now);
}

int weft__key_set_group(weft__queue_state *state, weft__key *key, const char *name, weft_time now)
{
    weft__group *joined = name ? weft__group_get(state, name) : NULL;
    if (name && !joined)
        return -ENOMEM;
    if (joined == key->group)
        return 0; /* it keeps its position */
    weft__slot_await(state, key, false, now);
    weft__group *left = key->group;
    key->group = joined;
    if (joined)
        joined->fair_queue.keys++;
    if (left) {
        left->fair_queue.keys--;
        weft__group_update(state, left, now);
    }
    return 0;
}

void weft__key_accept(weft__queue_state *state, weft__key *key, weft__entry *entry, bool ahead, weft_time now)
{
    /* A key that was only kept for its rate or its pause has not been refusing all this time. */
    if (!key->entries && now - key->last_verdict > FORGET_AFTER)
        key->blame = weft__blame_new();
    entry->key = key;
    (ahead ? weft__list_prepend : weft__list_append)(&key->waiting, &entry->link);
    key->entries++;
    key->queued++;
    key->unshuffled++;
    if (now < key->drop_until)
        weft__key_drop(state, key, key->drop_error, now);
    else
        weft__key_update(state, key, now);
}

void weft__key_pause(weft__key *key, weft_duration pause, weft_time now)
{
    if (pause > 0)
        key->paused_until = later_of(key->paused_until, weft__later(now, pause));
}

void weft__keys_clear(weft__queue_state *state)
{
    for (weft__named *named = weft__table_take_all(&state->keys), *next; named; named = next) {
        next = named->next;
        free(WEFT__CONTAINER_OF(named, weft__key, named));
    }
    weft__groups_clear(state);
    state->fair_queue.keys = 0;
    state->key_timers = (weft__heap){0};
    state->throttled = (weft__list){0};
    state->counters.throttled_keys = 0;
}
