#include "sched/deferral.h"
#include "sched/monitor.h"
#include "sched/sched.h"

#define DELAY (100 * WEFT_US) /* the most that deferring adds to the wait of new work */

/* Deferring begins after ENOUGH_BURSTS short bursts in a row. When work has waited out DELAY, it takes PENALTY more, so
 * few wake-ups are late. */
enum { ENOUGH_BURSTS = 6, PENALTY = 200 };

static struct {
    _Alignas(WEFT__CACHE_LINE) _Atomic bool pending; /* whoever clears it has the claim */
    _Atomic int short_bursts;                        /* in a row; a hint */
} deferral;

void weft__note_steal(void)
{
    if (weft__load_relaxed(&deferral.short_bursts) > 0)
        weft__store_relaxed(&deferral.short_bursts, 0);
}

void weft__note_awake_time(weft_duration awake)
{
    if (awake >= DELAY)
        weft__note_steal();
    else if (weft__load_relaxed(&deferral.short_bursts) < ENOUGH_BURSTS)
        weft__add_relaxed(&deferral.short_bursts, 1);
}

bool weft__defer_search(void)
{
    weft__thread *thread = weft__self();
    if (weft__load_relaxed(&deferral.short_bursts) < ENOUGH_BURSTS || !thread || !weft__has_proc(thread) ||
        weft__busy_procs() != 1 || !weft__monitor_sleeps())
        return false;
    deferral.pending = true; /* first, so that the monitor finds it however soon it wakes */
    weft__monitor_wake_after(DELAY);
    return true;
}

static bool take_claim(void)
{
    return deferral.pending && atomic_exchange(&deferral.pending, false);
}

void weft__take_over_search(weft__thread *thread)
{
    if (thread->searching || !take_claim())
        return;
    /* No other search can be put off while this one is counted, so the timer is still this one's. */
    weft__monitor_wake_after(0);
    thread->searching = true;
}

bool weft__end_deferral(void)
{
    if (!take_claim())
        return false;
    weft__store_relaxed(&deferral.short_bursts, -PENALTY);
    return true;
}

void weft__deferral_reset(void)
{
    deferral.pending = false;
    deferral.short_bursts = 0;
}
