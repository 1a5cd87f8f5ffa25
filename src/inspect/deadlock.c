/* Noticing that nothing can ever run again.
 *
 * Every thread of the process must be accounted for: the monitor and the keeper, the scheduler's sleeping threads, and
 * those that wait in weft with no deadline. The kernel's count of threads cannot be read under our locks. So a census
 * is taken before and after reading it, and the two must agree. */
#include "inspect/hang_report.h"
#include "os/report.h"
#include "sched/monitor.h"
#include "sched/observer.h"
#include "sched/poller.h"
#include "sched/runtime.h"
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <weft/debug.h>

enum { HELPER_THREADS = 2 }; /* the monitor and the keeper */

typedef struct census {
    bool main_thread_waits;
    bool wake_pending; /* a timer, a descriptor or a signal may still wake somebody */
    bool active;
    long waiting_threads;
    uint64_t changes;
} census;

static weft__spinlock hook_lock;
static void (*hook)(const char *report, void *user);
static void *hook_user;

void weft_on_deadlock(void (*new_hook)(const char *report, void *user), void *user)
{
    weft__enter_and_lock(&hook_lock);
    hook = new_hook;
    hook_user = user;
    weft__unlock_and_leave(&hook_lock);
}

static void count_parked_threads(census *read)
{
    pid_t main_thread = getpid();
    weft__spin_lock(&weft__parked_threads.lock);
    read->changes += weft__parked_threads.arrivals;
    WEFT__EACH (link, &weft__parked_threads.all) {
        const weft__parked_thread *parked = WEFT__CONTAINER_OF(link, weft__parked_thread, link);
        bool waits = parked->deadline == WEFT_FOREVER && !parked->waiter->claimed;
        read->waiting_threads += waits;
        read->main_thread_waits |= waits && parked->id == main_thread;
    }
    weft__spin_unlock(&weft__parked_threads.lock);
}

static census take_census(void)
{
    census read = {.waiting_threads = HELPER_THREADS + (__tsan_acquire != NULL)}; /* ThreadSanitizer has one too */
    weft__lock_scheduler();
    read.wake_pending = weft__all_timers_next() != WEFT_FOREVER || weft__poller_has_waiters() || weft__signal_contexts;
    read.active = !weft__monitor_sleeps() || weft__busy_procs() > 0 || weft__run_queue_length(&weft__sched.global);
    for (int i = 0; i < weft__sched.procs_used; i++)
        read.active |= weft__run_queue_length(&weft__procs[i].queue) != 0;
    for (const weft__thread *thread = weft__threads(); thread; thread = thread->older) {
        read.waiting_threads += thread->state == WEFT__SPARE || thread->state == WEFT__POLLING;
        read.changes += weft__load_relaxed(&thread->turns);
    }
    weft__unlock_scheduler();
    count_parked_threads(&read);
    return read;
}

/* Or 0. The directory has a link for each thread and two more; asking for that works with no descriptor to spare. */
static long kernels_thread_count(void)
{
    struct stat tasks;
    return stat("/proc/self/task", &tasks) == 0 ? (long)tasks.st_nlink - 2 : 0;
}

static void report(void)
{
    weft__text text = {0};
    weft__print_deadlock(&text);

    weft__spin_lock(&hook_lock);
    void (*call)(const char *report, void *user) = hook;
    void *user = hook_user;
    weft__spin_unlock(&hook_lock);
    if (call) {
        call(text.data ? text.data : "weft: deadlock\n", user);
        free(text.data);
        return;
    }
    weft__print(&text, "\n");
    weft__text_finish(&text, STDERR_FILENO);
    weft__fatal("deadlock: nothing can ever run again");
}

bool weft__look_for_deadlock(void)
{
    static uint64_t reported;
    census before = take_census();
    /* While the main thread is not waiting in weft, it will either do so, which wakes the keeper, or end the
     * process. */
    if (!before.main_thread_waits || before.wake_pending || before.changes == reported)
        return false;
    long threads = before.active ? 0 : kernels_thread_count();
    census after = take_census();
    if (threads != before.waiting_threads || threads != after.waiting_threads || after.changes != before.changes ||
        after.wake_pending || after.active)
        return true;
    reported = before.changes;
    report();
    return false;
}
