/* Signal handlers that share their signal with the host program. */
#ifndef WEFT_OS_SIGNALS_H
#define WEFT_OS_SIGNALS_H

#include <signal.h>
#include <stdbool.h>

typedef void weft__signal_handler(int number, siginfo_t *info, void *context);

typedef struct weft__shared_signal {
    int number;
    weft__signal_handler *handler;
    struct sigaction earlier;
} weft__shared_signal;

/* Whether weft may use the signal for a purpose of its own. */
bool weft__signal_is_catchable(int number);

/* Installs `handler`, to run on the alternate stack (but under Valgrind) and to restart system calls. */
void weft__signal_install(weft__shared_signal *signal, int number, weft__signal_handler *handler);

/* Brings back the earlier handler, unless the host has replaced ours meanwhile. Safe in a handler. */
void weft__signal_restore(const weft__shared_signal *signal);

/* Calls the earlier handler. False if there was none. */
bool weft__signal_pass_on(weft__shared_signal *signal, siginfo_t *info, void *context);

#endif
