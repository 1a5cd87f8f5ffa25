#include "inspect/stack_listing.h"
#include "inspect/lock_wording.h"
#include "inspect/wording.h"
#include <stdlib.h>
#include <string.h>

enum { NAMED_MEMBERS = 8 };

int weft__compare_alike(const weft__sighting *a, const weft__sighting *b)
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
    weft__print(text, bunch->total > 1 ? ", for up to " : ", for ");
    weft__print_duration(text, bunch->longest->waited);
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
    if (weft__is_timed(first))
        print_waiting_time(text, bunch);
    weft__print(text, "\n");
    if (first->activity != WEFT__UNSTARTED)
        print_members(text, bunch);
    weft__print_holders(text, map, bunch);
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
    weft__bunch *bunches = weft__snapshot_bunch(snapshot, weft__compare_alike, &count);
    text->out_of_memory |= !bunches;
    for (size_t i = 0; bunches && i < count; i++)
        print_bunch(text, snapshot->map, &bunches[i]);
    free(bunches);
}
