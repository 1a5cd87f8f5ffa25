/* What a thread does on its scheduler stack: periodic checks, looking for work, and whatever is too slow or too deep
 * for a fiber's stack. */
#include "sched/schedule.h"
#include "os/clock.h"
#include "os/report.h"
#include "sched/blocking.h"
#include "sched/deferral.h"
#include "sched/poller.h"
#include "sched/procs.h"
#include "sched/sched.h"
#include "sched/sleep.h"
#include "sched/steal.h"
#include "sched/wake.h"

#define POLL_EVERY (100 * WEFT_US)       /* keeps busy threads from making a system call at every check */
#define TASKS_AHEAD_FOR WEFT_MS          /* bounds how long new tasks keep a woken fiber waiting */
#define STACK_TIMEOUT (10 * WEFT_SECOND) /* abort after this long with no stack and no task ending */
enum { KEPT_FIBERS = 32 }; /* a thread caches up to twice this many, so that it seldom needs the stacks' lock */

/* Takes the next fiber or task of the thread's queue. */
static bool pick(weft__thread *thread)
{
    weft__run_queue *queue = &thread->proc->queue;
    weft__spin_lock(&queue->lock);
    if (weft__has_proc(thread)) {
        if (weft__run_queue_task_is_next(queue) && !weft__load_relaxed(&weft__sched.tasks_paused))
            weft__run_queue_pop_task(queue, &thread->picked_task);
        else
            thread->picked = weft__run_queue_pop_fiber(queue);
    }
    weft__spin_unlock(&queue->lock);
    return thread->picked || thread->picked_task.main;
}

/* The queue keeps tasks and fibers fair by counting turns. When turns are slow, fairness needs the clock too. */
static void keep_fair(weft__proc *proc, weft_time now)
{
    weft__run_queue *queue = &proc->queue;
    if (!weft__load_relaxed(&queue->task_count))
        return;
    weft__spin_lock(&queue->lock);
    weft__task_order_tick(&queue->order, now);
    if (queue->overdue || now >= proc->fibers_due) {
        if (!queue->overdue)
            queue->overdue = weft__load_relaxed(&queue->fiber_count);
        proc->fibers_due = now + TASKS_AHEAD_FOR;
    }
    weft__spin_unlock(&queue->lock);
}

static void poll_descriptors(weft__proc *proc, weft_time now, weft_duration age)
{
    if (weft__poll_if_stale(now, age) > 1)
        weft__spread_fibers(&proc->queue);
}

static void do_periodic_checks(weft__thread *thread, weft_time now)
{
    weft__proc *proc = thread->proc;
    weft__store_relaxed(&proc->until_checks, WEFT__CHECKS_EVERY);
    weft__note_time(now);
    weft__timers_fire(&proc->timers, now);
    if (weft__adopt_work(thread) && !thread->searching)
        weft__notify_work(&proc->queue);
    if (weft__runnable(&proc->queue)) {
        if (!weft__polling_until())
            poll_descriptors(proc, now, POLL_EVERY);
        if (!thread->searching)
            return;
    }
    weft__all_timers_fire(now);
    poll_descriptors(proc, now, 0);
}

/* More searchers than half the busy processors only get in each other's way. */
static bool may_search(const weft__thread *thread)
{
    return thread->searching || 2 * weft__searchers() < weft__busy_procs();
}

/* Picks something, or returns false. `*watch` then says whether other processors have work that it left to them. */
static bool find_work(weft__thread *thread, bool *watch)
{
    weft_time now = weft__clock();
    do_periodic_checks(thread, now);
    if (weft__yield_proc(thread, weft__runnable(&thread->proc->queue) != 0, now))
        return false;
    if (!weft__runnable(&thread->proc->queue))
        weft__take_over_search(thread);
    if (!weft__runnable(&thread->proc->queue) && may_search(thread)) {
        weft__start_searching(thread);
        weft__steal_work(thread, watch);
    }
    if (weft__runnable(&thread->proc->queue)) {
        weft__stop_searching(thread);
        thread->rechecks = 0;
        keep_fair(thread->proc, now);
        return pick(thread);
    }
    thread->rechecks = *watch ? thread->rechecks + 1 : 0;
    return false;
}

static size_t tasks_ended(void)
{
    size_t ended = 0;
    for (weft__thread *thread = weft__threads(); thread; thread = thread->older)
        ended += weft__load_relaxed(&thread->ended);
    return ended;
}

/* Since when no stack could be had and no task has ended. */
typedef struct shortage {
    weft_time since;
    size_t tasks_ended;
} shortage;

/* Puts the picked task back, in the hope that another fiber will finish. */
static void wait_for_stack(weft__thread *thread, shortage *lack)
{
    weft_time now = weft__clock();
    size_t ended = tasks_ended();
    if (!lack->since || ended != lack->tasks_ended)
        *lack = (shortage){now, ended};
    weft__run_queue *queue = &thread->proc->queue;
    weft__spin_lock(&queue->lock);
    bool queued = weft__run_queue_push_task(queue, &thread->picked_task);
    weft__spin_unlock(&queue->lock);
    if (!queued || now - lack->since > STACK_TIMEOUT) {
        size_t in_use, unguarded;
        weft__stacks_count(&in_use, &unguarded);
        weft__fatal("out of memory: no stack of %zu KiB for a task, and none of the %zu in use has come free; "
                    "run fewer tasks at once, give them smaller stacks, or raise ulimit -v or vm.max_map_count",
                    ((size_t)1 << thread->picked_task.stack_order) >> 10, in_use);
    }
    weft__notify_work(queue);
    weft__trim_fiber_cache(thread, 0);
    if (!weft__load_relaxed(&queue->fiber_count))
        weft__thread_sleep(WEFT_MS);
}

static void end_forced_run(weft__thread *thread)
{
    weft__lock_scheduler();
    weft__end_forced_run(thread);
    weft__unlock_scheduler();
    weft__wake_if_needed(); /* tasks may start again */
}

void weft__schedule(weft__thread *thread)
{
    shortage lack = {0};
    for (;;) {
        bool watch = false;
        if (!thread->picked && !thread->picked_task.main && !(weft__has_proc(thread) && find_work(thread, &watch))) {
            if (!weft__go_idle(thread, watch))
                return;
            continue;
        }
        weft__fiber *fiber = thread->picked;
        if (!fiber) {
            fiber = weft__fiber_for(thread, &thread->picked_task);
            if (fiber)
                lack.since = 0;
            else
                wait_for_stack(thread, &lack);
        }
        thread->picked = NULL;
        thread->picked_task.main = NULL;
        if (fiber)
            weft__run_turn(thread, fiber);
        if (weft__unlikely(thread->forced))
            end_forced_run(thread);
        if (thread->cached > 2 * KEPT_FIBERS)
            weft__trim_fiber_cache(thread, KEPT_FIBERS);
    }
}
