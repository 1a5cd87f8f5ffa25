/* Adaptive limits on one key's concurrency and rate, learnt from its refusals. It uses no locks, no clock and no
 * memory.
 *
 * A server may limit requests at once or requests a second, and does not say which. A refusal at a concurrency that has
 * not yet proved acceptable lowers the concurrency. Any other lowers the rate to just under what was served. Either is
 * a *cut*. Both limits then probe upwards, and more rarely each time that a probe fails. If refusals go on after
 * several cuts, they have another cause, and are ignored for a while. */
#ifndef WEFT_QUEUE_PACE_H
#define WEFT_QUEUE_PACE_H

#include <weft/time.h>

typedef struct weft__pace {
    size_t max_concurrency;     /* as configured */
    weft_duration min_interval; /* the same, between starts */
    size_t concurrency;         /* as learnt */
    double interval;            /* the same; 0 is none */
    double stall_interval;      /* a longer one, until the key serves again */
    double latency;             /* a moving average over served items; 0 before the first */

    unsigned cuts;             /* An item that started before the latest cut says nothing about the present limits. */
    bool cut_for_rate;         /* which kind that was */
    unsigned served_since_cut; /* items started and served since the latest refusal */
    unsigned futile_cuts;      /* cuts after which refusals went on, less those that helped */
    unsigned ignore_for;       /* items still to serve while refusals are ignored */
    unsigned credit;           /* how far refusals may outnumber served items meanwhile */

    unsigned streak;      /* items served at the full concurrency, since that changed or was refused */
    unsigned probe_after; /* the streak at which to try a higher one */
    bool probing;         /* the concurrency was raised, and is not yet proved */

    weft_time sample_start; /* a refusal, at which the server's quota was used up */
    unsigned sample;        /* items served since */
    double cycle;           /* how long the rate takes to climb back to where it was refused */
    double climbed;         /* how long it has been climbing */
    double estimate;        /* the interval that the previous sample showed */
} weft__pace;

/* The circumstances in which an item started. */
typedef struct weft__start_info {
    weft_time start;
    size_t running; /* items of its key that were running, itself included */
    unsigned cuts;
} weft__start_info;

weft__pace weft__pace_new(size_t concurrency, weft_duration interval);

/* The least time between two starts. */
weft_duration weft__pace_interval(const weft__pace *pace);

/* Whether it is below a configured limit. */
bool weft__pace_slowed(const weft__pace *pace);

void weft__pace_served(weft__pace *pace, const weft__start_info *started, weft_time now);

/* `others` of the key's items are still running. */
void weft__pace_refused(weft__pace *pace, const weft__start_info *started, size_t others, weft_time now);

/* For a refusal that seems to be the item's fault. It has used as much of the server's quota as an answer. */
void weft__pace_excused(weft__pace *pace, const weft__start_info *started);

/* Returns to the configured limits. */
void weft__pace_forget(weft__pace *pace);

#endif
