#include "host/outage.h"

#define FIRST_PROBE (250 * WEFT_MS)  /* gives the job's own requests time to succeed first, which spares the probe */
#define PROBE_EVERY WEFT_SECOND      /* so that the end of an outage is noticed within a second */
#define DOWN_AFTER (3 * WEFT_SECOND) /* allows for several rounds of probes, so that one lost packet is no outage */

void outage_note_failure(outage_watch *watch, weft_time ended, weft_time now)
{
    if (ended > watch->failed)
        watch->failed = ended;
    if (!watch->doubted && watch->failed >= watch->worked)
        watch->doubted = now;
}

static void start_afresh(outage_watch *watch, weft_time now)
{
    watch->doubted = watch->failed >= watch->worked && watch->failed ? now : 0;
    watch->probed = 0;
    watch->witness_failed = false;
}

void outage_note_success(outage_watch *watch, weft_time began, weft_time now)
{
    if (began <= watch->worked || (watch->is_down && began < watch->doubted))
        return;
    watch->worked = began;
    if (watch->is_down || watch->witness_failed)
        watch->excused_until = now;
    watch->is_down = false;
    start_afresh(watch, now);
}

void outage_note_witness_failure(outage_watch *watch, weft_time began)
{
    watch->witness_failed |= watch->doubted && began >= watch->doubted;
}

void outage_note_freeze(outage_watch *watch, weft_time now)
{
    watch->excused_until = now;
    start_afresh(watch, now);
}

witness_round outage_advance(outage_watch *watch, weft_time now)
{
    if (!watch->doubted || now - watch->doubted < FIRST_PROBE)
        return PROBE_NO_WITNESS;
    watch->is_down |= watch->probed && now - watch->doubted >= DOWN_AFTER;
    if (watch->probed && now - watch->probed < PROBE_EVERY)
        return PROBE_NO_WITNESS;
    bool is_first = !watch->probed;
    watch->probed = now;
    return is_first ? PROBE_ONE_WITNESS : PROBE_ALL_WITNESSES;
}

bool outage_has_verdict(const outage_watch *watch, weft_time ended)
{
    return ended < watch->worked || ended < watch->excused_until;
}

bool outage_excuses(const outage_watch *watch, weft_time began)
{
    return began < watch->excused_until;
}
