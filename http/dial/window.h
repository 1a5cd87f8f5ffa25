/* Keeps a burst of look-ups within a server's receive buffer, where a lost query costs seconds.
 *
 * Each look-up takes a place and a number. A server reads in order, so the end of one look-up frees the places of all
 * before it, and names that are slow to answer hold up nobody. */
#ifndef WEFT_HTTP_DIAL_WINDOW_H
#define WEFT_HTTP_DIAL_WINDOW_H

#include <stdatomic.h>
#include <weft/sem.h>
#include <weft/time.h>

/** Linux's default buffer holds about 250 queries, and a look-up sends two. */
#define WEFT__WINDOW_PLACES 96

/** After this long a look-up frees its place unanswered. */
#define WEFT__WINDOW_PATIENCE (200 * WEFT_MS)

typedef struct weft__window {
    weft_sem *places;
    _Atomic uint64_t issued, passed;
} weft__window;

/** The number, from 1, of a look-up that has acquired one of `places`. */
static inline uint64_t weft__window_number(weft__window *window)
{
    return ++window->issued;
}

/** Frees the places up to `number` that are still taken. */
static inline void weft__window_pass(weft__window *window, uint64_t number)
{
    uint64_t passed = window->passed;
    while (passed < number && !atomic_compare_exchange_weak(&window->passed, &passed, number))
        ;
    if (passed < number)
        weft_sem_release(window->places, number - passed);
}

#endif
