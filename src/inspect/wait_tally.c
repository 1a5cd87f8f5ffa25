#include "inspect/wait_tally.h"
#include "inspect/wording.h"
#include "os/backtrace.h"
#include <stdlib.h>
#include <string.h>

static weft__wait_total *total_of(weft__wait_tally *tally, const weft__wait_site *site)
{
    size_t size = offsetof(weft__wait_site, frames) + site->depth * sizeof *site->frames;
    uint64_t hash = site->task;
    for (size_t i = 0; i < site->depth; i++)
        hash = (hash + site->frames[i]) * UINT64_C(0x9e3779b97f4a7c15);
    size_t slot = hash >> (64 - WEFT__TALLY_BITS);
    while (tally->slots[slot] && memcmp(&tally->totals[tally->slots[slot]].site, site, size) != 0)
        slot = (slot + 1) % (1 << WEFT__TALLY_BITS);
    if (!tally->slots[slot] && tally->count + 1 < WEFT__TALLY_SITES) {
        tally->slots[slot] = (uint16_t)++tally->count;
        memcpy(&tally->totals[tally->count].site, site, size);
    }
    return &tally->totals[tally->slots[slot]];
}

void weft__tally_add(weft__wait_tally *tally, const weft__wait_site *site, weft_duration waited)
{
    weft__wait_total *total = total_of(tally, site);
    total->waits++;
    total->nanoseconds += (uint64_t)waited;
}

void weft__tally_report(const weft__wait_tally *tally, weft__pprof *profile)
{
    for (size_t i = tally->totals[0].waits ? 0 : 1; i <= tally->count; i++) {
        const weft__wait_total *total = &tally->totals[i];
        size_t depth = total->site.depth, first = weft__trim_frames(profile->map, total->site.frames, &depth);
        weft__text reason = {0};
        if (i)
            weft__print_reason(&reason, (weft__reason)total->site.reason);
        weft__pprof_add_sample(profile, &(weft__pprof_sample){.frames = total->site.frames + first,
                                                              .depth = depth - first,
                                                              .task = total->site.task,
                                                              .values = {total->waits, total->nanoseconds},
                                                              .key = "wait",
                                                              .label = reason.data ? reason.data : "at other sites"});
        free(reason.data);
    }
}
