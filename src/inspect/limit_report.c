#include "inspect/limit_report.h"
#include "inspect/capture.h"
#include "inspect/stack_listing.h"
#include "os/report.h"
#include "sched/limits.h"
#include "sched/observer.h"
#include "sched/runtime.h"
#include <stdio.h>
#include <unistd.h>
#include <weft/error.h>

enum { LINE_SIZE = 320 };

/* It needs no memory, whose lack may be the cause. */
static void describe(weft_limit limit, char line[LINE_SIZE])
{
    if (limit == WEFT_LIMIT_SYSTEM)
        (void)snprintf(line, LINE_SIZE,
                       "work is waiting for a thread: the system refuses to start one beyond the %d that run fibers "
                       "(%s); see ulimit -u and -v, the cgroup's pids.max, and vm.max_map_count",
                       weft__sched.threads, weft_strerror(-weft__thread_refusal()));
    else if (limit == WEFT_LIMIT_MAX_THREADS)
        (void)snprintf(line, LINE_SIZE, "work is waiting for a thread: the limit max_threads = %d is reached",
                       weft__config.max_threads);
    else if (limit == WEFT_LIMIT_MAX_PREEMPTED)
        (void)snprintf(line, LINE_SIZE, "tasks are waiting to start: the limit max_preempted = %d is reached",
                       weft__config.max_preempted);
    else
        (void)snprintf(line, LINE_SIZE, "tasks start slowly: blocked and preempted fibers keep most of %d threads",
                       weft__sched.threads);
}

void weft__print_limit(weft__text *text)
{
    weft_limit limit = weft__simulated() ? WEFT_LIMIT_NONE : weft__limit_reached();
    if (limit == WEFT_LIMIT_NONE)
        return;
    char line[LINE_SIZE];
    describe(limit, line);
    weft__print(text, "weft: %s\n", line);
}

static bool keeps_a_thread(const weft__snapshot_entry *entry, void *unused)
{
    (void)unused;
    return entry->activity == WEFT__BLOCKED || entry->activity == WEFT__IN_PTHREAD_LOCK ||
           entry->activity == WEFT__RUNNING || entry->activity == WEFT__PREEMPTED;
}

void weft__report_limit(weft_limit limit)
{
    char line[LINE_SIZE];
    describe(limit, line);
    weft__warn("%s", line);

    weft__snapshot snapshot;
    if (weft__snapshot_take(&snapshot, 0) == 0) {
        weft__snapshot_filter(&snapshot, keeps_a_thread, NULL);
        weft__text text = {0};
        weft__print_stacks(&text, &snapshot);
        weft__print(&text, "\n");
        weft__text_finish(&text, STDERR_FILENO);
    }
    weft__snapshot_free(&snapshot);
}
