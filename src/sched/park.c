#include "sched/park.h"
#include "os/clock.h"
#include "sched/keeper.h"
#include "sched/observer.h"
#include "sched/procs.h"
#include "sched/runtime.h"
#include "sched/sched.h"
#include <unistd.h>

#define LINGER (50 * WEFT_US)
#define SHORT_WAIT (100 * WEFT_US)

weft__sleeper_list weft__sleepers;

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
    weft__park_fiber(weft__self(), waiter);
    weft__timer_stop(&clock.timer);
}

/* A thread that trades with fibers quickly stays awake for long enough that theirs can wake up. Otherwise each would
 * always find the other asleep. */
static bool wait_for_event(weft__event *event, weft_time since, weft_time deadline)
{
    static _Thread_local bool last_wait_was_short;
    if (last_wait_was_short && deadline == WEFT_FOREVER && weft__sched.procs > 1)
        while (!weft__event_is_set(event) && weft__clock() < since + LINGER)
            weft__pause();
    bool was_set = weft__event_wait(event, deadline);
    last_wait_was_short = weft__clock() - since < SHORT_WAIT;
    return was_set;
}

void weft__sleeper_add(weft__sleeper *sleeper)
{
    weft__spin_lock(&weft__sleepers.lock);
    weft__list_append(&weft__sleepers.all, &sleeper->link);
    weft__add_relaxed(&weft__sleepers.count, 1);
    weft__sleepers.arrivals++;
    weft__spin_unlock(&weft__sleepers.lock);
}

void weft__sleeper_remove(weft__sleeper *sleeper)
{
    weft__spin_lock(&weft__sleepers.lock);
    if (weft__load_relaxed(&weft__sched.tracing))
        weft__count_sleeper_wait(sleeper);
    weft__list_remove(&weft__sleepers.all, &sleeper->link);
    weft__add_relaxed(&weft__sleepers.count, -1);
    weft__spin_unlock(&weft__sleepers.lock);
}

static void park_thread(weft__waiter *waiter, weft_time deadline)
{
    weft__refuse_after_fork();
    /* A wait with no end needs the keeper, who would notice a deadlock. */
    if (deadline == WEFT_FOREVER)
        weft__start();
    weft__sleeper self = {.waiter = waiter,
                          .fiber = weft__current_fiber(),
                          .id = gettid(),
                          .since = weft__clock(),
                          .deadline = deadline,
                          .at = weft__registers_here()};
    weft__sleeper_add(&self);
    if (deadline == WEFT_FOREVER)
        weft__keeper_note_activity();

    if (!wait_for_event(&waiter->event, self.since, deadline)) {
        if (weft__claim(waiter))
            waiter->result = WEFT__TIMED_OUT;
        else
            weft__event_wait(&waiter->event, WEFT_FOREVER);
    }

    weft__sleeper_remove(&self);
}

int weft__park_slowly(weft__waiter *waiter, weft_time deadline)
{
    weft__thread *thread = weft__self();
    if (waiter->fiber) {
        park_fiber(waiter, deadline);
    } else if (!thread || weft__load_relaxed(&thread->fiber)->blocking) {
        park_thread(waiter, deadline);
    } else {
        /* A fiber that only a lock keeps on its thread must not count against `max_threads` either. */
        weft_pin();
        weft__evict(thread->proc, thread);
        park_thread(waiter, deadline);
        weft__wait_for_proc(thread, WEFT__RETURNING);
        weft_unpin();
    }
    return waiter->result;
}
