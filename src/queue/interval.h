/* The arithmetic of rate limits: when the next item may start. */
#ifndef WEFT_QUEUE_INTERVAL_H
#define WEFT_QUEUE_INTERVAL_H

#include "os/clock.h"

/* A start that is at most this late does not put off the next, or the timers' lateness would lower every rate. */
#define WEFT__CATCH_UP (10 * WEFT_MS)

/* The time between starts for a rate, which is not negative; 0 for 0. */
static inline weft_duration weft__interval_of(double rate)
{
    if (rate == 0)
        return 0;
    double interval = WEFT_SECOND / rate;
    if (interval >= (double)WEFT_FOREVER)
        return WEFT_FOREVER;
    weft_duration whole = (weft_duration)interval;
    return whole + ((double)whole < interval);
}

/* When a start may follow the one at `last`. */
static inline weft_time weft__next_start(weft_time last, weft_duration interval)
{
    return last && interval ? weft__later(last, interval) : 0;
}

/* The time from which to count the interval after a start at `now`, which was due at `planned`. */
static inline weft_time weft__count_from(weft_time planned, weft_time now)
{
    if (planned && planned <= now && now - planned <= WEFT__CATCH_UP)
        return planned;
    return now ? now : 1; /* 0 stands for no start yet */
}

#endif
