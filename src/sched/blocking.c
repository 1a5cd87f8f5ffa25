#include "sched/blocking.h"
#include "sched/preempt.h"
#include "sched/procs.h"
#include "sched/runtime.h"
#include <sys/resource.h>

/* A needless hand-off costs about an eighth of the time that the monitor takes to find a blocked thread, hence the 8.
 * MOST_CREDIT bounds the waste once the blocking stops. The credit is a hint, so a lost update is harmless. */
enum { CREDIT_FOR_BLOCKING = 8, MOST_CREDIT = 32 };

void weft__note_blocking(weft__proc *proc)
{
    int credit = weft__load_relaxed(&proc->blocking_credit) + CREDIT_FOR_BLOCKING;
    weft__store_relaxed(&proc->blocking_credit, credit < MOST_CREDIT ? credit : MOST_CREDIT);
}

/* How often the calling thread has slept in the kernel. Waiting for a CPU does not count. */
static long sleeps(void)
{
    struct rusage usage = {0};
    getrusage(RUSAGE_THREAD, &usage);
    return usage.ru_nvcsw;
}

static bool hand_off_early(weft__thread *thread)
{
    weft__proc *proc = thread->proc;
    int credit = weft__load_relaxed(&proc->blocking_credit);
    /* A trace shows only the turns that have a processor. And a preempted fiber would keep this one for a slice. */
    if (credit <= 0 || weft__load_relaxed(&weft__sched.tracing) ||
        (weft__load_relaxed(&weft__sched.held_count) && !weft__runnable(&proc->queue)))
        return false;
    /* A turn without a processor does not count toward max_preempted, so tasks that compute would overrun it. */
    if (weft__config.max_preempted && weft__load_relaxed(&weft__sched.held_count))
        return false;
    weft__store_relaxed(&proc->blocking_credit, credit - 1);
    return weft__arm_preempt_timer(thread) && weft__hand_off(proc, thread);
}

void weft__run_turn(weft__thread *thread, weft__fiber *fiber)
{
    bool expected = thread->expects_blocking = hand_off_early(thread);
    long before = expected ? sleeps() : 0;
    weft__run_fiber(thread, fiber);
    if (thread->expects_blocking && sleeps() != before)
        weft__note_blocking(thread->proc);
}
