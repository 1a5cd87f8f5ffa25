#include "os/signals.h"
#include "os/valgrind.h"
#include <stddef.h>

bool weft__signal_is_catchable(int number)
{
    struct sigaction unused;
    return number != SIGKILL && number != SIGSTOP && number != SIGSEGV && sigaction(number, NULL, &unused) == 0;
}

void weft__signal_install(weft__shared_signal *signal, int number, weft__signal_handler *handler)
{
    /* Valgrind loses track of a stack whose thread sleeps on the alternate one, and then reports its next large frame.
     */
    int stack = RUNNING_ON_VALGRIND && number != SIGSEGV ? 0 : SA_ONSTACK;
    struct sigaction action = {.sa_sigaction = handler, .sa_flags = SA_SIGINFO | SA_RESTART | stack};
    struct sigaction current = {0};
    sigaction(number, NULL, &current);
    if (current.sa_sigaction == handler)
        return;
    *signal = (weft__shared_signal){number, handler, current};
    sigaction(number, &action, NULL);
}

void weft__signal_restore(const weft__shared_signal *signal)
{
    struct sigaction current;
    if (signal->handler && sigaction(signal->number, NULL, &current) == 0 && current.sa_sigaction == signal->handler)
        sigaction(signal->number, &signal->earlier, NULL);
}

bool weft__signal_pass_on(weft__shared_signal *signal, siginfo_t *info, void *context)
{
    struct sigaction earlier = signal->earlier;
    if (earlier.sa_handler == SIG_DFL || earlier.sa_handler == SIG_IGN)
        return false;
    if (earlier.sa_flags & SA_RESETHAND)
        signal->earlier.sa_handler = SIG_DFL;
    pthread_sigmask(SIG_BLOCK, &earlier.sa_mask, NULL);
    if (earlier.sa_flags & SA_SIGINFO)
        earlier.sa_sigaction(signal->number, info, context);
    else
        earlier.sa_handler(signal->number);
    return true;
}
