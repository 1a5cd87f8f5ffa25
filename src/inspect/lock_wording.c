#include "inspect/lock_wording.h"
#include "inspect/wording.h"
#include <stdlib.h>

/* Past these, a report only counts. */
enum { MOST_HOLDERS = 64, MOST_FAULTS = 20, LONGEST_CYCLE = 32 };

static void print_lock(weft__text *text, weft__code_map *map, const weft__lock_edge *edge)
{
    weft__print(text, "the %s", weft__noun(edge->reason));
    weft__print_variable(text, map, edge->lock);
}

static void print_owner(weft__text *text, const weft__lock_owner *owner)
{
    weft__print_who(text, &(weft__snapshot_entry){.is_thread = weft__is_thread(owner->identity),
                                                  .id = owner->id,
                                                  .name = owner->name[0] ? (char *)owner->name : NULL});
}

static void print_holder(weft__text *text, weft__code_map *map, const weft__lock_edge *edge)
{
    print_lock(text, map, edge);
    weft__print(text, " is held by ");
    if (edge->orphaned)
        weft__print(text, "a %s that has ended", weft__is_thread(edge->holder) ? "thread" : "task");
    else
        print_owner(text, edge->owner);
    if (edge->site) {
        weft__print(text, ", which locked it in ");
        weft__print_function(text, map, (uintptr_t)edge->site - 1);
    }
    weft__print(text, "\n");
}

/* A pthread mutex knows only the thread, which the fiber that locked it may have left. */
static void print_pthread_holder(weft__text *text, weft__code_map *map, const weft__snapshot_entry *blocked)
{
    weft__print(text, "the pthread mutex");
    weft__print_variable(text, map, blocked->object);
    weft__print(text, " is held by thread %d", blocked->holding_thread);
    if (blocked->holding_fiber)
        weft__print(text, ", which runs fiber %llu", (unsigned long long)blocked->holding_fiber);
    weft__print(text, "\n");
}

static bool has_known_holder(const weft__snapshot_entry *entry)
{
    const weft__lock_edge *edge = entry->edge;
    return entry->holding_thread || (edge && edge->owner && (edge->owner->lives || edge->orphaned));
}

void weft__print_holders(weft__text *text, weft__code_map *map, const weft__entry_group *group)
{
    size_t locks = 0;
    const void *latest = NULL;
    for (const weft__snapshot_entry *each = group->first; each < group->first + group->entries; each++) {
        if (each->object == latest || !has_known_holder(each))
            continue;
        latest = each->object;
        if (++locks > MOST_HOLDERS)
            continue;
        weft__print(text, "  ");
        if (each->edge)
            print_holder(text, map, each->edge);
        else
            print_pthread_holder(text, map, each);
    }
    if (locks > MOST_HOLDERS)
        weft__print(text, "  and %zu more locks are held\n", locks - MOST_HOLDERS);
}

static void print_cycle(weft__text *text, weft__code_map *map, const weft__lock_edge *start)
{
    size_t length = 0;
    bool only_mutexes = true;
    const weft__lock_edge *edge = start, *last;
    do {
        length++;
        only_mutexes &= edge->reason == WEFT__TO_LOCK;
        last = edge;
    } while ((edge = edge->owner->wait) != start);

    weft__print(text, "a cycle of %s: ", only_mutexes ? "mutexes" : "locks");
    print_owner(text, last->owner);
    for (size_t i = 0; i < length && i < LONGEST_CYCLE; i++, edge = edge->owner->wait) {
        weft__print(text, i ? ", which waits for " : " waits for ");
        print_lock(text, map, edge);
        weft__print(text, ", held by ");
        print_owner(text, edge->owner);
    }
    if (length > LONGEST_CYCLE)
        weft__print(text, ", and so on through %zu more", length - LONGEST_CYCLE);
    weft__print(text, "\n");
}

/* Stands for the cycle that starts with this wait, or for its orphaned lock; otherwise 0. */
static uintptr_t fault_of(const weft__snapshot_entry *entry)
{
    const weft__lock_edge *edge = entry->edge;
    return !edge ? 0 : edge->starts_cycle ? (uintptr_t)edge : edge->orphaned ? (uintptr_t)edge->lock : 0;
}

static int compare_faults(const weft__snapshot_entry *a, const weft__snapshot_entry *b)
{
    return (fault_of(a) > fault_of(b)) - (fault_of(a) < fault_of(b));
}

void weft__print_lock_faults(weft__text *text, weft__snapshot *snapshot, const char *heading)
{
    size_t count, faults = 0;
    weft__entry_group *groups = weft__snapshot_group(snapshot, compare_faults, &count);
    text->out_of_memory |= !groups;
    for (size_t i = 0; groups && i < count; i++) {
        const weft__lock_edge *edge = groups[i].first->edge;
        if (!fault_of(groups[i].first) || ++faults > MOST_FAULTS)
            continue;
        weft__print(text, "weft: %s: ", heading);
        (edge->starts_cycle ? print_cycle : print_holder)(text, snapshot->map, edge);
    }
    if (faults > MOST_FAULTS)
        weft__print(text, "weft: %s: and %zu more like these\n", heading, faults - MOST_FAULTS);
    free(groups);
}
