/* Dumps, and the check for leaked tasks. */
#include "inspect/capture.h"
#include "inspect/limit_report.h"
#include "inspect/stack_listing.h"
#include "os/clock.h"
#include "sched/runtime.h"
#include <weft/debug.h>
#include <weft/error.h>
#include <weft/task.h>

static size_t count_users_tasks(const weft__snapshot *snapshot)
{
    size_t count = 0;
    for (size_t i = 0; i < snapshot->count; i++)
        count += snapshot->entries[i].is_users_task ? snapshot->entries[i].count : 0;
    return count;
}

/* Writes the heading that `text` has, and then those whom `wanted` accepts out of `tasks`. */
static int write_dump(int fd, weft__text *text, size_t tasks,
                      bool (*wanted)(const weft__snapshot_entry *entry, void *arg))
{
    weft__snapshot snapshot;
    text->out_of_memory |= weft__snapshot_take(&snapshot, 0) != 0;
    if (!text->out_of_memory) {
        if (wanted)
            weft__snapshot_filter(&snapshot, wanted, NULL);
        weft__print_stacks(text, &snapshot);
        if (tasks > count_users_tasks(&snapshot))
            weft__print(text, "\n%zu more yet to start, such as those queued in pools and groups\n",
                        tasks - count_users_tasks(&snapshot));
    }
    weft__snapshot_free(&snapshot);
    return weft__text_finish(text, fd);
}

int weft_dump(int fd)
{
    weft__refuse_after_fork();
    weft__text text = {0};
    size_t tasks = weft_fiber_count();
    weft__print(&text, "weft: %zu unfinished task%s\n", tasks, tasks == 1 ? "" : "s");
    weft__print_limit(&text);
    return write_dump(fd, &text, tasks, NULL);
}

static bool is_left_over(const weft__snapshot_entry *entry, void *unused)
{
    (void)unused;
    return entry->is_users_task && !entry->is_caller;
}

size_t weft_check_leaks(int fd, weft_duration patience)
{
    const weft__fiber *caller = weft__current_fiber();
    size_t own = caller && caller->runs_users_task;
    weft_time give_up = weft__later(weft_now(), patience);
    size_t left;
    for (weft_duration pause = 50 * WEFT_US; (left = weft_fiber_count() - own) && weft_now() < give_up;
         pause += pause / 8)
        weft_sleep(NULL, weft__earlier_of(pause, give_up - weft_now()));
    if (left) {
        weft__text text = {0};
        weft__print(&text, "weft: leak: %zu task%s left over\n", left, left == 1 ? " is" : "s are");
        write_dump(fd, &text, left, is_left_over);
    }
    return left;
}
