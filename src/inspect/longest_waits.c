/* The waits that have lasted longest, as JSON. */
#include "inspect/capture.h"
#include "inspect/stack_listing.h"
#include "inspect/wording.h"
#include "sched/runtime.h"
#include <stdlib.h>
#include <weft/debug.h>

#define LEAST_WAIT (100 * WEFT_MS) /* also spares the running fibers, which a full snapshot would interrupt */

static int compare_longest(const void *left, const void *right)
{
    const weft__entry_group *a = left, *b = right;
    WEFT__COMPARE_BY(b, a, longest->waited);
    WEFT__COMPARE_BY(a, b, longest->id);
    return 0;
}

/* Empties `value`. */
static void print_string(weft__text *text, const char *before, weft__text *value)
{
    weft__print(text, "%s", before);
    weft__print_quoted(text, value->data ? value->data : "");
    text->out_of_memory |= value->out_of_memory;
    free(value->data);
    *value = (weft__text){0};
}

static void print_group(weft__text *text, weft__code_map *map, const weft__entry_group *group)
{
    const weft__snapshot_entry *longest = group->longest;
    weft__print(text, "{\"count\":%zu,\"milliseconds\":%lld,\"%s\":%llu,\"name\":", group->total,
                (long long)(longest->waited / WEFT_MS), longest->is_thread ? "thread" : "fiber",
                (unsigned long long)longest->id);
    weft__print_quoted(text, longest->name ? longest->name : "");
    weft__text value = {0};
    weft__print_activity(&value, map, group);
    print_string(text, ",\"summary\":", &value);
    if (longest->function)
        weft__print_function(&value, map, longest->function);
    print_string(text, ",\"task\":", &value);
    weft__print(text, ",\"stack\":[");
    for (size_t i = 0; i < longest->stack->count; i++) {
        weft__print_function(&value, map, longest->stack->at[i]);
        print_string(text, i ? "," : "", &value);
    }
    weft__print(text, "]}");
}

int weft_write_longest_waits(int fd, size_t limit)
{
    weft__refuse_after_fork();
    weft__snapshot snapshot;
    size_t count = 0;
    weft__entry_group *groups = NULL;
    if (weft__snapshot_take(&snapshot, LEAST_WAIT) == 0)
        groups = weft__snapshot_group(&snapshot, weft__compare_alike, &count);
    weft__text text = {.out_of_memory = !groups};
    if (groups)
        qsort(groups, count, sizeof *groups, compare_longest);
    weft__print(&text, "[");
    for (size_t i = 0; groups && i < count && i < limit; i++) {
        weft__print(&text, i ? ",\n" : "\n");
        print_group(&text, snapshot.map, &groups[i]);
    }
    weft__print(&text, "\n]\n");
    free(groups);
    weft__snapshot_free(&snapshot);
    return weft__text_finish(&text, fd);
}
