#include "sched/overflow.h"
#include "os/report.h"
#include "os/signals.h"
#include "sched/thread.h"

static weft__shared_signal fault;

static void report(const weft__fiber *fiber)
{
    const char *name = fiber->name ? fiber->name : "unnamed";
    weft__warn("stack overflow in fiber %p (%s), whose stack is %zu KiB; raise stack_size in weft_task_options or "
               "weft_pool_options, or for all fibers in weft_config",
               (const void *)fiber, name, ((size_t)1 << fiber->stack.order) >> 10);
}

static void die_of_fault(void)
{
    (void)signal(SIGSEGV, SIG_DFL);
    (void)raise(SIGSEGV);
}

static bool hit_guard(const weft__fiber *fiber, const void *address)
{
    return fiber && (uintptr_t)fiber->stack.low - (uintptr_t)address - 1 < WEFT__GUARD_SIZE;
}

static void on_fault(int number, siginfo_t *info, void *context)
{
    weft__thread *thread = weft__enter();
    bool from_cpu = info->si_code > 0;
    /* In a switch, the fiber that is still on its stack is already `previous`. */
    const weft__fiber *fiber = !thread ? NULL : thread->previous ? thread->previous : weft__peek(&thread->fiber);
    bool overflowed = from_cpu && hit_guard(fiber, info->si_addr);
    if (overflowed)
        report(fiber);
    weft__leave();
    if (!overflowed && weft__signal_pass_on(&fault, info, context))
        return;
    if (from_cpu)
        (void)signal(number, SIG_DFL); /* the instruction runs again, and the core file shows it */
    else if (fault.earlier.sa_handler == SIG_DFL)
        die_of_fault();
}

void weft__check_canary(const weft__fiber *fiber)
{
    if ((char *)__builtin_frame_address(0) < fiber->stack.low || weft__stack_canary_died(&fiber->stack)) {
        report(fiber);
        die_of_fault();
    }
}

void weft__overflow_reports_start(void)
{
    weft__signal_install(&fault, SIGSEGV, on_fault);
}

void weft__overflow_reports_stop(void)
{
    weft__signal_restore(&fault);
}
