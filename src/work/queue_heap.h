/* Alarms in order of time. They lie inside their owners, so setting one cannot fail. */
#ifndef WEFT_WORK_QUEUE_HEAP_H
#define WEFT_WORK_QUEUE_HEAP_H

#include <weft/time.h>

/* Zeroed is not set. */
typedef struct weft__alarm {
    weft_time when;
    struct weft__alarm *child, *next;
    struct weft__alarm **slot; /* the pointer that leads here */
} weft__alarm;

/* A pairing heap. Zeroed is empty; it must not move. */
typedef struct weft__alarms {
    weft__alarm *first;
} weft__alarms;

/* Sets or moves the alarm. WEFT_FOREVER takes it out. */
void weft__alarm_set(weft__alarms *alarms, weft__alarm *alarm, weft_time when);

static inline weft_time weft__alarms_next(const weft__alarms *alarms)
{
    return alarms->first ? alarms->first->when : WEFT_FOREVER;
}

#endif
