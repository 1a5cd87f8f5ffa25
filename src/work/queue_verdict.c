/* What a handler's verdict does to an entry and its key. */
#include "os/clock.h"
#include "work/queue_plan.h"

#include <weft/error.h>

enum {
    FREE_REFUSALS = 3,      /* of an entry that is singled out, before they use its attempts */
    MAX_LEFTOVERS = 8,      /* see is_leftover() */
    LEFTOVER_PATIENCE = 60, /* as a fraction of `patience` */
};

static void end(weft__turn *turn, int result)
{
    turn->entry->result = result;
    turn->ended = true;
}

/* Whether the entry may run again. If not, it has ended. */
static bool may_go_on(const weft__plan *plan, weft__turn *turn)
{
    const weft__key *key = turn->entry->key;
    if (plan->cancelled)
        end(turn, plan->cancelled);
    else if (turn->drops != key->drops)
        end(turn, key->drop_error);
    return !turn->ended;
}

static weft_duration backoff(weft__plan *plan, unsigned doublings)
{
    weft_duration delay = plan->options.backoff;
    for (; doublings && delay < plan->options.max_backoff; doublings--)
        delay = weft__later(delay, delay);
    delay = weft__earlier_of(delay, plan->options.max_backoff);

    plan->random = plan->random * UINT64_C(6364136223846793005) + 1; /* only the upper bits are any good */
    return delay - (weft_duration)((double)delay / 2 * (double)(plan->random >> 32) / 0x1p32);
}

static void delay(weft__plan *plan, weft__entry *entry, unsigned doublings, weft_time now)
{
    weft__list_append(&entry->key->delayed, &entry->link);
    weft__heap_set(&plan->entry_alarms, &entry->alarm, weft__later(now, backoff(plan, doublings)));
    entry->key->queued++;
    plan->counters.delayed++;
}

static void retry(weft__plan *plan, weft__turn *turn, weft_time now)
{
    weft__entry *entry = turn->entry;
    if (++entry->attempts >= plan->options.attempts) {
        end(turn, turn->result);
    } else if (may_go_on(plan, turn)) {
        plan->counters.retries++;
        delay(plan, entry, entry->attempts - 1, now);
    }
}

static void note_served(weft__key *key, const weft__turn *turn, weft_time now)
{
    weft__pace_served(&key->pace, &turn->ticket, now);
    if (!key->served || turn->entry->refusals < key->toll)
        key->toll = turn->entry->refusals;
    key->served++;
    if (turn->number > key->latest_served)
        key->latest_served = turn->number;
    key->stalled_since = WEFT_FOREVER;
    key->newly_refused = 0;
}

/* Whether the key keeps refusing a minority of its entries, with no sign that it has turned to refusing them all. */
static bool is_choosy(const weft__key *key)
{
    return key->suspects && key->suspects <= key->served / 2 && key->newly_refused <= 1 + key->suspects / 4;
}

/* When a key has served all but a few entries, nothing is left to show whether it refuses everything or only these.
 * They get a short patience, so that one bad entry cannot keep a job open for the whole of it. */
static bool is_leftover(const weft__plan *plan, const weft__key *key, weft_time now)
{
    size_t left = key->queued + key->running + 1;
    return left <= MAX_LEFTOVERS && left <= key->served &&
           now - key->stalled_since > plan->options.patience / LEFTOVER_PATIENCE;
}

/* Some keys refuse every entry a few times, at any pace. Asking for one entry several times in a row finds that out
 * long before a round of them all would. */
static bool should_insist(const weft__key *key)
{
    return !key->served && !key->running && key->queued && key->insisted < FREE_REFUSALS;
}

/* Whether every entry that the key has served was first refused as often as this one. */
static bool is_paying_toll(const weft__entry *entry)
{
    return entry->refusals <= entry->key->toll && entry->key->toll <= FREE_REFUSALS;
}

/* Records a refusal, and returns whether it seems to be about the entry rather than its key. */
static bool note_refused(weft__plan *plan, const weft__turn *turn, weft_time now)
{
    weft__entry *entry = turn->entry;
    weft__key *key = entry->key;
    bool first_in_a_row = key->stalled_since == WEFT_FOREVER;
    if (first_in_a_row)
        key->stalled_since = now;
    if (!entry->refusals) {
        key->newly_refused++;
    } else if (!entry->passed_over && key->latest_served > entry->refused_at) {
        entry->passed_over = true;
        key->suspects++;
    }
    entry->refused_at = key->starts;
    entry->refusals++;

    bool singled_out = entry->refusals > 1 && (is_choosy(key) || is_leftover(plan, key, now));
    bool at_any_pace = is_paying_toll(entry) || (key->insisted && should_insist(key));
    if (!at_any_pace && (!singled_out || (first_in_a_row && entry->refusals <= FREE_REFUSALS)))
        weft__pace_refused(&key->pace, &turn->ticket, key->running, now);
    weft__key_pause(key, turn->pause, now);
    plan->counters.throttles++;
    return singled_out;
}

static void throttle(weft__plan *plan, weft__turn *turn, weft_time now)
{
    weft__entry *entry = turn->entry;
    weft__key *key = entry->key;
    bool singled_out = note_refused(plan, turn, now);
    weft_time resumes = key->paused_until > now ? key->paused_until : now;
    if (resumes - key->stalled_since > plan->options.patience && turn->drops == key->drops)
        weft__plan_drop(plan, key, turn->result, now);

    if (singled_out && entry->refusals > FREE_REFUSALS) {
        retry(plan, turn, now);
    } else if (!may_go_on(plan, turn)) {
        return;
    } else if (singled_out || is_paying_toll(entry)) {
        delay(plan, entry, entry->refusals > 2, now);
    } else {
        bool insists = should_insist(key);
        key->insisted += insists;
        (insists ? weft__list_prepend : weft__list_append)(&key->waiting, &entry->link);
        key->queued++;
    }
}

static void move(weft__plan *plan, weft__turn *turn, weft_time now)
{
    if (!may_go_on(plan, turn))
        return;
    weft__key *key = weft__key_get(plan, turn->next_key);
    if (!key) {
        end(turn, -ENOMEM);
        return;
    }
    weft__entry *entry = turn->entry;
    entry->key->entries--;
    entry->key->suspects -= entry->passed_over;
    *entry = (weft__entry){.key = key, .arg = entry->arg, .attempts = entry->attempts};
    weft__list_prepend(&key->waiting, &entry->link);
    key->entries++;
    key->queued++;
    weft__key_place(plan, key, now);
}

void weft__plan_judge(weft__plan *plan, weft__turn *turn, weft_time now)
{
    weft__key *key = turn->entry->key;
    key->running--;
    key->last_verdict = now;
    switch (turn->verdict) {
    case WEFT__END:
        note_served(key, turn, now);
        turn->entry->attempts++;
        end(turn, turn->result);
        break;
    case WEFT__RETRY:
        retry(plan, turn, now);
        break;
    case WEFT__THROTTLED:
        throttle(plan, turn, now);
        break;
    case WEFT__MOVE:
        note_served(key, turn, now);
        move(plan, turn, now);
        break;
    }
    plan->counters.running -= !turn->ended;
    weft__key_place(plan, key, now);
}
