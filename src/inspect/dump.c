/* Dumps, and the check for leaked tasks. */
#include "inspect/wording.h"
#include "os/clock.h"
#include "sched/runtime.h"
#include <stdlib.h>
#include <string.h>
#include <weft/debug.h>
#include <weft/error.h>
#include <weft/task.h>

enum { NAMED_MEMBERS = 8 };

static int compare_alike(const weft__sighting *a, const weft__sighting *b)
{
    WEFT__COMPARE_BY(a, b, activity);
    WEFT__COMPARE_BY(a, b, reason);
    WEFT__COMPARE_BY(a, b, is_thread);
    WEFT__COMPARE_BY(a, b, origins);
    WEFT__COMPARE_BY(a, b, function);
    WEFT__COMPARE_BY(a, b, site);
    WEFT__COMPARE_BY(a, b, stack);
    return 0;
}

static void print_waiting_time(weft__text *text, const weft__bunch *bunch)
{
    weft_duration longest = 0;
    for (size_t i = 0; i < bunch->sightings; i++)
        if (bunch->first[i].waited > longest)
            longest = bunch->first[i].waited;
    weft__print(text, bunch->total > 1 ? ", for up to " : ", for ");
    weft__print_duration(text, longest);
}

static void print_members(weft__text *text, const weft__bunch *bunch)
{
    for (size_t i = 0; i < bunch->sightings && i < NAMED_MEMBERS; i++) {
        weft__print(text, i ? ", " : "  ");
        weft__print_who(text, &bunch->first[i]);
    }
    if (bunch->sightings > NAMED_MEMBERS)
        weft__print(text, " and %zu more", bunch->sightings - NAMED_MEMBERS);
    weft__print(text, "\n");
}

static void print_frame(weft__text *text, weft__code_map *map, uintptr_t address)
{
    weft__symbol symbol = weft__symbol_at(map, address);
    weft__print(text, "    ");
    weft__print_symbol(text, symbol.name ? symbol.name : "?");
    weft__print(text, " (%s+%#zx)\n", symbol.file ? basename(symbol.file) : "?",
                symbol.file ? symbol.file_address : address);
}

static void print_bunch(weft__text *text, weft__code_map *map, const weft__bunch *bunch)
{
    const weft__sighting *first = bunch->first;
    weft__print(text, "\n");
    weft__print_activity(text, map, bunch);
    if (first->activity == WEFT__WAITING)
        print_waiting_time(text, bunch);
    weft__print(text, "\n");
    if (first->activity != WEFT__UNSTARTED)
        print_members(text, bunch);
    if (first->site) {
        weft__print(text, first->function ? "  task " : "  the library's own");
        if (first->function)
            weft__print_function(text, map, first->function);
        weft__print(text, ", started in ");
        weft__print_function(text, map, first->site);
        weft__print(text, "\n");
    }
    for (size_t i = 0; i < first->stack->count; i++)
        print_frame(text, map, first->stack->at[i]);
}

void weft__print_stacks(weft__text *text, weft__snapshot *snapshot)
{
    size_t count;
    weft__bunch *bunches = weft__snapshot_bunch(snapshot, compare_alike, &count);
    text->out_of_memory |= !bunches;
    for (size_t i = 0; bunches && i < count; i++)
        print_bunch(text, snapshot->map, &bunches[i]);
    free(bunches);
}

static size_t count_users_tasks(const weft__snapshot *snapshot)
{
    size_t count = 0;
    for (size_t i = 0; i < snapshot->count; i++)
        count += snapshot->sightings[i].is_users_task ? snapshot->sightings[i].count : 0;
    return count;
}

/* Writes the heading that `text` has, and then those whom `wanted` accepts out of `tasks`. */
static int write_dump(int fd, weft__text *text, size_t tasks, bool (*wanted)(const weft__sighting *sighting))
{
    weft__snapshot snapshot;
    text->out_of_memory |= weft__snapshot_take(&snapshot, 0) != 0;
    if (!text->out_of_memory) {
        if (wanted)
            weft__snapshot_filter(&snapshot, wanted);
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
    return write_dump(fd, &text, tasks, NULL);
}

static bool is_left_over(const weft__sighting *sighting)
{
    return sighting->is_users_task && !sighting->is_caller;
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
