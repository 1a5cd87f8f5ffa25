#include "inspect/stuck.h"
#include "inspect/capture.h"
#include "inspect/hang_report.h"
#include "inspect/wording.h"
#include "os/clock.h"
#include <stdlib.h>
#include <unistd.h>

/* A report comes at most two checks after the threshold, which is a quarter of it. */
enum { CHECKS_PER_THRESHOLD = 8, NAMED_TASKS = 4 };

/* Readers of descriptors are counted apart, since a server has idle ones all the time. */
typedef struct tally {
    size_t count;
    bool has_new;
} tally;

static weft_duration least_wait;
static weft_time last_check;
static tally last_readers, last_others;

weft_duration weft__stuck_checks_start(weft_duration threshold)
{
    weft_duration period = weft__earlier_of(threshold / CHECKS_PER_THRESHOLD, WEFT_SECOND);
    /* A wait is stamped with a clock that may be one period behind. */
    least_wait = threshold + period;
    last_check = weft__clock();
    last_readers = last_others = (tally){0};
    return period;
}

/* The kernel does not say how long a system call has taken, but a thread in one uses no CPU time. */
static void time_blocked_threads(void)
{
    weft_time now = weft__clock();
    for (weft__thread *thread = weft__threads(); thread; thread = thread->older) {
        weft_duration cpu_time = weft__load_relaxed(&thread->fiber) ? weft__clock_read(thread->cpu_clock) : 0;
        if (!cpu_time || cpu_time != thread->still_cpu_time)
            thread->still_since = cpu_time ? now : 0;
        thread->still_cpu_time = cpu_time;
    }
}

/* A sleep is not stuck, and neither is an idle fiber of the library. */
static bool may_be_stuck(const weft__snapshot_entry *entry, void *unused)
{
    (void)unused;
    bool sleeps = entry->reason == WEFT__FOR_TIME || entry->reason == WEFT__IN_SYSTEM_SLEEP;
    return !sleeps && (entry->is_users_task || entry->is_thread);
}

static bool is_no_reader(const weft__snapshot_entry *entry, void *unused)
{
    (void)unused;
    return entry->reason != WEFT__FOR_READABLE && entry->reason != WEFT__FOR_EITHER && entry->reason != WEFT__TO_POLL;
}

static int compare_readers(const weft__snapshot_entry *a, const weft__snapshot_entry *b)
{
    int order = is_no_reader(a, NULL) - is_no_reader(b, NULL);
    if (order)
        return order;
    WEFT__COMPARE_BY(a, b, function);
    return 0;
}

static void print_readers(weft__text *text, weft__snapshot *snapshot, size_t readers)
{
    size_t count, kinds = 0;
    weft__entry_group *groups = weft__snapshot_group(snapshot, compare_readers, &count);
    weft__print(text, "weft: stuck: %zu wait to read from idle sockets or other descriptors", readers);
    for (const weft__entry_group *group = groups; groups && group < groups + count && kinds < NAMED_TASKS; group++) {
        if (is_no_reader(group->first, NULL))
            continue;
        weft__print(text, "%s %zu %s", kinds++ ? "," : ":", group->total,
                    group->first->function ? "in task " : "on plain threads");
        if (group->first->function)
            weft__print_function(text, snapshot->map, group->first->function);
    }
    weft__print(text, "\n");
    free(groups);
}

static void report(weft__snapshot *snapshot, tally readers, tally others)
{
    weft__text text = {0};
    /* A lone reader is likely a client whose answer does not come, and its stack is of use. */
    bool folded = readers.count > 1;
    if (folded) {
        print_readers(&text, snapshot, readers.count);
        weft__snapshot_filter(snapshot, is_no_reader, NULL);
    }
    if (others.has_new || !folded) {
        weft__print_hang(&text, snapshot, "stuck");
        weft__print(&text, "\n");
    }
    weft__text_finish(&text, STDERR_FILENO);
}

void weft__check_for_stuck(void)
{
    time_blocked_threads();
    weft__snapshot snapshot;
    if (weft__snapshot_take(&snapshot, least_wait) == 0) {
        weft__snapshot_filter(&snapshot, may_be_stuck, NULL);
        tally readers = {0}, others = {0};
        for (size_t i = 0; i < snapshot.count; i++) {
            const weft__snapshot_entry *each = &snapshot.entries[i];
            tally *own = is_no_reader(each, NULL) ? &others : &readers;
            own->count++;
            own->has_new |= each->waited - (snapshot.now - last_check) < least_wait;
        }
        /* One that was slow to park is first seen past the threshold. */
        readers.has_new |= readers.count > last_readers.count;
        others.has_new |= others.count > last_others.count;
        last_check = snapshot.now;
        last_readers = readers;
        last_others = others;
        if (readers.has_new || others.has_new)
            report(&snapshot, readers, others);
    }
    weft__snapshot_free(&snapshot);
}
