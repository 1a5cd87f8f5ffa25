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
enum { MEMORY = 16 };

weft__group *weft__group_get(weft__plan *plan, const char *name)
{
    weft__named *named = weft__table_find(&plan->groups, name);
    if (named)
        return WEFT__OWNER(named, weft__group, named);
    size_t size = strlen(name) + 1;
    weft__group *group = calloc(1, sizeof *group + size);
    if (!group)
        return NULL;
    group->named.name = memcpy(group->name, name, size);
    group->pace = weft__pace_new(plan->options.group_concurrency, 0);
    for (int rank = 0; rank < WEFT__RANKS; rank++)
        group->places[rank].group = group;
    if (weft__table_add(&plan->groups, &group->named) != 0) {
        free(group);
        return NULL;
    }
    return group;
}

void weft__group_place(weft__plan *plan, weft__group *group, weft_time now)
{
    weft_duration interval = weft__pace_interval(&group->pace);
    weft_time opens = weft__next_start(group->last_start, interval < MAX_INTERVAL ? interval : MAX_INTERVAL);
    bool is_unused = !group->line.keys && !group->line.running;
    group->line.limit = group->pace.concurrency;
    for (weft__rank rank = WEFT__QUICK; rank < WEFT__RANKS; rank++)
        weft__places_set(&plan->line.places[rank], &group->places[rank],
                         opens <= now ? weft__line_next(&group->line, rank) : WEFT_FOREVER);
    weft__heap_set(&plan->group_alarms, &group->alarm, opens <= now || is_unused ? WEFT_FOREVER : opens);
    if (is_unused) {
        weft__table_remove(&plan->groups, &group->named);
        free(group);
    }
}

void weft__group_start(weft__turn *turn, weft_time now)
{
    weft__group *group = turn->group;
    weft__line_start(&group->line, turn->rank);
    group->last_start = weft__count_from(weft__next_start(group->last_start, weft__pace_interval(&group->pace)), now);
    turn->group_ticket = (weft__ticket){.start = now, .crowd = group->line.running, .cuts = group->pace.cuts};
}

/* Between two cuts of the pace each key counts once, so that no few of them can slow the others. */
static void note_refused(weft__group *group, const weft__turn *turn, weft_time now)
{
    weft__key *key = turn->entry->key;
    if (key->group_refusal != group->pace.cuts + 1)
        group->refusing += (1 - group->refusing) / MEMORY;
    key->group_refusal = group->pace.cuts + 1;
    if (group->refusing > MANY_REFUSE && group->line.keys > 1)
        weft__pace_refused(&group->pace, &turn->group_ticket, group->line.running, now);
}

void weft__group_end(weft__plan *plan, const weft__turn *turn, bool promoted, weft_time now)
{
    weft__group *group = turn->group;
    weft__line_end(&group->line, turn->rank, promoted);
    if (turn->verdict == WEFT__THROTTLED || turn->verdict == WEFT__DEFER) {
        note_refused(group, turn, now);
    } else if (turn->verdict != WEFT__RETRY && turn->result == 0) {
        group->refusing -= group->refusing / MEMORY;
        weft__pace_served(&group->pace, &turn->group_ticket, now);
    }
    weft__group_place(plan, group, now);
}

void weft__groups_clear(weft__plan *plan)
{
    for (weft__named *named = weft__table_take_all(&plan->groups), *next; named; named = next) {
        next = named->next;
        free(WEFT__OWNER(named, weft__group, named));
    }
    plan->group_alarms = (weft__heap){0};
}
