#include "inspect/hang_report.h"
#include "inspect/stack_listing.h"
#include "inspect/wording.h"
#include <stdlib.h>

enum { MOST_LINES = 20 };

/* Objects from one place in the code go together. Those that have no such place stand alone. */
static int compare_objects(const weft__sighting *a, const weft__sighting *b)
{
    WEFT__COMPARE_BY(a, b, activity);
    WEFT__COMPARE_BY(a, b, reason);
    WEFT__COMPARE_BY(a, b, is_thread);
    WEFT__COMPARE_BY(a, b, origins);
    if (!a->origins->count && a->reason != WEFT__FOR_CANCELLATION)
        WEFT__COMPARE_BY(a, b, object);
    return 0;
}

static void print_objects(weft__text *text, weft__snapshot *snapshot, const char *heading)
{
    size_t count;
    weft__bunch *bunches = weft__snapshot_bunch(snapshot, compare_objects, &count);
    text->out_of_memory |= !bunches;
    for (size_t i = 0; bunches && i < count && i < MOST_LINES; i++) {
        weft__print(text, "weft: %s: ", heading);
        weft__print_activity(text, snapshot->map, &bunches[i]);
        weft__print(text, "%s\n",
                    bunches[i].first->activity == WEFT__WAITING ? weft__complaint(bunches[i].first->reason) : "");
    }
    if (count > MOST_LINES)
        weft__print(text, "weft: %s: and others wait for %zu more objects\n", heading, count - MOST_LINES);
    free(bunches);
}

static int compare_identities(const void *left, const void *right)
{
    const weft__sighting *a = left, *b = right;
    WEFT__COMPARE_BY(a, b, identity);
    return 0;
}

/* The sightings are sorted by identity. */
static const weft__sighting *holder_of(const weft__snapshot *snapshot, const weft__sighting *waiting)
{
    const weft__sighting key = {.identity = waiting->holder};
    return waiting->holder ? bsearch(&key, snapshot->sightings, snapshot->count, sizeof key, compare_identities) : NULL;
}

static void print_cycle(weft__text *text, const weft__snapshot *snapshot, const weft__sighting *start,
                        const char *heading)
{
    weft__print(text, "weft: %s: a cycle of mutexes: ", heading);
    weft__print_who(text, start);
    const weft__sighting *at = start;
    do {
        weft__print(text, at == start ? " waits for " : ", which waits for ");
        weft__print_object(text, snapshot->map, at);
        weft__print(text, ", held by ");
        at = holder_of(snapshot, at);
        weft__print_who(text, at);
    } while (at != start);
    weft__print(text, "\n");
}

/* Each waits for one holder at most, so a walk that meets its own track has found a cycle. */
static void print_cycles(weft__text *text, weft__snapshot *snapshot, const char *heading)
{
    size_t *walk_of = calloc(snapshot->count + 1, sizeof *walk_of);
    text->out_of_memory |= !walk_of;
    if (walk_of && snapshot->count)
        qsort(snapshot->sightings, snapshot->count, sizeof *snapshot->sightings, compare_identities);
    for (size_t walk = 1, cycles = 0; walk_of && walk <= snapshot->count && cycles < MOST_LINES; walk++) {
        const weft__sighting *at = &snapshot->sightings[walk - 1];
        for (; at && !walk_of[at - snapshot->sightings]; at = holder_of(snapshot, at))
            walk_of[at - snapshot->sightings] = walk;
        if (at && walk_of[at - snapshot->sightings] == walk) {
            print_cycle(text, snapshot, at, heading);
            cycles++;
        }
    }
    free(walk_of);
}

void weft__print_hang(weft__text *text, weft__snapshot *snapshot, const char *heading)
{
    print_objects(text, snapshot, heading);
    print_cycles(text, snapshot, heading);
    weft__print_stacks(text, snapshot);
}

void weft__print_deadlock(weft__text *text)
{
    weft__snapshot snapshot;
    if (weft__snapshot_take(&snapshot, 0) == 0)
        weft__print_hang(text, &snapshot, "deadlock");
    weft__snapshot_free(&snapshot);
}
