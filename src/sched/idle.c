/* Threads without work: how they go to sleep, and who wakes them. sched.h has the invariant.
 *
 * One sleeper, the sentinel, waits in the poller until the next timer. The others are spares, each on its event. */
#include "os/clock.h"
#include "sched/monitor.h"
#include "sched/poller.h"
#include "sched/sched.h"

#define RETIRE_AFTER (2 * WEFT_SECOND)
#define FIRST_NAP (25 * WEFT_US)
enum { NAP_DOUBLINGS = 4, KEPT_TASK_SLOTS = 4096 };

typedef enum { NO_WORK, OWNED_WORK, UNOWNED_WORK } work_found;

/* A pusher locks the queue and then looks for searchers, with no fence after its push. So if it missed our change to
 * them, we see either its lock or what it pushed. */
static bool may_have_work(const weft__run_queue *queue)
{
    return atomic_load(&queue->lock.held) || weft__runnable(queue);
}

static work_found look_for_work(const weft__thread *except)
{
    if (may_have_work(&weft__sched.global))
        return UNOWNED_WORK;
    work_found found = NO_WORK;
    for (int i = 0, count = weft__sched.procs_used; i < count; i++) {
        if (!may_have_work(&weft__procs[i].queue))
            continue;
        weft__thread *owner = weft__procs[i].owner;
        if (!owner)
            return UNOWNED_WORK;
        /* A searcher runs the first thing in its own queue itself. */
        if (owner != except || weft__runnable(&weft__procs[i].queue) > 1)
            found = OWNED_WORK;
    }
    return found;
}

static void rouse(weft__thread *thread, weft__thread_state slept_as)
{
    if (slept_as == WEFT__SENTINEL)
        weft__poller_interrupt();
    else
        weft__event_set(&thread->event);
}

/* Takes a sleeper off the books, and returns what it was. */
static weft__thread_state strike_off(weft__thread *thread)
{
    weft__thread_state was = thread->state;
    if (was == WEFT__SPARE) {
        weft__list_remove(&weft__sched.spare, &thread->link);
        weft__sched.spare_count--;
    }
    if (was == WEFT__SENTINEL)
        weft__sched.sentinel_until = 0;
    thread->state = WEFT__AWAKE;
    return was;
}

static weft__thread *first_sleeper(void)
{
    if (weft__sched.spare.first)
        return WEFT__OWNER(weft__sched.spare.first, weft__thread, link);
    return weft__sched.sentinel && weft__sched.sentinel->state == WEFT__SENTINEL ? weft__sched.sentinel : NULL;
}

void weft__wake_searcher(void)
{
    if (weft__sched.thread_wanted || weft__simulated())
        return;
    weft__lock_scheduler();
    if (!weft__sched.idle.first || weft__sched.searching) {
        weft__unlock_scheduler();
        return;
    }
    weft__thread *thread = first_sleeper();
    if (!thread) {
        weft__sched.thread_wanted = true;
        weft__unlock_scheduler();
        weft__keeper_wake();
        weft__monitor_wake();
        return;
    }
    weft__sched.searching++;
    weft__thread_state slept_as = strike_off(thread);
    thread->handed = weft__take_idle_proc(thread);
    weft__unlock_scheduler();
    rouse(thread, slept_as);
}

void weft__wake_by(weft_time when)
{
    weft_time until = weft__sched.sentinel_until;
    if (when < until && !weft__simulated())
        weft__poller_interrupt();
    else if (!until && weft__sched.idle_procs && !weft__sched.searching)
        weft__wake_searcher();
}

static bool needs_sentinel(void)
{
    return !weft__sched.sentinel_until && (weft__poller_in_use() || weft__all_timers_next() != WEFT_FOREVER);
}

static void attend(const weft__thread *except)
{
    if (!weft__sched.idle_procs || weft__sched.searching)
        return;
    work_found work = look_for_work(except);
    if (work == UNOWNED_WORK || (work == OWNED_WORK && !weft__sched.watching) || needs_sentinel())
        weft__wake_searcher();
}

void weft__attend(void)
{
    attend(NULL);
}

void weft__start_searching(weft__thread *thread)
{
    if (!thread->searching)
        weft__sched.searching++;
    thread->searching = true;
}

void weft__stop_searching(weft__thread *thread)
{
    if (!thread->searching)
        return;
    thread->searching = false;
    weft__sched.searching--;
    attend(thread);
}

static void sleep_as_sentinel(weft__thread *thread, weft_time until)
{
    weft_time next_timer = weft__all_timers_next();
    /* Timers that are cancelled in time are common. Keeping their time spares their successors a wake-up call. */
    if (thread->expected_timer < next_timer && thread->expected_timer > weft__clock())
        next_timer = thread->expected_timer;
    thread->expected_timer = next_timer;
    until = weft__earlier_of(until, next_timer);
    weft_time undecided = WEFT_FOREVER;
    if (atomic_compare_exchange_strong(&weft__sched.sentinel_until, &undecided, until))
        weft__poller_sleep(until);
}

