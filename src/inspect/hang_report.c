#include "inspect/hang_report.h"
#include "inspect/capture.h"
#include "inspect/lock_wording.h"
#include "inspect/stack_listing.h"
#include "inspect/wording.h"
#include <stdlib.h>

enum { MOST_LINES = 20 }; /* the summary should fit on a screen */

/* Objects from one place in the code go together. Those that have no such place stand alone. */
static int compare_objects(const weft__snapshot_entry *a, const weft__snapshot_entry *b)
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
    weft__entry_group *groups = weft__snapshot_group(snapshot, compare_objects, &count);
    text->out_of_memory |= !groups;
    for (size_t i = 0; groups && i < count && i < MOST_LINES; i++) {
        weft__print(text, "weft: %s: ", heading);
        weft__print_activity(text, snapshot->map, &groups[i]);
        weft__print(text, "%s\n",
                    groups[i].first->activity == WEFT__WAITING ? weft__complaint(groups[i].first->reason) : "");
    }
    if (count > MOST_LINES)
        weft__print(text, "weft: %s: and others wait for %zu more objects\n", heading, count - MOST_LINES);
    free(groups);
}

void weft__print_hang(weft__text *text, weft__snapshot *snapshot, const char *heading)
{
    print_objects(text, snapshot, heading);
    weft__print_lock_faults(text, snapshot, heading);
    weft__print_stacks(text, snapshot);
}

void weft__print_deadlock(weft__text *text)
{
    weft__print_all_waits(text, "deadlock");
}

void weft__print_all_waits(weft__text *text, const char *heading)
{
    weft__snapshot snapshot;
    if (weft__snapshot_take(&snapshot, 0) == 0)
        weft__print_hang(text, &snapshot, heading);
    weft__snapshot_free(&snapshot);
}
