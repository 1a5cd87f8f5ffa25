#include "sched/sleep.h"
#include "os/clock.h"
#include "sched/deferral.h"
#include "sched/poller.h"
#include "sched/sched.h"
#include "sched/wake.h"

#define RETIRE_AFTER (2 * WEFT_SECOND) /* an extra thread outlasts the gaps between blocking calls */
#define LONG_SLEEP (200 * WEFT_US)     /* after a longer sleep, work counts as too rare to spin for */

/* The watcher wakes after 25 µs, and then after up to 400 µs while it finds nothing worth stealing. */
#define FIRST_RECHECK (25 * WEFT_US)
enum { RECHECK_DOUBLINGS = 4 };

enum { KEPT_TASK_SLOTS = 4096 }; /* a ring that a burst has made larger is freed when its thread goes idle */

static bool has_extra_threads(void)
{
    return weft__sched.threads > weft__sched.procs + weft__sched.pinned;
}

static void sleep_in_poller(weft_time until)
{
    /* Read after weft__add_sleeper() has published the polling thread. Pairs with bring_forward() in timers.c. */
    until = weft__earlier_of(until, weft__timers_due());
    if (weft__set_polling_until(until))
        weft__poller_sleep(until);
}

/* Sleeps once, or not at all if work turns up. The scheduler is locked before and after.
 * True if the thread slept so long that it is not needed. */
static bool sleep_once(weft__thread *thread, bool watch)
{
    bool extra = has_extra_threads();
    weft__thread_state as = weft__add_sleeper(thread);
    weft__unlock_scheduler();

    weft__work work = weft__lacks_searcher() ? weft__look_for_work(NULL) : WEFT__NO_WORK;
    bool stay_up = work == WEFT__UNOWNED_WORK || (weft__lacks_searcher() && weft__needs_polling_thread());
    bool watches = (watch || work == WEFT__OWNED_WORK) && weft__start_watching();
    weft_time now = weft__clock(), until = WEFT_FOREVER;
    if (watches)
        until = now + (FIRST_RECHECK << (thread->rechecks < RECHECK_DOUBLINGS ? thread->rechecks : RECHECK_DOUBLINGS));
    else if (as == WEFT__SPARE && extra)
        until = now + RETIRE_AFTER;

    /* A watcher keeps its cached fibers. If it finds no processor when it wakes, it comes back here and frees them. */
    if (!watches && !stay_up)
        weft__trim_fiber_cache(thread, 0);

    weft__note_awake_time(now - thread->woke_at);
    bool got_event = false;
    if (!stay_up && as == WEFT__POLLING)
        sleep_in_poller(until);
    else if (!stay_up)
        got_event = weft__event_wait(&thread->event, until);
    thread->woke_at = weft__clock();
    thread->slept_long = !watches && thread->woke_at - now > LONG_SLEEP;

    weft__lock_scheduler();
    bool assigned = weft__remove_sleeper(thread);
    if (watches)
        weft__stop_watching();
    if (assigned && as == WEFT__SPARE && !got_event) {
        /* The waker is about to set the event, which must not be left over for a later wait. */
        weft__unlock_scheduler();
        weft__event_wait(&thread->event, WEFT_FOREVER);
        weft__lock_scheduler();
    }
    return as == WEFT__SPARE && !assigned && !watches && !stay_up;
}

static void shrink_queue(weft__run_queue *queue)
{
    if (weft__load_relaxed(&queue->capacity) <= KEPT_TASK_SLOTS)
        return;
    weft__spin_lock(&queue->lock);
    weft__run_queue_shrink(queue, KEPT_TASK_SLOTS);
    weft__spin_unlock(&queue->lock);
}

/* The scheduler is locked before and after. False if the thread should exit. */
static bool sleep_until_needed(weft__thread *thread, bool watch)
{
    for (; !weft__sched.stopping; watch = false) {
        bool unneeded = sleep_once(thread, watch);
        if (thread->handed) {
            thread->proc = thread->handed;
            thread->searching = true; /* its waker counted it */
            return true;
        }
        if (unneeded && has_extra_threads())
            return false;
        if (!unneeded && weft__take_proc_to_search(thread))
            return true;
    }
    return false;
}

bool weft__go_idle(weft__thread *thread, bool watch)
{
    if (!watch) {
        weft__trim_fiber_cache(thread, 0);
        shrink_queue(&thread->proc->queue);
        shrink_queue(&weft__sched.global);
    }
    weft__lock_scheduler();
    bool had_proc = weft__has_proc(thread);
    if (had_proc && (weft__sched.returning.first || weft__sched.held.first)) {
        weft__unlock_scheduler();
        return true; /* to make way for them */
    }
    if (had_proc)
        weft__add_idle_proc(thread->proc);
    bool goes_on = (!had_proc && weft__take_proc_to_search(thread)) || sleep_until_needed(thread, watch);
    if (!goes_on)
        weft__sched.threads--;
    weft__unlock_scheduler();
    return goes_on;
}