/* Puts the thread on the books as a sleeper, and unlocks the scheduler. */
static weft__thread_state lie_down_and_unlock(weft__thread *thread)
{
    weft__thread_state as = !weft__sched.sentinel && weft__sched.idle.first ? WEFT__SENTINEL : WEFT__SPARE;
    if (as == WEFT__SENTINEL) {
        weft__sched.sentinel = thread;
        weft__sched.sentinel_until = WEFT_FOREVER;
    } else {
        weft__list_prepend(&weft__sched.spare, &thread->link);
        weft__sched.spare_count++;
    }
    thread->state = as;
    thread->handed = NULL;
    weft__sched.thread_wanted = false;
    if (thread->searching)
        weft__sched.searching--;
    thread->searching = false;
    weft__unlock_scheduler();
    return as;
}

/* Sleeps once, or not at all if work turns up. The scheduler is locked before and after.
 * True if the thread slept so long that it is not needed. */
static bool doze(weft__thread *thread, bool watch)
{
    bool extra = weft__sched.threads > weft__sched.procs + weft__sched.pinned;
    weft__thread_state as = lie_down_and_unlock(thread);

    work_found work = weft__sched.idle_procs && !weft__sched.searching ? look_for_work(NULL) : NO_WORK;
    bool stay_up = work == UNOWNED_WORK || (weft__sched.idle_procs && !weft__sched.searching && needs_sentinel());
    bool watches = (watch || work == OWNED_WORK) && !atomic_exchange(&weft__sched.watching, true);
    weft_time until = WEFT_FOREVER;
    if (watches)
        until = weft__clock() + (FIRST_NAP << (thread->naps < NAP_DOUBLINGS ? thread->naps : NAP_DOUBLINGS));
    else if (as == WEFT__SPARE)
        until = weft__clock() + RETIRE_AFTER;

    /* A watcher keeps its stacks, but may find no processor after its nap and come back here for a long sleep. */
    if (!watches && !stay_up)
        weft__trim_fiber_cache(thread, 0);

    bool heard = false;
    if (!stay_up && as == WEFT__SENTINEL)
        sleep_as_sentinel(thread, until);
    else if (!stay_up)
        heard = weft__event_wait(&thread->event, watches || extra ? until : WEFT_FOREVER);

    weft__lock_scheduler();
    bool called = strike_off(thread) == WEFT__AWAKE;
    if (as == WEFT__SENTINEL)
        weft__sched.sentinel = NULL;
    if (watches)
        weft__sched.watching = false;
    if (called && as == WEFT__SPARE && !heard) {
        /* The ring is on its way, and must not be left over for a later wait. */
        weft__unlock_scheduler();
        weft__event_wait(&thread->event, WEFT_FOREVER);
        weft__lock_scheduler();
    }
    return as == WEFT__SPARE && !called && !watches && !stay_up;
}

static void shed_memory(weft__thread *thread)
{
    weft__trim_fiber_cache(thread, 0);
    weft__run_queue *queues[] = {&thread->proc->queue, &weft__sched.global};
    for (size_t i = 0; i < sizeof queues / sizeof queues[0]; i++) {
        weft__spin_lock(&queues[i]->lock);
        weft__run_queue_shrink(queues[i], KEPT_TASK_SLOTS);
        weft__spin_unlock(&queues[i]->lock);
    }
}

static bool take_proc_to_search(weft__thread *thread)
{
    weft__proc *proc = weft__take_idle_proc(thread);
    if (proc) {
        thread->proc = proc;
        weft__start_searching(thread);
        weft__sched.thread_wanted = false;
    }
    return proc != NULL;
}

/* The scheduler is locked before and after. False if the thread should exit. */
static bool sleep_until_needed(weft__thread *thread, bool watch)
{
    for (; !weft__sched.stopping; watch = false) {
        bool unneeded = doze(thread, watch);
        if (thread->handed) {
            thread->proc = thread->handed;
            thread->searching = true; /* its waker counted it */
            return true;
        }
        if (unneeded && weft__sched.threads > weft__sched.procs + weft__sched.pinned)
            return false;
        if (!unneeded && take_proc_to_search(thread))
            return true;
    }
    return false;
}

bool weft__idle(weft__thread *thread, bool watch)
{
    if (!watch)
        shed_memory(thread);
    weft__lock_scheduler();
    bool had_proc = weft__has_proc(thread);
    if (had_proc && (weft__sched.returning.first || weft__sched.held.first)) {
        weft__unlock_scheduler();
        return true; /* to make way for them */
    }
    if (had_proc)
        weft__make_idle(thread->proc);
    bool goes_on = (!had_proc && take_proc_to_search(thread)) || sleep_until_needed(thread, watch);
    if (!goes_on)
        weft__sched.threads--;
    weft__unlock_scheduler();
    return goes_on;
}

void weft__rouse_sleepers(void)
{
    weft__lock_scheduler();
    for (weft__thread *thread; (thread = first_sleeper());)
        rouse(thread, strike_off(thread));
    weft__unlock_scheduler();
}
