/* A sliding window that keeps a burst of look-ups within the server's receive buffer, since a dropped query costs
 * seconds.
 *
 * Each look-up takes a slot and a sequence number. A server reads its queries in order, so when one look-up ends, all
 * earlier queries have left its buffer, and their slots are freed too. Names that are slow to answer therefore hold up
 * nobody. */
#ifndef WEFT_HTTP_DIAL_WINDOW_H
#define WEFT_HTTP_DIAL_WINDOW_H

#include <stdatomic.h>
#include <weft/sem.h>
#include <weft/time.h>

/** Linux's default buffer holds about 250 queries, and a look-up sends two. */
#define WEFT__WINDOW_SLOTS 96

/** After this long a look-up frees its slot even without an answer. */
#define WEFT__WINDOW_TIMEOUT (200 * WEFT_MS)

typedef struct weft__window {
    weft_sem *slots;
    _Atomic uint64_t issued, released;
} weft__window;

/** Returns the sequence number, from 1, for a look-up that has acquired one of `slots`. */
static inline uint64_t weft__window_number(weft__window *window)
{
    return ++window->issued;
}

/** Frees the slots of all look-ups up to `number` that still hold one. */
static inline void weft__window_release(weft__window *window, uint64_t number)
{
    uint64_t released = window->released;
    while (released < number && !atomic_compare_exchange_weak(&window->released, &released, number))
        ;
    if (released < number)
        weft_sem_release(window->slots, number - released);
}

#endif
