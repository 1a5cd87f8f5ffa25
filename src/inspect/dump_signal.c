#include "inspect/dump_signal.h"
#include "os/signals.h"
#include "sched/keeper.h"
#include "sched/runtime.h"
#include <unistd.h>
#include <weft/debug.h>

static weft__spinlock signal_lock;
static weft__shared_signal dump_signal;

static void dump_to_standard_error(void)
{
    weft_dump(STDERR_FILENO);
}

static void on_dump_signal(int number, siginfo_t *info, void *context)
{
    (void)number;
    (void)info;
    (void)context;
    static weft__keeper_job job = {.function = dump_to_standard_error};
    weft__keeper_request(&job);
}

int weft__set_dump_signal(int number)
{
    if (number &&
        (!weft__signal_is_catchable(number) || (number == weft__config.preempt_signal && !weft__config.no_preemption)))
        return -EINVAL;
    weft__enter_and_lock(&signal_lock);
    weft__signal_restore(&dump_signal);
    if (number)
        weft__signal_install(&dump_signal, number, on_dump_signal);
    weft__unlock_and_leave(&signal_lock);
    return 0;
}

int weft_dump_on_signal(int number)
{
    weft__start();
    return weft__set_dump_signal(number);
}
