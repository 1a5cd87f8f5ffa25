/* Keys take turns: where a key stands in its line, and what holding a slot teaches about it. */
#include "queue/slots.h"
#include "os/clock.h"
#include "queue/group.h"

#define QUICK_HOLD WEFT_SECOND

enum {
    MEMORY = 4,       /* of the moving averages, in entries */
    LONG_LIST = 32,   /* entries that bring a new key forward by one turn */
    TRUSTED_LEAD = 4, /* turns from which its first entry counts as quick, so that hanging keys cannot keep it out */
};

static weft__line *line_of(weft__plan *plan, const weft__key *key)
{
    return key->group ? &key->group->line : &plan->line;
}

/* Of the keys that have never started, those with long lists go first: they take longest to finish. */
static weft_duration lead_of(const weft__key *key)
{
    size_t lead = key->starts ? 0 : key->queued / LONG_LIST;
    return (weft_duration)(lead < LONG_LIST ? lead : LONG_LIST);
}

static weft__rank rank_of(const weft__plan *plan, const weft__key *key)
{
    if (!plan->options.share_by_time || lead_of(key) >= TRUSTED_LEAD)
        return WEFT__QUICK;
    if (key->running > key->earned)
        return WEFT__UNEARNED;
    return key->succeeded && key->hold < QUICK_HOLD ? WEFT__QUICK : WEFT__ORDINARY;
}

static weft_duration distance_of(const weft__plan *plan, const weft__key *key)
{
    return (key->hold ? key->hold : plan->first_hold) * (1 - lead_of(key));
}

void weft__turn_await(weft__plan *plan, weft__key *key, bool ready, weft_time now)
{
    weft_time was = weft__place_due(&key->place);
    if (!ready && was == WEFT_FOREVER)
        return;
    weft_time due = ready ? weft__earlier_of(was, ++plan->virtual_now + distance_of(plan, key)) : WEFT_FOREVER;
    weft__rank rank = rank_of(plan, key);
    if (rank == key->rank && due == was)
        return;
    weft__line *line = line_of(plan, key);
    if (rank != key->rank)
        weft__places_set(&line->places[key->rank], &key->place, WEFT_FOREVER);
    weft__places_set(&line->places[rank], &key->place, due);
    key->rank = rank;
    if (key->group)
        weft__group_place(plan, key->group, now);
}

weft__key *weft__turn_begin(weft__plan *plan, weft__turn *turn, weft_time now)
{
    weft__rank rank = weft__line_choose(&plan->line);
    if (rank == WEFT__RANKS)
        return NULL;
    weft__place *first = plan->line.places[rank].first;
    /* The turn is the group's to give away, or its quick keys would get them all while the queue prefers that rank. */
    weft__rank preferred = first->group ? weft__line_choose(&first->group->line) : rank;
    if (preferred != rank && weft__line_has_room(&plan->line, preferred)) {
        rank = preferred;
        first = &first->group->places[rank];
    }
    *turn = (weft__turn){.rank = rank, .group = first->group};
    weft__key *key = WEFT__OWNER(turn->group ? turn->group->line.places[rank].first : first, weft__key, place);
    if (first->due.when > plan->virtual_now)
        plan->virtual_now = first->due.when;
    weft__line_start(&plan->line, rank);
    if (turn->group)
        weft__group_start(turn, now);
    weft__turn_await(plan, key, false, now);
    return key;
}

static void average_in(weft_duration *average, weft_duration value)
{
    *average += *average ? (value - *average) / MEMORY : value;
}

static void learn(weft__plan *plan, weft__key *key, const weft__turn *turn, weft_time now)
{
    weft_duration held = now - turn->ticket.start + WEFT_MS; /* never 0, even on a virtual clock */
    if (!key->hold)
        average_in(&plan->first_hold, held);
    average_in(&key->hold, held);
    key->succeeded = (turn->verdict == WEFT__END || turn->verdict == WEFT__MOVE) && turn->result == 0;
    if (key->succeeded)
        key->earned = turn->ticket.crowd > key->earned ? turn->ticket.crowd : key->earned + 1;
}

void weft__turn_end(weft__plan *plan, const weft__turn *turn, weft_time now)
{
    weft__key *key = turn->entry->key;
    if (plan->options.share_by_time)
        learn(plan, key, turn, now);
    bool promoted = key->queued && rank_of(plan, key) == WEFT__QUICK;
    weft__line_end(&plan->line, turn->rank, promoted);
    if (turn->group)
        weft__group_end(plan, turn, promoted, now);
}
