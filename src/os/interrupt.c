#include "os/interrupt.h"
#include "os/clock.h"
#include "os/report.h"
#include <signal.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <weft/blocking.h>

#ifndef sigev_notify_thread_id
#define sigev_notify_thread_id _sigev_un._tid
#endif

#define REPEAT_EVERY WEFT_MS /* bounds the delay when a signal arrives just before the call */
/* Programs count their signals up from SIGRTMIN. The three at the top are left to Valgrind, qemu and Java. */
#define FIRST_CHOICE (SIGRTMAX - 3)

static _Atomic int chosen;

static void do_nothing(int number)
{
    (void)number;
}

static void install_handler(int number)
{
    sigaction(number, &(struct sigaction){.sa_handler = do_nothing, .sa_flags = SA_ONSTACK}, NULL);
}

/* False if the signal is the program's. */
static bool try_to_take(int number)
{
    struct sigaction current;
    if (sigaction(number, NULL, &current) != 0)
        return false;
    bool is_free = current.sa_handler == SIG_DFL || current.sa_handler == SIG_IGN;
    if (is_free)
        install_handler(number);
    return is_free || current.sa_handler == do_nothing;
}

/* Chooses the signal anew for every use, since the program may have reset all signals, or taken ours. Callers that race
 * choose the same one. */
static int take_signal(void)
{
    int number = FIRST_CHOICE;
    while (number >= SIGRTMIN && !try_to_take(number))
        number--;
    /* The program has a handler on every real-time signal, so it is unlikely to need this one in particular. */
    if (number < SIGRTMIN)
        install_handler(number = FIRST_CHOICE);
    chosen = number;
    return number;
}

int weft_interrupt_signal(void)
{
    int number = chosen;
    return number ? number : take_signal();
}

/* These are system calls because timer_create() allocates before glibc 2.34. */
int weft__interrupts_start(pid_t thread, weft_duration delay)
{
    int saved = errno;
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = take_signal()};
    event.sigev_notify_thread_id = thread;
    struct itimerspec setting = {.it_value = weft__timespec(delay), .it_interval = weft__timespec(REPEAT_EVERY)};
    int timer = WEFT__NO_INTERRUPTS;
    static _Atomic bool warned;
    if (syscall(SYS_timer_create, (long)CLOCK_MONOTONIC, &event, &timer) == 0) {
        syscall(SYS_timer_settime, (long)timer, 0L, &setting, NULL);
    } else {
        timer = WEFT__NO_INTERRUPTS;
        if (!atomic_exchange(&warned, true))
            weft__warn("cannot make the timer that interrupts a system call: %s; such calls will outlast their "
                       "contexts, so raise ulimit -i",
                       weft_strerror(-errno));
    }
    errno = saved;
    return timer;
}

void weft__interrupts_stop(int timer)
{
    /* The kernel delivers what is pending on the way back from this call. */
    if (timer != WEFT__NO_INTERRUPTS)
        syscall(SYS_timer_delete, (long)timer);
}
