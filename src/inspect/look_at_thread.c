/* Finding the stack of a fiber that is on a thread: running, preempted, or in a system call. */
#include "inspect/look.h"
#include "os/clock.h"
#include "os/file.h"
#include "sched/preempt.h"
#include "sched/runtime.h"
#include "sched/sched.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PATIENCE (50 * WEFT_MS) /* for a running thread's alarm */

/* A signal could end the system call with EINTR, so ask the kernel where the thread is: "number arguments... sp pc".
 * That leaves out the frame pointer, and the stack ends early where unwinding needs it. */
static bool where_blocked(const weft__thread *thread, weft__registers *at)
{
    char path[48], text[256];
    (void)snprintf(path, sizeof path, "/proc/self/task/%d/syscall", thread->id);
    char *pc = weft__read_file(path, text, sizeof text) ? strrchr(text, ' ') : NULL;
    if (!pc)
        return false;
    *pc = '\0';
    const char *sp = strrchr(text, ' ');
    *at = (weft__registers){.pc = strtoull(pc + 1, NULL, 16) - 1, .sp = sp ? strtoull(sp, NULL, 16) : 0};
    return true;
}

void weft__look_at_thread(weft__snapshot *snapshot, weft__thread *thread, const weft__fiber *fiber, weft__glimpse *seen)
{
    weft__thread_state state = thread->state;
    if (state == WEFT__HELD || state == WEFT__RETURNING)
        seen->sighting.activity = state == WEFT__HELD ? WEFT__PREEMPTED : WEFT__RUNNABLE;
    thread->asked_to_rest = true;
    weft__registers at = {0};
    for (weft_time give_up = weft__clock() + PATIENCE;; weft__nap(PATIENCE / 100)) {
        /* In this order, since a thread that rests is in a system call too. */
        bool blocked = where_blocked(thread, &at);
        if (thread->rests) {
            weft__racy_copy(&at, &thread->resting_at, sizeof at);
            break;
        }
        if (blocked) {
            if (state == WEFT__AWAKE && !weft__is_inside(thread))
                seen->sighting.activity = WEFT__BLOCKED;
            break;
        }
        if (weft__config.no_preemption || weft__load_relaxed(&thread->fiber) != seen->sighting.identity ||
            weft__clock() > give_up)
            break;
        weft__enter();
        weft__set_alarm(thread);
        weft__leave();
    }
    if (at.pc && at.sp - (uintptr_t)fiber->stack.low < fiber->flow.size)
        weft__glimpse_stack(snapshot, seen, at, fiber);
    thread->asked_to_rest = false;
}
