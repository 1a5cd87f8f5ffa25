#include "sched/idle.h"
#include "sched/keeper.h"
#include "sched/monitor.h"
#include "sched/procs.h"
#include "sched/sched.h"
#include <string.h>

weft__idle_state weft__idle;

/* After the count of idle processors or of searchers has fallen. Both are sequentially consistent, so if they reach
 * zero at the same time, at least one caller sees both zeros. */
static void wake_monitor_if_all_busy(void)
{
    if (weft__all_procs_busy())
        weft__monitor_wake();
}

static void remove_searcher(void)
{
    weft__idle.searchers--;
    wake_monitor_if_all_busy();
}

void weft__start_searching(weft__thread *thread)
{
    if (!thread->searching)
        weft__idle.searchers++;
    thread->searching = true;
}

bool weft__end_search(weft__thread *thread)
{
    if (!thread->searching)
        return false;
    thread->searching = false;
    remove_searcher();
    return true;
}

bool weft__claim_search(void)
{
    int none = 0;
    return atomic_compare_exchange_strong(&weft__idle.searchers, &none, 1);
}

void weft__claim_extra_search(void)
{
    weft__idle.searchers++;
}

bool weft__start_watching(void)
{
    return !atomic_exchange(&weft__idle.watched, true);
}

void weft__stop_watching(void)
{
    weft__idle.watched = false;
}

bool weft__set_polling_until(weft_time until)
{
    weft_time undecided = WEFT_FOREVER;
    return atomic_compare_exchange_strong(&weft__idle.polling_until, &undecided, until);
}

void weft__thread_is_available(void)
{
    if (weft__idle.thread_wanted)
        weft__idle.thread_wanted = false;
}

void weft__add_idle_proc(weft__proc *proc)
{
    weft__set_owner(proc, NULL);
    weft__list_prepend(&weft__idle.procs, &proc->idle_link);
    weft__idle.proc_count++;
}

void weft__remove_idle_proc(weft__proc *proc)
{
    weft__list_remove(&weft__idle.procs, &proc->idle_link);
    weft__idle.proc_count--;
    wake_monitor_if_all_busy();
}

weft__proc *weft__take_idle_proc(weft__thread *thread)
{
    if (!weft__idle.procs.first)
        return NULL;
    weft__proc *proc = WEFT__CONTAINER_OF(weft__idle.procs.first, weft__proc, idle_link);
    weft__set_owner(proc, thread);
    weft__remove_idle_proc(proc);
    weft__keeper_note_activity();
    return proc;
}

bool weft__take_proc_to_search(weft__thread *thread)
{
    if (!weft__idle.procs.first)
        return false;
    weft__start_searching(thread); /* first, or the monitor would be woken for the last processor */
    thread->proc = weft__take_idle_proc(thread);
    weft__thread_is_available();
    return true;
}

weft__thread_state weft__add_sleeper(weft__thread *thread)
{
    weft__thread_state as = !weft__idle.polling_thread && weft__idle.procs.first ? WEFT__POLLING : WEFT__SPARE;
    if (as == WEFT__POLLING) {
        weft__idle.polling_thread = thread;
        weft__idle.polling_until = WEFT_FOREVER;
    } else {
        weft__list_prepend(&weft__idle.spares, &thread->link);
        weft__idle.spare_count++;
    }
    thread->state = as;
    thread->handed = NULL;
    weft__thread_is_available();
    weft__end_search(thread);
    return as;
}

/* Returns the state in which the thread slept. The polling thread stays in `polling_thread` until it has left the
 * poller, so that there is never a second. */
static weft__thread_state count_as_awake(weft__thread *thread)
{
    weft__thread_state was = thread->state;
    if (was == WEFT__SPARE) {
        weft__list_remove(&weft__idle.spares, &thread->link);
        weft__idle.spare_count--;
    }
    if (was == WEFT__POLLING)
        weft__idle.polling_until = 0;
    thread->state = WEFT__AWAKE;
    return was;
}

bool weft__remove_sleeper(weft__thread *thread)
{
    if (weft__idle.polling_thread == thread)
        weft__idle.polling_thread = NULL;
    return count_as_awake(thread) == WEFT__AWAKE;
}

weft__wakeup weft__dismiss_sleeper(void)
{
    weft__thread *thread = weft__idle.polling_thread;
    if (weft__idle.spares.first)
        thread = WEFT__CONTAINER_OF(weft__idle.spares.first, weft__thread, link);
    else if (!thread || thread->state != WEFT__POLLING)
        return (weft__wakeup){0};
    return (weft__wakeup){thread, count_as_awake(thread)};
}

weft__wakeup weft__assign_sleeper(void)
{
    weft__wakeup wakeup = weft__idle.procs.first ? weft__dismiss_sleeper() : (weft__wakeup){0};
    if (wakeup.thread) {
        wakeup.thread->handed = weft__take_idle_proc(wakeup.thread);
        return wakeup;
    }
    /* Threads that added work may have relied on the claim. It ends under the lock, so whoever next adds a processor or
     * a thread sees no searcher, and looks for that work. */
    if (weft__idle.procs.first)
        weft__idle.thread_wanted = true;
    remove_searcher();
    return wakeup;
}

void weft__idle_reset(void)
{
    memset(&weft__idle, 0, sizeof weft__idle);
}
