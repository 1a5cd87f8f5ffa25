/* Besides queued work, two lists of threads wait for a processor, each with a fiber that cannot leave it. Returning
 * threads have come back from a blocking call, and alternate with queued work. Held threads were preempted, and come
 * last, except for one turn every HELD_TURN_EVERY. */
#include "sched/procs.h"
#include "os/clock.h"
#include "sched/keeper.h"
#include "sched/limits.h"
#include "sched/monitor.h"
#include "sched/observer.h"
#include "sched/preempt.h"
#include "sched/sched.h"
#include "sched/wake.h"

#define HELD_TURN_EVERY (16 * WEFT_MS) /* for each processor; longer than a slice, so that other work gets a share */
/* A held fiber may own a lock that everything else is stuck on. So one that is this overdue is forced to run. */
#define LONGEST_STANDSTILL (100 * WEFT_MS)

weft__scheduler weft__sched;
weft__proc weft__procs[WEFT__MAX_PROCS];

void weft__set_owner(weft__proc *proc, weft__thread *owner)
{
    weft__spin_lock(&proc->queue.lock);
    if (weft__load_relaxed(&weft__sched.tracing))
        weft__trace_turn_ends(proc);
    if (!owner) {
        weft__run_queue_unlist(&proc->queue);
        weft__mask_remove(&weft__sched.owned, proc->queue.index);
    } else if (!proc->owner) {
        weft__mask_add(&weft__sched.owned, proc->queue.index);
    }
    proc->owner = owner;
    weft__spin_unlock(&proc->queue.lock);
}

static void count_held(int change)
{
    weft__sched.held_count += change;
    weft__limits_update();
}

void weft__end_forced_run(weft__thread *thread)
{
    if (!thread->forced)
        return;
    thread->forced = false;
    weft__sched.forced_count--;
    weft__limits_update();
}

static void postpone_held(void)
{
    weft__sched.held_due = weft__clock() + HELD_TURN_EVERY / weft__sched.procs;
}

static weft__thread *pop_held(void)
{
    postpone_held();
    count_held(-1);
    return WEFT__CONTAINER_OF(weft__list_pop(&weft__sched.held), weft__thread, link);
}

/* Removes the waiting thread whose turn it is, or returns NULL if it is the turn of queued work. */
static weft__thread *next_waiting_thread(bool has_work, bool held_is_due)
{
    if (weft__sched.held.first && (held_is_due || (!has_work && !weft__sched.returning.first)))
        return pop_held();
    if (!weft__sched.returning.first || (has_work && !weft__sched.returning_goes_first))
        return NULL;
    weft__sched.returning_goes_first = false;
    weft__sched.returning_count--;
    return WEFT__CONTAINER_OF(weft__list_pop(&weft__sched.returning), weft__thread, link);
}

static void hand_to(weft__thread *waiting, weft__proc *proc)
{
    if (proc)
        weft__set_owner(proc, waiting);
    waiting->handed = proc;
    waiting->state = WEFT__AWAKE;
}

/* Passes a processor on or makes it idle, and unlocks the scheduler.
 * After a preemption it goes to the work that this was for. */
static void pass_on_and_unlock(weft__proc *proc, bool preempted)
{
    bool has_work = weft__runnable(&proc->queue) || weft__runnable(&weft__sched.global);
    bool has_waiting = weft__sched.held.first || weft__sched.returning.first;
    weft__thread *next =
        has_waiting ? next_waiting_thread(has_work, !preempted && weft__clock() >= weft__sched.held_due) : NULL;
    if (next)
        hand_to(next, proc);
    else
        weft__add_idle_proc(proc);
    weft__unlock_scheduler();
    if (next)
        weft__event_set(&next->event);
    weft__wake_if_needed(); /* also if it was passed on: with one thread fewer held, tasks may start again */
    /* The thread that should take an idle processor may never come, and the waiting threads must not depend on it. */
    if (has_waiting)
        weft__monitor_wake();
}

bool weft__hand_off(weft__proc *proc, weft__thread *owner)
{
    weft__lock_scheduler();
    if (proc->owner != owner) {
        weft__unlock_scheduler();
        return false;
    }
    weft__sched.handoffs++;
    pass_on_and_unlock(proc, false);
    return true;
}

