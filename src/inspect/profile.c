/* A snapshot as a profile of fibers. */
#include "inspect/capture.h"
#include "inspect/pprof.h"
#include "inspect/wording.h"
#include "sched/runtime.h"
#include <stdlib.h>
#include <weft/debug.h>

static int compare_stacks(const weft__snapshot_entry *a, const weft__snapshot_entry *b)
{
    WEFT__COMPARE_BY(a, b, activity);
    WEFT__COMPARE_BY(a, b, function);
    WEFT__COMPARE_BY(a, b, stack);
    return 0;
}

static bool is_fiber(const weft__snapshot_entry *entry, void *unused)
{
    (void)unused;
    return !entry->is_thread;
}

static void add_fibers(weft__pprof *profile, weft__snapshot *snapshot)
{
    weft__pprof_add_column(profile, "fiber", "count");
    size_t count;
    weft__snapshot_filter(snapshot, is_fiber, NULL);
    weft__entry_group *groups = weft__snapshot_group(snapshot, compare_stacks, &count);
    profile->out.out_of_memory |= !groups;
    for (size_t i = 0; groups && i < count; i++) {
        const weft__snapshot_entry *first = groups[i].first;
        weft__pprof_add_sample(profile, &(weft__pprof_sample){.frames = first->stack->at,
                                                              .depth = first->stack->count,
                                                              .task = first->function,
                                                              .values = {groups[i].total},
                                                              .key = "state",
                                                              .label = weft__activity_name(first)});
    }
    free(groups);
}

int weft_write_profile(int fd)
{
    weft__refuse_after_fork();
    weft__snapshot snapshot;
    int err = weft__snapshot_take(&snapshot, 0);
    if (!err) {
        weft__pprof profile = {.map = snapshot.map};
        add_fibers(&profile, &snapshot);
        err = weft__pprof_finish(&profile, fd);
    }
    weft__snapshot_free(&snapshot);
    return err;
}
