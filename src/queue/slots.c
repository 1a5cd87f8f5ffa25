/* A key's position and rank in its fair queue, and how they follow from the time for which it holds slots. */
#include "queue/slots.h"
#include "os/clock.h"
#include "queue/group.h"

#define QUICK_HOLD WEFT_SECOND /* a key whose entries take longer may be hanging, and gets no reserved slot */

enum {
    AVERAGE_OVER = 4, /* of the moving averages, in entries */
    LONG_LIST = 32,   /* entries that bring a new key forward by one hold time */
    TRUSTED_LEAD = 4, /* with this lead its first entry counts as quick, so hanging keys cannot keep it out */
};

static weft__fair_queue *fair_queue_of(weft__queue_state *state, const weft__key *key)
{
    return key->group ? &key->group->fair_queue : &state->fair_queue;
}

/* Of the keys that have never started, those with long lists go first: they take longest to finish. */
static weft_duration lead_of(const weft__key *key)
{
    size_t lead = key->starts ? 0 : key->queued / LONG_LIST;
    return (weft_duration)(lead < LONG_LIST ? lead : LONG_LIST);
}

static weft__rank rank_of(const weft__queue_state *state, const weft__key *key)
{
    if (!state->options.share_by_time || lead_of(key) >= TRUSTED_LEAD)
        return WEFT__QUICK;
    if (key->running > key->earned)
        return WEFT__UNEARNED;
    return key->succeeded && key->hold < QUICK_HOLD ? WEFT__QUICK : WEFT__ORDINARY;
}

static weft_duration distance_of(const weft__queue_state *state, const weft__key *key)
{
    return (key->hold ? key->hold : state->first_hold) * (1 - lead_of(key));
}

void weft__slot_await(weft__queue_state *state, weft__key *key, bool ready, weft_time now)
{
    weft_time was = weft__position_due(&key->position);
    if (!ready && was == WEFT_FOREVER)
        return;
    weft_time due = ready ? weft__earlier_of(was, ++state->virtual_now + distance_of(state, key)) : WEFT_FOREVER;
    weft__rank rank = rank_of(state, key);
    if (rank == key->rank && due == was)
        return;
    weft__fair_queue *fair_queue = fair_queue_of(state, key);
    if (rank != key->rank)
        weft__positions_set(&fair_queue->positions[key->rank], &key->position, WEFT_FOREVER);
    weft__positions_set(&fair_queue->positions[rank], &key->position, due);
    key->rank = rank;
    if (key->group)
        weft__group_update(state, key->group, now);
}

weft__key *weft__slot_take(weft__queue_state *state, weft__execution *execution, weft_time now)
{
    weft__rank rank = weft__fair_queue_choose(&state->fair_queue);
    if (rank == WEFT__RANKS)
        return NULL;
    weft__position *first = state->fair_queue.positions[rank].first;
    /* The group chooses among its own keys. Otherwise its quick keys would get every slot while the queue prefers that
     * rank. */
    weft__rank preferred = first->group ? weft__fair_queue_choose(&first->group->fair_queue) : rank;
    if (preferred != rank && weft__fair_queue_has_room(&state->fair_queue, preferred)) {
        rank = preferred;
        first = &first->group->positions[rank];
    }
    *execution = (weft__execution){.rank = rank, .group = first->group};
    weft__key *key = WEFT__CONTAINER_OF(execution->group ? execution->group->fair_queue.positions[rank].first : first,
                                        weft__key, position);
    if (first->due.when > state->virtual_now)
        state->virtual_now = first->due.when;
    weft__fair_queue_start(&state->fair_queue, rank);
    if (execution->group)
        weft__group_start(execution, now);
    weft__slot_await(state, key, false, now);
    return key;
}

static void average_in(weft_duration *average, weft_duration value)
{
    *average += *average ? (value - *average) / AVERAGE_OVER : value;
}

static void learn(weft__queue_state *state, weft__key *key, const weft__execution *execution, weft_time now)
{
    weft_duration held = now - execution->started.start + WEFT_MS; /* never 0, even on a virtual clock */
    if (!key->hold)
        average_in(&state->first_hold, held);
    average_in(&key->hold, held);
    key->succeeded = (execution->verdict == WEFT__END || execution->verdict == WEFT__MOVE) && execution->result == 0;
    if (key->succeeded)
        key->earned = execution->started.running > key->earned ? execution->started.running : key->earned + 1;
}

void weft__slot_free(weft__queue_state *state, const weft__execution *execution, weft_time now)
{
    weft__key *key = execution->entry->key;
    if (state->options.share_by_time)
        learn(state, key, execution, now);
    bool promoted = key->queued && rank_of(state, key) == WEFT__QUICK;
    weft__fair_queue_end(&state->fair_queue, execution->rank, promoted);
    if (execution->group)
        weft__group_end(state, execution, promoted, now);
}