bool weft__yield_proc(weft__thread *thread, bool has_work, weft_time now)
{
    /* A thread that was woken for some work gets to start it. */
    bool held_is_due = !thread->searching && now >= weft__load_relaxed(&weft__sched.held_due);
    if (!weft__load_relaxed(&weft__sched.returning_count) &&
        (!weft__load_relaxed(&weft__sched.held_count) || (has_work && !held_is_due)))
        return false;
    weft__lock_scheduler();
    weft__thread *next = weft__has_proc(thread) ? next_waiting_thread(has_work, held_is_due) : NULL;
    if (next)
        hand_to(next, thread->proc);
    else if (weft__has_proc(thread))
        weft__sched.returning_goes_first = true; /* only here does queued work really get its turn */
    weft__unlock_scheduler();
    if (next)
        weft__event_set(&next->event);
    return next != NULL;
}

static void add_waiting_thread(weft__thread *thread, weft__thread_state as)
{
    thread->state = as;
    if (as == WEFT__RETURNING) {
        weft__list_append(&weft__sched.returning, &thread->link);
        weft__sched.returning_count++;
        return;
    }
    /* Other work gets its share between the end of one held thread's turn and the start of the next. */
    if (!weft__sched.held.first || weft__load_relaxed(&thread->turns) == thread->resumed_turn)
        postpone_held();
    weft__list_append(&weft__sched.held, &thread->link);
    count_held(1);
    weft__end_forced_run(thread);
    weft__sched.preemptions++;
}

void weft__wait_for_proc(weft__thread *thread, weft__thread_state as)
{
    thread->expects_blocking = false; /* this wait is no blocking call */
    weft__lock_scheduler();
    bool has_proc = weft__has_proc(thread);
    weft__proc *proc = has_proc ? NULL : weft__take_idle_proc(thread);
    if (!proc)
        add_waiting_thread(thread, as);
    if (has_proc)
        pass_on_and_unlock(thread->proc, as == WEFT__HELD);
    else
        weft__unlock_scheduler();
    if (!proc) {
        weft__event_wait(&thread->event, WEFT_FOREVER);
        proc = thread->handed;
    }
    if (proc)
        thread->proc = proc;
    else
        weft__arm_preempt_timer(thread);
    weft__add_relaxed(&thread->turns, 1);
    if (as == WEFT__HELD)
        thread->resumed_turn = weft__load_relaxed(&thread->turns);
    weft__note_time(weft__clock());
    if (weft__load_relaxed(&weft__sched.tracing))
        weft__trace_turn_begins(thread);
}

void weft__resume_waiting_thread(weft_time now)
{
    weft__lock_scheduler();
    weft__thread *next = NULL;
    if (weft__idle_procs() && (weft__sched.returning.first || now >= weft__sched.held_due)) {
        next = next_waiting_thread(false, now >= weft__sched.held_due);
    } else if (weft__sched.held.first && now >= weft__sched.held_due + LONGEST_STANDSTILL) {
        weft__sched.forced_count++;
        next = pop_held();
        next->forced = true;
    }
    if (next) {
        hand_to(next, NULL);
        next->handed = weft__take_idle_proc(next);
    }
    weft__unlock_scheduler();
    if (next) {
        weft__event_set(&next->event);
        weft__wake_if_needed(); /* with one fewer held, tasks may start again */
    }
}

/* Without memory for the move, tasks stay until a thread on its scheduler stack adopts them. */
static void move_work_to_global(weft__run_queue *queue)
{
    weft__run_queue *global = &weft__sched.global;
    weft__run_queue_lock_both(queue, global);
    weft__run_queue_move(global, queue, SIZE_MAX, SIZE_MAX, false);
    weft__spin_unlock(&queue->lock);
    weft__spin_unlock(&global->lock);
}

/* A retired processor keeps its timers, which the others fire. */
static void retire(weft__proc *proc)
{
    weft__thread *owner = proc->owner;
    if (owner) {
        weft__set_owner(proc, NULL);
        weft__arm_preempt_timer(owner);
    } else {
        weft__remove_idle_proc(proc);
    }
    move_work_to_global(&proc->queue);
}

void weft__resize(int procs)
{
    weft__lock_scheduler();
    for (int i = weft__sched.procs_used; i < procs; i++)
        weft__procs[i].queue.index = (unsigned short)i;
    if (weft__sched.procs_used < procs)
        weft__sched.procs_used = procs;
    for (int i = weft__sched.procs - 1; i >= procs; i--)
        retire(&weft__procs[i]);
    for (int i = procs - 1; i >= weft__sched.procs; i--)
        weft__add_idle_proc(&weft__procs[i]);
    bool shrinks = procs < weft__sched.procs;
    weft__sched.procs = procs;
    weft__unlock_scheduler();
    if (shrinks)
        weft__wake_all_sleepers();
    weft__wake_if_needed();
    weft__monitor_wake();
    weft__keeper_wake();
}
