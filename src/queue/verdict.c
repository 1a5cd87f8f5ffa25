#include "queue/verdict.h"
#include "os/clock.h"
#include "queue/key.h"
#include "queue/order.h"
#include "queue/slots.h"

#include <weft/error.h>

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

static void delay(weft__plan *plan, weft__entry *entry, unsigned doublings, weft_time from)
{
    weft__list_append(&entry->key->delayed, &entry->link);
    weft__heap_set(&plan->entry_alarms, &entry->alarm, weft__later(from, backoff(plan, doublings)));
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
        delay(plan, entry, entry->attempts - 1, turn->pause > 0 ? weft__later(now, turn->pause) : now);
    }
}

static void note_served(weft__key *key, const weft__turn *turn, weft_time now)
{
    weft__blame_served(&key->blame, &turn->entry->refusals, turn->number);
    weft__pace_served(&key->pace, &turn->ticket, now);
    weft__order_grant_trial(key);
}

static weft__culprit note_refused(weft__plan *plan, const weft__turn *turn, weft_time now)
{
    weft__entry *entry = turn->entry;
    weft__key *key = entry->key;
    bool was_choosy = key->blame.choosy;
    weft__culprit culprit = weft__blame_refused(&key->blame, &entry->refusals, turn->number, now);
    if (key->blame.choosy && !was_choosy && !key->blame.latest_relented)
        weft__pace_forget(&key->pace); /* slowing down has never helped an entry */

    /* A first refusal is too doubtful to tell the pace anything. */
    if ((culprit == WEFT__MAYBE_THE_ITEM || culprit == WEFT__THE_ITEM) && entry->refusals.count > 1)
        weft__pace_overlooked(&key->pace, &turn->ticket);
    else if (culprit == WEFT__THE_KEY && !(key->insisted && weft__order_insists(key)))
        weft__pace_refused(&key->pace, &turn->ticket, key->running, now);
    weft__key_pause(key, turn->pause, now);
    plan->counters.throttles++;
    return culprit;
}

static void throttle(weft__plan *plan, weft__turn *turn, weft_time now)
{
    weft__entry *entry = turn->entry;
    weft__key *key = entry->key;
    weft__culprit culprit = note_refused(plan, turn, now);
    weft_time resumes = key->paused_until > now ? key->paused_until : now;
    if (resumes - key->blame.stalled_since > plan->options.patience && turn->drops == key->drops) {
        weft__key_drop(plan, key, turn->result, now);
        key->shut_until = resumes - plan->options.patience;
    }

    if (culprit == WEFT__THE_ITEM)
        retry(plan, turn, now);
    else if (!may_go_on(plan, turn))
        return;
    else if (culprit == WEFT__THE_KEY)
        weft__order_put_back(entry, turn->pause > 0, now);
    else
        delay(plan, entry, entry->refusals.count > 2, now);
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
    *entry = (weft__entry){.arg = entry->arg, .attempts = entry->attempts};
    weft__key_accept(plan, key, entry, true, now);
}

void weft__plan_judge(weft__plan *plan, weft__turn *turn, weft_time now)
{
    weft__key *key = turn->entry->key;
    key->running--;
    key->last_verdict = now;
    weft__turn_end(plan, turn, now);
    switch (turn->verdict) {
    case WEFT__END:
        note_served(key, turn, now);
        turn->entry->attempts++;
        end(turn, turn->result);
        break;
    case WEFT__RETRY:
    case WEFT__DEFER:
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
