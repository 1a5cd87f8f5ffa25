#include "inspect/stack_listing.h"
#include "inspect/lock_wording.h"
#include "inspect/wording.h"
#include <stdlib.h>
#include <string.h>

enum { NAMED_MEMBERS = 8 }; /* about one line; the rest are counted */

int weft__compare_alike(const weft__snapshot_entry *a, const weft__snapshot_entry *b)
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

static void print_waiting_time(weft__text *text, const weft__entry_group *group)
{
    weft__print(text, group->total > 1 ? ", for up to " : ", for ");
    weft__print_duration(text, group->longest->waited);
}

static void print_members(weft__text *text, const weft__entry_group *group)
{
    for (size_t i = 0; i < group->entries && i < NAMED_MEMBERS; i++) {
        weft__print(text, i ? ", " : "  ");
        weft__print_who(text, &group->first[i]);
    }
    if (group->entries > NAMED_MEMBERS)
        weft__print(text, " and %zu more", group->entries - NAMED_MEMBERS);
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

static void print_group(weft__text *text, weft__code_map *map, const weft__entry_group *group)
{
    const weft__snapshot_entry *first = group->first;
    weft__print(text, "\n");
    weft__print_activity(text, map, group);
    if (weft__is_timed(first))
        print_waiting_time(text, group);
    weft__print(text, "\n");
    if (first->activity != WEFT__UNSTARTED)
        print_members(text, group);
    weft__print_holders(text, map, group);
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
    weft__entry_group *groups = weft__snapshot_group(snapshot, weft__compare_alike, &count);
    text->out_of_memory |= !groups;
    for (size_t i = 0; groups && i < count; i++)
        print_group(text, snapshot->map, &groups[i]);
    free(groups);
}
