#include "os/spin.h"
#include "os/futex.h"

enum { FIRST_PAUSES = 16, DOUBLINGS = 3, SPINS = 12 };

/* Backing off hard lets one core do a run of operations while it has the cache line.
 * Then sleep, since the kernel may have descheduled the holder. */
void weft__back_off(unsigned *attempt)
{
    if (*attempt >= SPINS) {
        weft__nap(20 * WEFT_US);
        return;
    }
    unsigned pauses = (unsigned)FIRST_PAUSES << (*attempt < DOUBLINGS ? *attempt : DOUBLINGS);
    while (pauses--)
        weft__pause();
    ++*attempt;
}

void weft__spin_lock_contended(weft__lock *lock)
{
    unsigned attempt = 0;
    do
        weft__back_off(&attempt);
    while (weft__peek(&lock->held) || atomic_exchange(&lock->held, 1));
}
