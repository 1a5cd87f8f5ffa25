/* The kernel's clocks. */
#ifndef WEFT_OS_CLOCK_H
#define WEFT_OS_CLOCK_H

#include <time.h>
#include <weft/time.h>

/* The reading of any clock, or 0 if it is gone. */
static inline weft_time weft__clock_read(clockid_t clock)
{
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return now.tv_sec * WEFT_SECOND + now.tv_nsec;
}

static inline weft_time weft__clock(void)
{
    return weft__clock_read(CLOCK_MONOTONIC);
}

/* `time + duration`, saturating at WEFT_FOREVER. `time` is not negative. */
static inline weft_time weft__later(weft_time time, weft_duration duration)
{
    return duration > WEFT_FOREVER - time ? WEFT_FOREVER : time + duration;
}

static inline weft_time weft__earlier_of(weft_time a, weft_time b)
{
    return a < b ? a : b;
}

static inline struct timespec weft__timespec(weft_duration duration)
{
    if (duration < 0)
        duration = 0;
    return (struct timespec){.tv_sec = duration / WEFT_SECOND, .tv_nsec = duration % WEFT_SECOND};
}

#endif
