#include "os/futex.h"
#include "os/clock.h"
#include "os/cpu.h"
#include "os/race.h"
#include <sys/syscall.h>
#include <unistd.h>
#include <weft/error.h>

/* From <linux/futex.h>, which a system with musl has only if the kernel's headers are installed. */
enum { FUTEX_WAKE = 1, FUTEX_WAIT_BITSET = 9, FUTEX_PRIVATE_FLAG = 128, FUTEX_BITSET_MATCH_ANY = -1 };

enum { CLEAR, SET, SLEEPING }; /* an event */
enum { FREE, TAKEN, AWAITED }; /* a lock */
enum { LOCK_SPINS = 200 };     /* the lock is held briefly, so spinning usually saves a sleep */

/* Returns 0 or the error number. */
static int futex(_Atomic uint32_t *word, int operation, uint32_t value, weft_time deadline)
{
    int saved = errno;
    struct timespec until = weft__timespec(deadline);
    /* ThreadSanitizer runs a signal's handler only after the call returns, and an untimed wait would be restarted. */
    bool timed = deadline != WEFT_FOREVER || __tsan_acquire;
    WEFT__IF_TSAN(weft__race_take_signals());
    long result = syscall(SYS_futex, word, operation | FUTEX_PRIVATE_FLAG, value, timed ? &until : NULL, NULL,
                          FUTEX_BITSET_MATCH_ANY);
    int error = result < 0 ? errno : 0;
    WEFT__IF_TSAN(weft__race_take_signals());
    errno = saved;
    return error;
}

void weft__futex_wait(_Atomic uint32_t *word, uint32_t expected, weft_time deadline)
{
    futex(word, FUTEX_WAIT_BITSET, expected, deadline);
}

void weft__futex_wake_all(_Atomic uint32_t *word)
{
    futex(word, FUTEX_WAKE, INT32_MAX, WEFT_FOREVER);
}

void weft__event_set(weft__event *event)
{
    /* Release: pairs with the exchanges in weft__event_wait(). Waking an address that is gone does no harm. */
    if (atomic_exchange_explicit(&event->state, SET, memory_order_release) == SLEEPING)
        futex(&event->state, FUTEX_WAKE, 1, WEFT_FOREVER);
}

bool weft__event_is_set(const weft__event *event)
{
    return weft__load_relaxed(&event->state) == SET;
}

bool weft__event_wait(weft__event *event, weft_time deadline)
{
    uint32_t state = CLEAR;
    if (atomic_compare_exchange_strong(&event->state, &state, SLEEPING))
        while (futex(&event->state, FUTEX_WAIT_BITSET, SLEEPING, deadline) != ETIMEDOUT)
            if (atomic_load(&event->state) == SET)
                break;
    return atomic_exchange(&event->state, CLEAR) == SET;
}

void weft__thread_sleep(weft_duration duration)
{
    weft__event never = {0};
    weft__event_wait(&never, weft__clock() + duration);
}

/* The exchanges pair with each other. A thread that has slept cannot tell if others still do, so it leaves AWAITED. */
void weft__futex_lock(weft__futex_mutex *lock)
{
    for (int spin = 0; spin < LOCK_SPINS; spin++) {
        uint32_t state = FREE;
        if (weft__load_relaxed(&lock->state) == FREE && atomic_compare_exchange_strong(&lock->state, &state, TAKEN))
            return;
        weft__pause();
    }
    while (atomic_exchange(&lock->state, AWAITED) != FREE)
        futex(&lock->state, FUTEX_WAIT_BITSET, AWAITED, WEFT_FOREVER);
}

void weft__futex_unlock(weft__futex_mutex *lock)
{
    if (atomic_exchange(&lock->state, FREE) == AWAITED)
        futex(&lock->state, FUTEX_WAKE, 1, WEFT_FOREVER);
}
