/* Putting threads to sleep and waking them. Everything here is safe in a signal handler, and keeps errno. */
#ifndef WEFT_OS_FUTEX_H
#define WEFT_OS_FUTEX_H

#include <stdatomic.h>
#include <weft/time.h>

/* Sleeps while `*word` is `expected`, until it is woken or `deadline` comes. It may also return for no reason. */
void weft__futex_wait(_Atomic uint32_t *word, uint32_t expected, weft_time deadline);
void weft__futex_wake_all(_Atomic uint32_t *word);

/* A wake-up call for one thread. It is remembered until that thread takes it. Zeroed is ready. */
typedef struct weft__event {
    _Atomic uint32_t state;
} weft__event;

/* The sleeper may free the event as soon as it has woken, even before this returns. */
void weft__event_set(weft__event *event);

/* A hint. */
bool weft__event_is_set(const weft__event *event);

/* Sleeps until the event is set, and returns true, or until `deadline`. */
bool weft__event_wait(weft__event *event, weft_time deadline);

void weft__thread_sleep(weft_duration duration);

/* A mutex for which thousands of threads may queue. Unlike the spin lock it wakes them one at a time, but its unlock is
 * an atomic exchange, and it must outlive its users. Zeroed is unlocked. */
typedef struct weft__futex_mutex {
    _Atomic uint32_t state;
} weft__futex_mutex;

void weft__futex_lock(weft__futex_mutex *lock);
void weft__futex_unlock(weft__futex_mutex *lock);

#endif
