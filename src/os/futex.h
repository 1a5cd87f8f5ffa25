/* Putting threads to sleep. Everything here is safe in a signal handler, and keeps errno. */
#ifndef WEFT_OS_FUTEX_H
#define WEFT_OS_FUTEX_H

#include <stdatomic.h>
#include <weft/time.h>

/* A wake-up call for one thread. It is remembered until that thread takes it. Zeroed is ready. */
typedef struct weft__bell {
    _Atomic uint32_t state;
} weft__bell;

/* The sleeper may free the bell as soon as it has heard it, even before this returns. */
void weft__bell_ring(weft__bell *bell);

/* A hint. */
bool weft__bell_has_rung(const weft__bell *bell);

/* Sleeps until the bell has rung, and returns true, or until `deadline`. */
bool weft__bell_wait(weft__bell *bell, weft_time deadline);

void weft__nap(weft_duration duration);

#endif
