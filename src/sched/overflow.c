#include "sched/overflow.h"
#include "os/backtrace.h"
#include "os/clock.h"
#include "os/futex.h"
#include "os/report.h"
#include "os/signals.h"
#include "sched/keeper.h"
#include "sched/thread.h"
#include <sys/syscall.h>
#include <unistd.h>

/* In bytes: the start of weft__swap_stacks() that pushes registers, and what a function may use below the stack
 * pointer. */
enum { SAVING_CODE_SIZE = 64, RED_ZONE = 128 };

#define KEEPER_TIMEOUT (2 * WEFT_SECOND) /* then the keeper counts as stuck; see keeper_prints() */

static weft__shared_signal fault;

/* The first overflow's stack, for the keeper. */
static struct {
    _Atomic bool taken, printed;
    const weft__fiber *fiber;
    weft__registers at;
} overflow;

static void print_demangled(void)
{
    weft__print_stack(overflow.at, (uintptr_t)overflow.fiber->stack.low, (uintptr_t)overflow.fiber,
                      weft__demangle_here);
    overflow.printed = true;
}

/* The demangler calls malloc, and the fiber may have overflowed in there with a lock held. So the keeper prints the
 * stack, and this returns false if the keeper gets stuck too. A second overflow also waits, so that it does not end the
 * process in the middle of the first one's report. */
static bool keeper_prints(const weft__fiber *fiber, weft__registers at)
{
    static weft__keeper_job job = {.function = print_demangled};
    bool first = !atomic_exchange(&overflow.taken, true);
    if (first) {
        overflow.fiber = fiber;
        overflow.at = at;
        weft__keeper_request(&job);
    }
    for (weft_time give_up = weft__clock() + KEEPER_TIMEOUT; !overflow.printed && weft__clock() < give_up;)
        weft__thread_sleep(WEFT_MS / 10);
    return first && overflow.printed;
}

static void report(const weft__fiber *fiber, weft__registers at)
{
    weft__warn("stack overflow in fiber %llu%s%s%s, whose stack is %zu KiB; raise stack_size in weft_task_options or "
               "weft_pool_options, or for all fibers in weft_config",
               (unsigned long long)fiber->id, fiber->name[0] ? " \"" : "", fiber->name, fiber->name[0] ? "\"" : "",
               ((size_t)1 << fiber->stack.order) >> 10);
    /* A simulation may have no keeper. A keeper that is stuck under ThreadSanitizer waits for a lock that the fiber
     * holds in there, and so would any call to libc from here. */
    if (weft__simulated() || (!keeper_prints(fiber, at) && !__tsan_acquire))
        weft__print_stack(at, (uintptr_t)fiber->stack.low, (uintptr_t)fiber, NULL);
}

void weft__name_failed_seed(void)
{
    if (weft__simulated())
        weft__warn("the simulation failed with seed %llu", (unsigned long long)weft__simulated()->seed);
}

/* Not signal(), which ThreadSanitizer answers with locks that the fiber may hold. All zeros is the default action. */
static void stop_catching_faults(void)
{
    static const uint64_t action[4];
    syscall(SYS_rt_sigaction, SIGSEGV, action, NULL, sizeof(uint64_t));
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

/* A frame larger than the guard. This is only a guess, since the fiber may have moved to a stack of its own making. */
static bool stepped_over_guard(const weft__fiber *fiber, const void *address, uintptr_t sp)
{
    return fiber && sp - RED_ZONE <= (uintptr_t)address && (uintptr_t)address < (uintptr_t)fiber->stack.low;
}

static void on_fault(int number, siginfo_t *info, void *context)
{
    (void)number;
    weft__thread *thread = weft__self();
    bool from_cpu = info->si_code > 0;
    weft__registers at = weft__registers_at_signal(context);
    /* While a switch saves its registers, the fiber whose stack takes them is already `previous`. */
    bool switching = at.pc - (uintptr_t)weft__swap_stacks < SAVING_CODE_SIZE;
    const weft__fiber *fiber = !thread ? NULL : switching ? thread->previous : weft__load_relaxed(&thread->fiber);
    bool overflowed = from_cpu && hit_guard(fiber, info->si_addr);
    if (overflowed)
        report(fiber, at);
    weft__name_failed_seed();
    if (!overflowed && weft__signal_pass_on(&fault, info, context))
        return;
    if (!overflowed && from_cpu && stepped_over_guard(fiber, info->si_addr, at.sp))
        report(fiber, at);
    if (from_cpu)
        stop_catching_faults(); /* the instruction runs again, and the core file shows it */
    else if (fault.earlier.sa_handler == SIG_DFL)
        die_of_fault();
}

void weft__check_canary(const weft__fiber *fiber)
{
    if ((char *)__builtin_frame_address(0) < fiber->stack.low || weft__stack_canary_died(&fiber->stack)) {
        report(fiber, weft__registers_here());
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
