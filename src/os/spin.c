#include "os/spin.h"
#include "os/futex.h"

#define FIRST_NAP (20 * WEFT_US)
enum { FIRST_PAUSES = 16, PAUSE_DOUBLINGS = 3, SPINS = 12, NAP_DOUBLINGS = 7, LOOKS_AFTER_NAP = 64 };

/* Backing off hard lets one core do a run of operations while it has the cache line.
 * Then sleep, since the kernel may have descheduled the holder; and ever longer, or a crowd of waiters would use up the
 * CPUs that it needs by waking. */
void weft__back_off(unsigned *attempt)
{
    if (*attempt >= SPINS) {
        weft__nap(FIRST_NAP << (*attempt - SPINS));
        *attempt += *attempt < SPINS + NAP_DOUBLINGS;
        return;
    }
    unsigned pauses = (unsigned)FIRST_PAUSES << (*attempt < PAUSE_DOUBLINGS ? *attempt : PAUSE_DOUBLINGS);
    while (pauses--)
        weft__pause();
    ++*attempt;
}

void weft__spin_lock_contended(weft__lock *lock)
{
    for (unsigned attempt = 0;;) {
        weft__back_off(&attempt);
        /* Naps grow long, so a lock that is merely busy must not cost another. */
        for (int looks = attempt > SPINS ? LOOKS_AFTER_NAP : 1; looks; looks--) {
            if (!weft__load_relaxed(&lock->held) && weft__spin_try_lock(lock))
                return;
            weft__pause();
        }
    }
}
