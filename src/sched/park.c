#include "sched/park.h"
#include "os/clock.h"
#include "sched/keeper.h"
#include "sched/observer.h"
#include "sched/procs.h"
#include "sched/runtime.h"
#include "sched/sched.h"
#include <unistd.h>

/* If a thread's last wait was shorter than SHORT_WAIT, it spins for SPIN_TIME before it sleeps; see
 * wait_for_event(). */
#define SPIN_TIME (50 * WEFT_US)
#define SHORT_WAIT (100 * WEFT_US)

weft__parked_thread_list weft__parked_threads;

typedef struct wait_timer {
    weft__timer timer;
    weft__waiter *waiter;
} wait_timer;

static weft_time time_out(weft__timer *timer, weft_time now)
{
    (void)now;
    weft__waiter *waiter = WEFT__CONTAINER_OF(timer, wait_timer, timer)->waiter;
    if (weft__claim(waiter))
        weft__wake(waiter, WEFT__TIMED_OUT);
    return WEFT_FOREVER;
}

static void park_fiber(weft__waiter *waiter, weft_time deadline)
{
    wait_timer clock = {.timer.fire = time_out, .waiter = waiter};
    weft__timer_start(&clock.timer, deadline);
    weft__park_fiber(weft__self(), waiter);
    weft__timer_stop(&clock.timer);
}

/* A plain thread that exchanges work with fibers in quick succession spins for as long as the fibers' thread needs to
 * wake. Otherwise each side would always find the other asleep. */
static bool wait_for_event(weft__event *event, weft_time since, weft_time deadline)
{
    static _Thread_local bool last_wait_was_short;
    if (last_wait_was_short && deadline == WEFT_FOREVER && weft__sched.procs > 1)
        while (!weft__event_is_set(event) && weft__clock() < since + SPIN_TIME)
            weft__pause();
    bool was_set = weft__event_wait(event, deadline);
    last_wait_was_short = weft__clock() - since < SHORT_WAIT;
    return was_set;
}

void weft__parked_thread_add(weft__parked_thread *parked)
{
    weft__spin_lock(&weft__parked_threads.lock);
    weft__list_append(&weft__parked_threads.all, &parked->link);
    weft__add_relaxed(&weft__parked_threads.count, 1);
    weft__parked_threads.arrivals++;
    weft__spin_unlock(&weft__parked_threads.lock);
}

void weft__parked_thread_remove(weft__parked_thread *parked)
{
    weft__spin_lock(&weft__parked_threads.lock);
    if (weft__load_relaxed(&weft__sched.tracing))
        weft__count_thread_wait(parked);
    weft__list_remove(&weft__parked_threads.all, &parked->link);
    weft__add_relaxed(&weft__parked_threads.count, -1);
    weft__spin_unlock(&weft__parked_threads.lock);
}

static void park_thread(weft__waiter *waiter, weft_time deadline)
{
    weft__refuse_after_fork();
    /* A wait without a deadline may be part of a deadlock, which only the keeper would notice. */
    if (deadline == WEFT_FOREVER)
        weft__start();
    weft__parked_thread self = {.waiter = waiter,
                                .fiber = weft__current_fiber(),
                                .id = gettid(),
                                .since = weft__clock(),
                                .deadline = deadline,
                                .at = weft__registers_here()};
    weft__parked_thread_add(&self);
    if (deadline == WEFT_FOREVER)
        weft__keeper_note_activity();

    if (!wait_for_event(&waiter->event, self.since, deadline)) {
        if (weft__claim(waiter))
            waiter->result = WEFT__TIMED_OUT;
        else
            weft__event_wait(&waiter->event, WEFT_FOREVER);
    }

    weft__parked_thread_remove(&self);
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
        weft__hand_off(thread->proc, thread);
        park_thread(waiter, deadline);
        weft__wait_for_proc(thread, WEFT__RETURNING);
        weft_unpin();
    }
    return waiter->result;
}
