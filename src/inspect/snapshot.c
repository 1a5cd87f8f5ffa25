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

void weft__snapshot_add(weft__snapshot *snapshot, weft__raw_entry *seen)
{
    if (snapshot->count == snapshot->capacity) {
        size_t capacity = 2 * snapshot->capacity + 64;
        weft__snapshot_entry *more = realloc(snapshot->entries, capacity * sizeof *more);
        if (!more) {
            snapshot->out_of_memory = true;
            return;
        }
        snapshot->entries = more;
        snapshot->capacity = capacity;
    }
    weft__snapshot_entry *added = &snapshot->entries[snapshot->count++];
    *added = seen->entry;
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
        free(snapshot->entries[i].name);
    free(snapshot->entries);
    weft__lock_graph_free(&snapshot->locks);
    weft__code_lists_free(&snapshot->lists);
    weft__code_map_close(snapshot->map);
}

void weft__snapshot_filter(weft__snapshot *snapshot, bool (*wanted)(const weft__snapshot_entry *entry, void *arg),
                           void *arg)
{
    size_t kept = 0;
    for (size_t i = 0; i < snapshot->count; i++) {
        if (wanted(&snapshot->entries[i], arg))
            snapshot->entries[kept++] = snapshot->entries[i];
        else
            free(snapshot->entries[i].name);
    }
    snapshot->count = kept;
}

typedef struct ordering {
    int (*compare)(const weft__snapshot_entry *a, const weft__snapshot_entry *b);
} ordering;

/* Within a group, those that wait for the same object are neighbours. */
static int compare_entries(const void *left, const void *right, void *order)
{
    const weft__snapshot_entry *a = left, *b = right;
    int difference = ((const ordering *)order)->compare(a, b);
    if (difference)
        return difference;
    WEFT__COMPARE_BY(a, b, object);
    WEFT__COMPARE_BY(a, b, id);
    return 0;
}

static int compare_groups(const void *left, const void *right)
{
    const weft__entry_group *a = left, *b = right;
    WEFT__COMPARE_BY(b, a, total);
    WEFT__COMPARE_BY(a, b, first->reason);
    WEFT__COMPARE_BY(a, b, first->id);
    return 0;
}

weft__entry_group *weft__snapshot_group(weft__snapshot *snapshot,
                                        int (*compare)(const weft__snapshot_entry *a, const weft__snapshot_entry *b),
                                        size_t *count)
{
    *count = 0;
    weft__entry_group *groups = malloc((snapshot->count + 1) * sizeof *groups);
    snapshot->out_of_memory |= !groups;
    if (!groups || !snapshot->count)
        return groups;
    qsort_r(snapshot->entries, snapshot->count, sizeof *snapshot->entries, compare_entries, &(ordering){compare});
    for (const weft__snapshot_entry *each = snapshot->entries; each < snapshot->entries + snapshot->count; each++) {
        if (!*count || compare(each - 1, each) != 0)
            groups[(*count)++] = (weft__entry_group){.first = each, .longest = each};
        if (each->waited > groups[*count - 1].longest->waited)
            groups[*count - 1].longest = each;
        groups[*count - 1].entries++;
        groups[*count - 1].total += each->count;
    }
    qsort(groups, *count, sizeof *groups, compare_groups);
    return groups;
}
