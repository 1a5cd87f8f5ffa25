#include "queue/verdict.h"
#include "os/clock.h"
#include "queue/key.h"
#include "queue/order.h"
#include "queue/slots.h"

#include <weft/error.h>

static void end(weft__execution *execution, int result)
{
    execution->entry->result = result;
    execution->ended = true;
}

/* Whether the entry may run again. If not, it has ended. */
static bool may_go_on(const weft__queue_state *state, weft__execution *execution)
{
    const weft__key *key = execution->entry->key;
    if (state->cancelled)
        end(execution, state->cancelled);
    else if (execution->drops != key->drops)
        end(execution, key->drop_error);
    return !execution->ended;
}

static weft_duration backoff(weft__queue_state *state, unsigned doublings)
{
    weft_duration delay = state->options.backoff;
    for (; doublings && delay < state->options.max_backoff; doublings--)
        delay = weft__later(delay, delay);
    delay = weft__earlier_of(delay, state->options.max_backoff);

    state->random = state->random * UINT64_C(6364136223846793005) + 1; /* only the upper bits are any good */
    return delay - (weft_duration)((double)delay / 2 * (double)(state->random >> 32) / 0x1p32);
}

static void delay(weft__queue_state *state, weft__entry *entry, unsigned doublings, weft_time from)
{
    weft__list_append(&entry->key->delayed, &entry->link);
    weft__heap_set(&state->entry_timers, &entry->timer, weft__later(from, backoff(state, doublings)));
    entry->key->queued++;
    state->counters.delayed++;
}

static void retry(weft__queue_state *state, weft__execution *execution, weft_time now)
{
    weft__entry *entry = execution->entry;
    if (++entry->attempts >= state->options.attempts) {
        end(execution, execution->result);
    } else if (may_go_on(state, execution)) {
        state->counters.retries++;
        delay(state, entry, entry->attempts - 1, execution->pause > 0 ? weft__later(now, execution->pause) : now);
    }
}

static void note_served(weft__key *key, const weft__execution *execution, weft_time now)
{
    weft__blame_served(&key->blame, &execution->entry->refusals, execution->number);
    weft__pace_served(&key->pace, &execution->started, now);
    weft__order_grant_trial(key);
}

static weft__culprit note_refused(weft__queue_state *state, const weft__execution *execution, weft_time now)
{
    weft__entry *entry = execution->entry;
    weft__key *key = entry->key;
    bool was_selective = key->blame.selective;
    weft__culprit culprit = weft__blame_refused(&key->blame, &entry->refusals, execution->number, now);
    if (key->blame.selective && !was_selective && !key->blame.latest_recovered)
        weft__pace_forget(&key->pace); /* slowing down has never helped an entry */

    /* A first refusal is too doubtful to tell the pace anything. */
    if ((culprit == WEFT__MAYBE_THE_ITEM || culprit == WEFT__THE_ITEM) && entry->refusals.count > 1)
        weft__pace_excused(&key->pace, &execution->started);
    else if (culprit == WEFT__THE_KEY && !(key->immediate_retries && weft__order_retries_at_once(key)))
        weft__pace_refused(&key->pace, &execution->started, key->running, now);
    weft__key_pause(key, execution->pause, now);
    state->counters.throttles++;
    return culprit;
}

static void throttle(weft__queue_state *state, weft__execution *execution, weft_time now)
{
    weft__entry *entry = execution->entry;
    weft__key *key = entry->key;
    weft__culprit culprit = note_refused(state, execution, now);
    weft_time resumes = key->paused_until > now ? key->paused_until : now;
    if (resumes - key->blame.stalled_since > state->options.patience && execution->drops == key->drops) {
        weft__key_drop(state, key, execution->result, now);
        key->drop_until = resumes - state->options.patience;
    }

    if (culprit == WEFT__THE_ITEM)
        retry(state, execution, now);
    else if (!may_go_on(state, execution))
        return;
    else if (culprit == WEFT__THE_KEY)
        weft__order_put_back(entry, execution->pause > 0, now);
    else
        delay(state, entry, entry->refusals.count > 2, now);
}

static void move(weft__queue_state *state, weft__execution *execution, weft_time now)
{
    if (!may_go_on(state, execution))
        return;
    weft__key *key = weft__key_get(state, execution->next_key);
    if (!key) {
        end(execution, -ENOMEM);
        return;
    }
    weft__entry *entry = execution->entry;
    entry->key->entries--;
    *entry = (weft__entry){.arg = entry->arg, .attempts = entry->attempts};
    weft__key_accept(state, key, entry, true, now);
}

void weft__apply_verdict(weft__queue_state *state, weft__execution *execution, weft_time now)
{
    weft__key *key = execution->entry->key;
    key->running--;
    key->last_verdict = now;
    weft__slot_free(state, execution, now);
    switch (execution->verdict) {
    case WEFT__END:
        note_served(key, execution, now);
        execution->entry->attempts++;
        end(execution, execution->result);
        break;
    case WEFT__RETRY:
    case WEFT__DEFER:
        retry(state, execution, now);
        break;
    case WEFT__THROTTLED:
        throttle(state, execution, now);
        break;
    case WEFT__MOVE:
        note_served(key, execution, now);
        move(state, execution, now);
        break;
    }
    state->counters.running -= !execution->ended;
    weft__key_update(state, key, now);
}
