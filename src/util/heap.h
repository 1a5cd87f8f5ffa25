/* Deadlines in order of time. They lie inside their owners, so setting one cannot fail. */
#ifndef WEFT_UTIL_HEAP_H
#define WEFT_UTIL_HEAP_H

#include <weft/time.h>

/* Zeroed is not set. */
typedef struct weft__deadline {
    weft_time when;
    struct weft__deadline *child, *next;
    struct weft__deadline **slot; /* the pointer that leads here */
} weft__deadline;

/* A pairing heap. Zeroed is empty; it must not move. */
typedef struct weft__heap {
    weft__deadline *first;
} weft__heap;

/* Sets or moves the deadline. WEFT_FOREVER takes it out. */
void weft__heap_set(weft__heap *heap, weft__deadline *deadline, weft_time when);

static inline weft_time weft__heap_next(const weft__heap *heap)
{
    return heap->first ? heap->first->when : WEFT_FOREVER;
}

#endif
