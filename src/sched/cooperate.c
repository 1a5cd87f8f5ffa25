/* What a fiber can tell the scheduler about itself. */
#include "os/report.h"
#include "sched/keeper.h"
#include "sched/procs.h"
#include "sched/runtime.h"
#include "sched/sched.h"
#include <sched.h>
#include <weft/task.h>

void weft_yield(void)
{
    weft__thread *thread = weft__enter();
    weft__fiber *fiber = thread ? weft__load_relaxed(&thread->fiber) : NULL;
    if (weft__likely(fiber && weft__can_move(fiber)))
        weft__yield_turn(thread);
    else if (fiber && !fiber->blocking)
        weft__wait_for_proc(thread, WEFT__RETURNING);
    else
        sched_yield();
    weft__leave();
}

void weft__yield_by_chance(weft__thread *thread)
{
    uint32_t one_in = thread->simulation->switch_one_in;
    if (weft__is_inside(thread) || !one_in || weft__random_below(one_in))
        return;
    weft__enter_on(thread);
    weft__yield_turn(thread);
    weft__leave_on(thread);
}

void weft__release_point_slowly(const void *address)
{
    weft__sync_point();
    if (address)
        weft__race_release(address);
}

/* A simulation has one thread, so there is nothing to hand over and nowhere to move. */
static weft__fiber *real_fiber(void)
{
    return weft__simulated() ? NULL : weft__current_fiber();
}

void weft_blocking_begin(void)
{
    weft__thread *thread = weft__enter();
    weft__fiber *fiber = real_fiber();
    if (fiber && fiber->blocking++ == 0)
        weft__hand_off(thread->proc, thread);
    weft__leave();
}

void weft_blocking_end(void)
{
    weft__thread *thread = weft__enter();
    weft__fiber *fiber = real_fiber();
    if (fiber && !fiber->blocking)
        weft__fatal("weft_blocking_end() without weft_blocking_begin()");
    if (fiber && --fiber->blocking == 0)
        weft__wait_for_proc(thread, WEFT__RETURNING);
    weft__leave();
}

void weft_pin(void)
{
    weft__fiber *fiber = real_fiber();
    if (!fiber || fiber->pins++)
        return;
    /* Its thread no longer counts against `max_threads`, so another may now be allowed. */
    weft__sched.pinned++;
    if (weft__thread_is_wanted())
        weft__keeper_wake();
}

void weft_unpin(void)
{
    weft__fiber *fiber = real_fiber();
    if (fiber && !fiber->pins)
        weft__fatal("weft_unpin() without weft_pin()");
    if (fiber && --fiber->pins == 0)
        weft__sched.pinned--;
}
