#include "host/outage.h"

#define FIRST_PROBE (250 * WEFT_MS)  /* gives the job's own requests time to succeed first, which spares the probe */
#define PROBE_EVERY WEFT_SECOND      /* so that the end of an outage is noticed within a second */
#define DOWN_AFTER (3 * WEFT_SECOND) /* allows for several rounds of probes, so that one lost packet is no outage */

void outage_note_failure(outage_watch *watch, weft_time ended, weft_time now)
{
    if (ended > watch->failed)
        watch->failed = ended;
    if (!watch->suspected_since && watch->failed >= watch->worked)
        watch->suspected_since = now;
}

static void start_afresh(outage_watch *watch, weft_time now)
{
    watch->suspected_since = watch->failed >= watch->worked && watch->failed ? now : 0;
    watch->probed = 0;
    watch->canary_failed = false;
}

void outage_note_success(outage_watch *watch, weft_time began, weft_time now)
{
    if (began <= watch->worked || (watch->is_down && began < watch->suspected_since))
        return;
    watch->worked = began;
    if (watch->is_down || watch->canary_failed)
        watch->excused_until = now;
    watch->is_down = false;
    start_afresh(watch, now);
}

void outage_note_canary_failure(outage_watch *watch, weft_time began)
{
    watch->canary_failed |= watch->suspected_since && began >= watch->suspected_since;
}

void outage_note_freeze(outage_watch *watch, weft_time now)
{
    watch->excused_until = now;
    start_afresh(watch, now);
}

canary_round outage_advance(outage_watch *watch, weft_time now)
{
    if (!watch->suspected_since || now - watch->suspected_since < FIRST_PROBE)
        return PROBE_NO_CANARY;
    watch->is_down |= watch->probed && now - watch->suspected_since >= DOWN_AFTER;
    if (watch->probed && now - watch->probed < PROBE_EVERY)
        return PROBE_NO_CANARY;
    bool is_first = !watch->probed;
    watch->probed = now;
    return is_first ? PROBE_ONE_CANARY : PROBE_ALL_CANARIES;
}

bool outage_has_verdict(const outage_watch *watch, weft_time ended)
{
    return ended < watch->worked || ended < watch->excused_until;
}

bool outage_excuses(const outage_watch *watch, weft_time began)
{
    return began < watch->excused_until;
}
