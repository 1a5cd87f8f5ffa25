/* Arithmetic on deadlines. */
#ifndef WEFT_HTTP_DEADLINE_H
#define WEFT_HTTP_DEADLINE_H

#include <weft/time.h>

/* Stops at WEFT_FOREVER, and does not overflow. */
static inline weft_time weft__time_after(weft_time time, weft_duration duration)
{
    return duration > WEFT_FOREVER - time ? WEFT_FOREVER : time + duration;
}

static inline weft_time weft__earlier(weft_time a, weft_time b)
{
    return a < b ? a : b;
}

#endif
