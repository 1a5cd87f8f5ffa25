/* Ending another thread's system call with EINTR.
 *
 * One signal is not enough, since it may arrive just before the call begins. A kernel timer therefore repeats it. */
#ifndef WEFT_OS_INTERRUPT_H
#define WEFT_OS_INTERRUPT_H

#include <sys/types.h>
#include <weft/time.h>

enum { WEFT__NO_INTERRUPTS = -1 };

/* Signals `thread` after `delay`, and then every millisecond. Returns the timer, or WEFT__NO_INTERRUPTS after a
 * warning. It may be called inside the runtime, and keeps errno. */
int weft__interrupts_start(pid_t thread, weft_duration delay);

/* For that thread, with the signal unblocked: none is pending afterwards. */
void weft__interrupts_stop(int timer);

#endif
