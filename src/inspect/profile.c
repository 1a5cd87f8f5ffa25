/* A snapshot as a profile of fibers. */
#include "inspect/capture.h"
#include "inspect/pprof.h"
#include "inspect/wording.h"
#include "sched/runtime.h"
#include <stdlib.h>
#include <weft/debug.h>

static int compare_stacks(const weft__sighting *a, const weft__sighting *b)
{
    WEFT__COMPARE_BY(a, b, activity);
    WEFT__COMPARE_BY(a, b, function);
    WEFT__COMPARE_BY(a, b, stack);
    return 0;
}

static bool is_fiber(const weft__sighting *sighting, void *unused)
{
    (void)unused;
    return !sighting->is_thread;
}

static void add_fibers(weft__pprof *profile, weft__snapshot *snapshot)
{
    weft__pprof_add_column(profile, "fiber", "count");
    size_t count;
    weft__snapshot_filter(snapshot, is_fiber, NULL);
    weft__bunch *bunches = weft__snapshot_bunch(snapshot, compare_stacks, &count);
    profile->out.out_of_memory |= !bunches;
    for (size_t i = 0; bunches && i < count; i++) {
        const weft__sighting *first = bunches[i].first;
        weft__pprof_add_sample(profile, &(weft__pprof_sample){.frames = first->stack->at,
                                                              .depth = first->stack->count,
                                                              .task = first->function,
                                                              .values = {bunches[i].total},
                                                              .key = "state",
                                                              .label = weft__activity_name(first)});
    }
    free(bunches);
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
