#include "queue/key.h"
#include "os/clock.h"
#include "queue/group.h"
#include "queue/interval.h"
#include "queue/order.h"
#include "queue/slots.h"

#include <stdlib.h>
#include <string.h>

/* How long a key without entries keeps the limits that it has learnt. */
#define MEMORY (60 * WEFT_SECOND)

weft__key *weft__key_find(const weft__plan *plan, const char *name)
{
    weft__named *named = weft__table_find(&plan->keys, name ? name : "");
    return named ? WEFT__OWNER(named, weft__key, named) : NULL;
}

weft__key *weft__key_get(weft__plan *plan, const char *name)
{
    weft__key *key = weft__key_find(plan, name);
    if (key)
        return key;
    size_t length = name ? strlen(name) : 0;
    key = calloc(1, sizeof *key + length + 1);
    if (!key)
        return NULL;
    if (name)
        memcpy(key->name, name, length + 1);
    key->named.name = key->name;
    key->pace = weft__pace_new(plan->options.key_concurrency, plan->key_interval);
    key->blame = weft__blame_new();
    if (weft__table_add(&plan->keys, &key->named) != 0) {
        free(key);
        return NULL;
    }
    plan->line.keys++;
    return key;
}

size_t weft__key_concurrency(const weft__key *key)
{
    size_t learnt = key->pace.concurrency;
    return key->own_concurrency && key->own_concurrency < learnt ? key->own_concurrency : learnt;
}

static void set_throttled(weft__plan *plan, weft__key *key, bool throttled)
{
    if (key->throttled == throttled)
        return;
    key->throttled = throttled;
    if (throttled) {
        weft__list_append(&plan->throttled, &key->throttled_link);
        plan->counters.throttled_keys++;
    } else {
        weft__list_remove(&plan->throttled, &key->throttled_link);
        plan->counters.throttled_keys--;
    }
}

static weft_time later_of(weft_time a, weft_time b)
{
    return a > b ? a : b;
}

void weft__key_place(weft__plan *plan, weft__key *key, weft_time now)
{
    bool slowed = weft__pace_slowed(&key->pace);
    bool paused = key->paused_until > now;
    bool has_work = (key->waiting.first || key->refused.first) && key->running < weft__key_concurrency(key);
    bool idle = !key->entries && !key->own_rate && !key->own_concurrency && !key->group;
    weft_time opens = later_of(key->paused_until, weft__next_start(key->last_start, weft__pace_interval(&key->pace)));
    weft_time expires = slowed ? weft__later(later_of(opens, key->last_verdict), MEMORY) : opens;
    bool expired = idle && expires <= now;

    weft_time alarm = WEFT_FOREVER;
    if (paused)
        alarm = key->paused_until;
    else if (has_work && opens > now)
        alarm = opens;
    else if (idle && !expired)
        alarm = expires;
    weft__heap_set(&plan->key_alarms, &key->alarm, alarm);
    weft__turn_await(plan, key, has_work && opens <= now, now);
    set_throttled(plan, key, (paused || slowed) && !expired);

    if (expired) {
        plan->line.keys--;
        weft__table_remove(&plan->keys, &key->named);
        free(key);
    }
}

void weft__key_end_delay(weft__plan *plan, weft__entry *entry)
{
    weft__heap_set(&plan->entry_alarms, &entry->alarm, WEFT_FOREVER);
    weft__list_remove(&entry->key->delayed, &entry->link);
    weft__list_prepend(&entry->key->waiting, &entry->link);
    plan->counters.delayed--;
}

void weft__key_drop(weft__plan *plan, weft__key *key, int error, weft_time now)
{
    while (key->delayed.first)
        weft__key_end_delay(plan, weft__entry_of(key->delayed.first));
    for (weft__entry *entry; (entry = weft__order_pop(key));) {
        entry->result = error;
        weft__list_append(&plan->ended, &entry->link);
    }
    key->queued = 0;
    key->drops++;
    key->drop_error = error;
    weft__key_place(plan, key, now);
}

int weft__key_set_group(weft__plan *plan, weft__key *key, const char *name, weft_time now)
{
    weft__group *joined = name ? weft__group_get(plan, name) : NULL;
    if (name && !joined)
        return -ENOMEM;
    if (joined == key->group)
        return 0; /* it keeps its place in the line */
    weft__turn_await(plan, key, false, now);
    weft__group *left = key->group;
    key->group = joined;
    if (joined)
        joined->line.keys++;
    if (left) {
        left->line.keys--;
        weft__group_place(plan, left, now);
    }
    return 0;
}

void weft__key_accept(weft__plan *plan, weft__key *key, weft__entry *entry, bool ahead, weft_time now)
{
    /* A key that was only kept for its rate or its pause has not been refusing all this time. */
    if (!key->entries && now - key->last_verdict > MEMORY)
        key->blame = weft__blame_new();
    entry->key = key;
    (ahead ? weft__list_prepend : weft__list_append)(&key->waiting, &entry->link);
    key->entries++;
    key->queued++;
    key->unmixed++;
    if (now < key->shut_until)
        weft__key_drop(plan, key, key->drop_error, now);
    else
        weft__key_place(plan, key, now);
}

void weft__key_pause(weft__key *key, weft_duration pause, weft_time now)
{
    if (pause > 0)
        key->paused_until = later_of(key->paused_until, weft__later(now, pause));
}

void weft__keys_clear(weft__plan *plan)
{
    for (weft__named *named = weft__table_take_all(&plan->keys), *next; named; named = next) {
        next = named->next;
        free(WEFT__OWNER(named, weft__key, named));
    }
    weft__groups_clear(plan);
    plan->line.keys = 0;
    plan->key_alarms = (weft__heap){0};
    plan->throttled = (weft__list){0};
    plan->counters.throttled_keys = 0;
}
