/* A group of keys shares one limit, and has a pace of its own for when many of them refuse. It lives for as long as it
 * has a key or a running entry. */
#include "queue/group.h"
#include "queue/interval.h"

#include <stdlib.h>
#include <string.h>

/* Keys that refuse for reasons of their own must still get through their attempts. */
#define MAX_INTERVAL (100 * WEFT_MS)

/* With a memory of 16 answers, this takes five keys in a row. A few bad keys among many stay below it. */
#define MANY_REFUSE 0.25
enum { AVERAGE_OVER = 16 };

weft__group *weft__group_get(weft__queue_state *state, const char *name)
{
    weft__named *named = weft__table_find(&state->groups, name);
    if (named)
        return WEFT__CONTAINER_OF(named, weft__group, named);
    size_t size = strlen(name) + 1;
    weft__group *group = calloc(1, sizeof *group + size);
    if (!group)
        return NULL;
    group->named.name = memcpy(group->name, name, size);
    group->pace = weft__pace_new(state->options.group_concurrency, 0);
    for (int rank = 0; rank < WEFT__RANKS; rank++)
        group->positions[rank].group = group;
    if (weft__table_add(&state->groups, &group->named) != 0) {
        free(group);
        return NULL;
    }
    return group;
}

void weft__group_update(weft__queue_state *state, weft__group *group, weft_time now)
{
    weft_duration interval = weft__pace_interval(&group->pace);
    weft_time opens = weft__next_start(group->last_start, interval < MAX_INTERVAL ? interval : MAX_INTERVAL);
    bool is_unused = !group->fair_queue.keys && !group->fair_queue.running;
    group->fair_queue.limit = group->pace.concurrency;
    for (weft__rank rank = WEFT__QUICK; rank < WEFT__RANKS; rank++)
        weft__positions_set(&state->fair_queue.positions[rank], &group->positions[rank],
                            opens <= now ? weft__fair_queue_next(&group->fair_queue, rank) : WEFT_FOREVER);
    weft__heap_set(&state->group_timers, &group->timer, opens <= now || is_unused ? WEFT_FOREVER : opens);
    if (is_unused) {
        weft__table_remove(&state->groups, &group->named);
        free(group);
    }
}

void weft__group_start(weft__execution *execution, weft_time now)
{
    weft__group *group = execution->group;
    weft__fair_queue_start(&group->fair_queue, execution->rank);
    group->last_start = weft__count_from(weft__next_start(group->last_start, weft__pace_interval(&group->pace)), now);
    execution->group_started =
        (weft__start_info){.start = now, .running = group->fair_queue.running, .cuts = group->pace.cuts};
}

/* Between two cuts of the pace each key counts once, so that no few of them can slow the others. */
static void note_refused(weft__group *group, const weft__execution *execution, weft_time now)
{
    weft__key *key = execution->entry->key;
    if (key->group_refusal != group->pace.cuts + 1)
        group->refusing += (1 - group->refusing) / AVERAGE_OVER;
    key->group_refusal = group->pace.cuts + 1;
    if (group->refusing > MANY_REFUSE && group->fair_queue.keys > 1)
        weft__pace_refused(&group->pace, &execution->group_started, group->fair_queue.running, now);
}

void weft__group_end(weft__queue_state *state, const weft__execution *execution, bool promoted, weft_time now)
{
    weft__group *group = execution->group;
    weft__fair_queue_end(&group->fair_queue, execution->rank, promoted);
    if (execution->verdict == WEFT__THROTTLED || execution->verdict == WEFT__DEFER) {
        note_refused(group, execution, now);
    } else if (execution->verdict != WEFT__RETRY && execution->result == 0) {
        group->refusing -= group->refusing / AVERAGE_OVER;
        weft__pace_served(&group->pace, &execution->group_started, now);
    }
    weft__group_update(state, group, now);
}

void weft__groups_clear(weft__queue_state *state)
{
    for (weft__named *named = weft__table_take_all(&state->groups), *next; named; named = next) {
        next = named->next;
        free(WEFT__CONTAINER_OF(named, weft__group, named));
    }
    state->group_timers = (weft__heap){0};
}
