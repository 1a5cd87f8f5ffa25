#include "sched/wake.h"
#include "sched/deferral.h"
#include "sched/keeper.h"
#include "sched/monitor.h"
#include "sched/poller.h"
#include "sched/sched.h"

enum { LEAST_SHARE = 4 }; /* fibers that are worth waking a thread for, before anyone knows how long they run */

/* A thread that pushes work locks the queue, lists it, and then reads the count of searchers, with no fence after its
 * push. So if it missed our change to that count, we see the queue listed, and we see either its lock held or the new
 * work. The load of the lock pairs with weft__spin_try_lock(). */
static bool may_have_work(const weft__run_queue *queue)
{
    return atomic_load(&queue->lock.held) || weft__runnable(queue);
}

weft__work weft__look_for_work(const weft__thread *except)
{
    if (may_have_work(&weft__sched.global))
        return WEFT__UNOWNED_WORK;
    unsigned count = (unsigned)weft__sched.procs_used;
    WEFT__EACH_MEMBER (i, &weft__listed_queues, &weft__sched.owned, 0, count)
        if (may_have_work(&weft__procs[i].queue))
            return WEFT__UNOWNED_WORK;
    /* A searcher runs the first thing in its own queue itself. */
    WEFT__EACH_MEMBER (i, &weft__listed_queues, NULL, 0, count)
        if (may_have_work(&weft__procs[i].queue) &&
            (!except || weft__procs[i].owner != except || weft__runnable(&weft__procs[i].queue) > 1))
            return WEFT__OWNED_WORK;
    return WEFT__NO_WORK;
}

bool weft__needs_polling_thread(void)
{
    return !weft__polling_until() && (weft__poller_in_use() || weft__timers_due() != WEFT_FOREVER);
}

static void wake(weft__wakeup wakeup)
{
    if (wakeup.slept_as == WEFT__POLLING)
        weft__poller_interrupt();
    else
        weft__event_set(&wakeup.thread->event);
}

/* Wakes a sleeper for a claimed search, and moves at most `fibers` fibers from `from` to it. False if there is none. */
static bool assign_searcher(weft__run_queue *from, size_t fibers)
{
    weft__lock_scheduler();
    weft__wakeup wakeup = weft__assign_sleeper();
    weft__run_queue *to = wakeup.thread ? &wakeup.thread->handed->queue : NULL;
    if (to && fibers && to != from) {
        weft__run_queue_lock_both(to, from);
        weft__run_queue_move(to, from, fibers, 0, false);
        weft__spin_unlock(&from->lock);
        weft__spin_unlock(&to->lock);
    }
    weft__unlock_scheduler();
    if (wakeup.thread) {
        wake(wakeup);
    } else if (weft__thread_is_wanted()) {
        weft__keeper_wake();
        weft__monitor_wake();
    }
    return wakeup.thread != NULL;
}

void weft__wake_searcher(void)
{
    if (!weft__thread_is_wanted() && !weft__simulated() && weft__claim_search() && !weft__defer_search())
        assign_searcher(NULL, 0);
}

void weft__wake_deferred_searcher(void)
{
    if (weft__end_deferral())
        assign_searcher(NULL, 0);
}

void weft__spread_fibers(weft__run_queue *queue)
{
    size_t fibers = weft__load_relaxed(&queue->fiber_count);
    size_t procs = (size_t)weft__idle_procs() + 1;
    size_t shares = fibers / LEAST_SHARE < procs ? fibers / LEAST_SHARE : procs;
    for (size_t given = 1; given < shares && !weft__thread_is_wanted(); given++) {
        weft__claim_extra_search();
        if (!assign_searcher(queue, fibers / shares))
            break;
    }
}

void weft__wake_by(weft_time when)
{
    weft_time until = weft__polling_until();
    if (when < until)
        weft__poller_interrupt();
    else if (!until && weft__lacks_searcher())
        weft__wake_searcher();
}

static void wake_if_needed(const weft__thread *except)
{
    if (!weft__lacks_searcher())
        return;
    weft__work work = weft__look_for_work(except);
    if (work == WEFT__UNOWNED_WORK || (work == WEFT__OWNED_WORK && !weft__has_watcher()) ||
        weft__needs_polling_thread())
        weft__wake_searcher();
}

void weft__wake_if_needed(void)
{
    wake_if_needed(NULL);
}

void weft__stop_searching(weft__thread *thread)
{
    if (weft__end_search(thread))
        wake_if_needed(thread);
}

void weft__wake_all_sleepers(void)
{
    weft__lock_scheduler();
    for (weft__wakeup wakeup; (wakeup = weft__dismiss_sleeper()).thread;)
        wake(wakeup);
    weft__unlock_scheduler();
}
