#include "sched/park.h"
#include "sched/runtime.h"
#include "sched/sched.h"

typedef struct alarm_clock {
    weft__timer timer;
    weft__waiter *waiter;
} alarm_clock;

static weft_time time_out(weft__timer *timer, weft_time now)
{
    (void)now;
    weft__waiter *waiter = WEFT__OWNER(timer, alarm_clock, timer)->waiter;
    if (weft__claim(waiter))
        weft__wake(waiter, WEFT__TIMED_OUT);
    return WEFT_FOREVER;
}

static void park_fiber(weft__waiter *waiter, weft_time deadline)
{
    alarm_clock clock = {.timer.fire = time_out, .waiter = waiter};
    weft__timer_start(&clock.timer, deadline);
    weft__suspend(weft__self());
    weft__timer_stop(&clock.timer);
}

static void park_thread(weft__waiter *waiter, weft_time deadline)
{
    weft__refuse_after_fork();
    if (weft__bell_wait(&waiter->bell, deadline))
        return;
    if (weft__claim(waiter))
        waiter->result = WEFT__TIMED_OUT;
    else
        weft__bell_wait(&waiter->bell, WEFT_FOREVER);
}

int weft__park_slowly(weft__waiter *waiter, weft_time deadline)
{
    weft__thread *thread = weft__self();
    if (waiter->fiber) {
        park_fiber(waiter, deadline);
    } else if (!thread || weft__peek(&thread->fiber)->blocking) {
        park_thread(waiter, deadline);
    } else {
        weft__evict(thread->proc, thread);
        park_thread(waiter, deadline);
        weft__wait_for_proc(thread, WEFT__RETURNING);
    }
    return waiter->result;
}
