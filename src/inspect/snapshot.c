#include "inspect/snapshot.h"
#include "os/backtrace.h"
#include <stdlib.h>
#include <string.h>

static const weft__code_list *keep_list(weft__snapshot *snapshot, const uintptr_t *at, size_t count)
{
    const weft__code_list *kept = weft__code_list_of(&snapshot->lists, at, count);
    snapshot->out_of_memory |= !kept;
    return kept;
}

void weft__snapshot_add(weft__snapshot *snapshot, weft__glimpse *seen)
{
    if (snapshot->count == snapshot->capacity) {
        size_t capacity = 2 * snapshot->capacity + 64;
        weft__sighting *more = realloc(snapshot->sightings, capacity * sizeof *more);
        if (!more) {
            snapshot->out_of_memory = true;
            return;
        }
        snapshot->sightings = more;
        snapshot->capacity = capacity;
    }
    weft__sighting *added = &snapshot->sightings[snapshot->count++];
    *added = seen->sighting;
    added->edge = weft__lock_graph_find(&snapshot->locks, added->object, added->identity);
    seen->name[sizeof seen->name - 1] = '\0';
    if (seen->name[0] && !(added->name = strdup(seen->name)))
        snapshot->out_of_memory = true;
    size_t first = weft__trim_frames(snapshot->map, seen->frames, &seen->depth);
    added->stack = keep_list(snapshot, seen->frames + first, seen->depth - first);
    added->origins = keep_list(snapshot, seen->origins, seen->origin_count);
}

void weft__snapshot_free(weft__snapshot *snapshot)
{
    for (size_t i = 0; i < snapshot->count; i++)
        free(snapshot->sightings[i].name);
    free(snapshot->sightings);
    weft__lock_graph_free(&snapshot->locks);
    weft__code_lists_free(&snapshot->lists);
    weft__code_map_close(snapshot->map);
}

void weft__snapshot_filter(weft__snapshot *snapshot, bool (*wanted)(const weft__sighting *sighting, void *arg),
                           void *arg)
{
    size_t kept = 0;
    for (size_t i = 0; i < snapshot->count; i++) {
        if (wanted(&snapshot->sightings[i], arg))
            snapshot->sightings[kept++] = snapshot->sightings[i];
        else
            free(snapshot->sightings[i].name);
    }
    snapshot->count = kept;
}

typedef struct ordering {
    int (*compare)(const weft__sighting *a, const weft__sighting *b);
} ordering;

/* Within a bunch, those that wait for the same object are neighbours. */
static int compare_sightings(const void *left, const void *right, void *order)
{
    const weft__sighting *a = left, *b = right;
    int difference = ((const ordering *)order)->compare(a, b);
    if (difference)
        return difference;
    WEFT__COMPARE_BY(a, b, object);
    WEFT__COMPARE_BY(a, b, id);
    return 0;
}

static int compare_bunches(const void *left, const void *right)
{
    const weft__bunch *a = left, *b = right;
    WEFT__COMPARE_BY(b, a, total);
    WEFT__COMPARE_BY(a, b, first->reason);
    WEFT__COMPARE_BY(a, b, first->id);
    return 0;
}

weft__bunch *weft__snapshot_bunch(weft__snapshot *snapshot,
                                  int (*compare)(const weft__sighting *a, const weft__sighting *b), size_t *count)
{
    *count = 0;
    weft__bunch *bunches = malloc((snapshot->count + 1) * sizeof *bunches);
    snapshot->out_of_memory |= !bunches;
    if (!bunches || !snapshot->count)
        return bunches;
    qsort_r(snapshot->sightings, snapshot->count, sizeof *snapshot->sightings, compare_sightings, &(ordering){compare});
    for (const weft__sighting *each = snapshot->sightings; each < snapshot->sightings + snapshot->count; each++) {
        if (!*count || compare(each - 1, each) != 0)
            bunches[(*count)++] = (weft__bunch){.first = each, .longest = each};
        if (each->waited > bunches[*count - 1].longest->waited)
            bunches[*count - 1].longest = each;
        bunches[*count - 1].sightings++;
        bunches[*count - 1].total += each->count;
    }
    qsort(bunches, *count, sizeof *bunches, compare_bunches);
    return bunches;
}
