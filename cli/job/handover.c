#include "job/handover.h"

#include "job/window_set.h"
#include "store/sharing.h"

#define PAUSE_PRECISION (5 * WEFT_MS)
#define LONGEST_GAP (WEFT_SECOND * 3600 * 24 * 365)

static weft_duration pause_owed(const host *resting, const weft_key_state *state)
{
    weft_duration asked = resting->paused_until - weft_now();
    return asked > state->pause ? asked : state->pause;
}

static weft_duration gap_owed(const host *resting, const weft_key_state *state)
{
    double paced = state->rate ? 1 / state->rate : 0;
    double gap = WEFT_SECOND * (paced > resting->crawl_delay ? paced : resting->crawl_delay);
    return gap < LONGEST_GAP ? (weft_duration)gap : LONGEST_GAP;
}

/* Noted while the host is still held, since a worker that is killed hands nothing over. */
static void note_rest(window_set *set, window *open, const weft_key_state *state)
{
    weft_duration pause = pause_owed(open->host, state);
    weft_time pause_end = pause ? weft_now() + pause : 0;
    weft_duration gap = gap_owed(open->host, state);
    if (pause_end <= open->noted_pause + PAUSE_PRECISION && gap <= open->noted_gap)
        return;
    open->noted_pause = pause_end;
    open->noted_gap = gap > open->noted_gap ? gap : open->noted_gap;
    store_rest_host(set->job, &open->lease, pause, open->noted_gap);
}

static size_t slots_kept_busy(const window *open, const weft_key_state *state)
{
    if (state->pause || state->rate)
        return state->running;
    return open->out < state->concurrency ? open->out : state->concurrency;
}

/* Enough to fill every slot twice, so that hosts which end between two commits leave none empty. */
static size_t hosts_wanted(const window_set *set, size_t slots_busy)
{
    const fetcher *sender = set->sender;
    size_t slots = 2 * http_client_concurrency(sender->http);
    size_t per_host = set->count ? (slots_busy + set->count - 1) / set->count : sender->settings->per_host;
    per_host = per_host ? per_host : 1;
    size_t wanted = set->count + (slots_busy < slots ? (slots - slots_busy + per_host - 1) / per_host : 0);
    return wanted < windows_most_hosts(set) ? wanted : windows_most_hosts(set);
}

size_t handover_prepare(window_set *set)
{
    size_t slots_busy = 0;
    for (window *open = TAILQ_FIRST(&set->all), *next; open; open = next) {
        next = TAILQ_NEXT(open, among_all);
        weft_key_state state;
        weft_queue_get_key(set->sender->queue, open->host->name, &state);
        note_rest(set, open, &state);
        slots_busy += slots_kept_busy(open, &state);
        if (open->list == &set->idle)
            window_close(set, open);
    }
    set->wanted_hosts = hosts_wanted(set, slots_busy);
    return set->wanted_hosts;
}

static bool is_worth_handing_over(const window_set *set, const window *open)
{
    bool has_work = open->has_more || open->out > set->sender->settings->per_host;
    return has_work && !open->is_leaving && !open->denials.run;
}

void handover_shed(window_set *set, size_t count)
{
    for (window *open = TAILQ_FIRST(&set->all); open && count; open = TAILQ_NEXT(open, among_all))
        count -= open->is_leaving;
    for (window *open = TAILQ_FIRST(&set->all); open && count; open = TAILQ_NEXT(open, among_all)) {
        if (!is_worth_handing_over(set, open))
            continue;
        count--;
        open->is_leaving = true;
        fetcher_recall(set->sender, open->host);
        window_review(set, open);
    }
}
