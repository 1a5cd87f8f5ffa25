#include "sched/runtime.h"
#include "os/backtrace.h"
#include "os/clock.h"
#include "os/report.h"
#include "os/signals.h"
#include "sched/deferral.h"
#include "sched/keeper.h"
#include "sched/limits.h"
#include "sched/monitor.h"
#include "sched/observer.h"
#include "sched/overflow.h"
#include "sched/poller.h"
#include "sched/preempt.h"
#include "sched/sched.h"
#include "sched/sizing.h"
#include "sched/wake.h"
#include <string.h>
#include <weft/error.h>
#include <weft/task.h>

typedef enum { STOPPED, RUNNING, FORKED } runtime_state;

weft_config weft__config;
int weft__default_stack_order = WEFT__DEFAULT_STACK_ORDER;
sigset_t weft__signal_mask;
_Atomic size_t weft__runtime_users, weft__signal_contexts;

static pthread_mutex_t lifecycle = PTHREAD_MUTEX_INITIALIZER; /* held to configure, start and stop */
static _Atomic runtime_state state;
static pthread_t monitor, keeper;

static void lock_lifecycle(void)
{
    weft__race_hide();
    pthread_mutex_lock(&lifecycle);
}

static void unlock_lifecycle(void)
{
    pthread_mutex_unlock(&lifecycle);
    weft__race_show();
}

static void before_fork(void)
{
    /* Warn now: a child that never calls weft would not be told that its tasks are gone. */
    if (state == RUNNING && weft_fiber_count() && weft__is_called_from("daemon"))
        weft__warn("daemon() leaves every unfinished task behind: call it before starting tasks, or after "
                   "weft_shutdown()");
}

static void after_fork_in_child(void)
{
    weft__this_thread = NULL;
    if (state == RUNNING) {
        state = FORKED;
        weft__keep_standard_error();
    }
}

static void watch_for_forks(void)
{
    if (pthread_atfork(before_fork, NULL, after_fork_in_child) != 0)
        weft__fatal("cannot start: out of memory");
}

bool weft__is_forked(void)
{
    return state == FORKED;
}

void weft__refuse_after_fork(void)
{
    if (weft__is_forked())
        weft__fatal("used after fork() or daemon(): the child has none of the runtime's threads, and may only call "
                    "exec. To go on in the child, call weft_shutdown() before the fork; listeners outlast it");
}

/* They start with every signal blocked, and so do the threads that the keeper starts. */
static void start_helpers(void)
{
    sigset_t all, own;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &own);
    weft__signal_mask = own;
    sigdelset(&weft__signal_mask, SIGSEGV);
    if (!weft__config.no_preemption)
        sigdelset(&weft__signal_mask, weft__config.preempt_signal);
    int error = pthread_create(&monitor, NULL, weft__monitor_main, NULL);
    if (!error)
        error = pthread_create(&keeper, NULL, weft__keeper_main, NULL);
    pthread_sigmask(SIG_SETMASK, &own, NULL);
    if (error)
        weft__fatal("cannot start a thread: %s", weft_strerror(-error));
}

static void start(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_for_forks);
    if (!weft__config.preempt_signal)
        weft__config.preempt_signal = SIGURG;
    weft__limits_start();
    weft__poller_start();
    weft__monitor_start();
    weft__overflow_reports_start();
    weft__preemption_start();
    weft__sizing_start();
    weft__observer_start();
    /* Before the keeper starts: if it had to wait for `lifecycle`, a stop could take that first, and join it. */
    state = RUNNING;
    start_helpers();
}

void weft__start_from_plain_thread(void)
{
    weft__refuse_after_fork();
    weft__look_for_cxx();
    if (weft__likely(state == RUNNING))
        return;
    int saved = errno;
    lock_lifecycle();
    if (state == STOPPED)
        start();
    unlock_lifecycle();
    errno = saved;
}

/* A fiber that exists has a stack, and a task that exists is queued or with a thread that is awake. */
static bool is_empty(void)
{
    weft__lock_scheduler();
    size_t stacks, unguarded;
    weft__stacks_count(&stacks, &unguarded);
    bool empty = !stacks && !weft__run_queue_length(&weft__sched.global);
    for (int i = 0; i < weft__sched.procs_used; i++)
        empty &= !weft__procs[i].owner && !weft__run_queue_length(&weft__procs[i].queue);
    for (weft__thread *thread = weft__threads(); thread; thread = thread->older)
        empty &= thread->state != WEFT__AWAKE;
    weft__unlock_scheduler();
    return empty;
}

static void stop(void)
{
    weft__sched.stopping = true;
    weft__monitor_wake();
    weft__keeper_wake();
    pthread_join(monitor, NULL);
    pthread_join(keeper, NULL);
    weft__wake_all_sleepers();
    weft__threads_free();
    while (weft__stacks_trim())
        continue;
    weft__preemption_stop();
    weft__overflow_reports_stop();
    weft__poller_stop();
    weft__monitor_stop();

    weft__run_queue_shrink(&weft__sched.global, 0);
    for (int i = 0; i < weft__sched.procs_used; i++)
        weft__run_queue_shrink(&weft__procs[i].queue, 0);
    memset(weft__procs, 0, (size_t)weft__sched.procs_used * sizeof weft__procs[0]);
    memset(&weft__sched, 0, sizeof weft__sched);
    memset(&weft__listed_queues, 0, sizeof weft__listed_queues);
    weft__idle_reset();
    weft__deferral_reset();
    weft__all_timers_reset();
    WEFT__IF_TSAN(weft__race_drop_retired());
    state = STOPPED;
}

int weft__try_stop(void)
{
    weft__refuse_after_fork();
    int result = 0;
    lock_lifecycle();
    if (state == RUNNING) {
        if (!is_empty())
            result = WEFT_EAGAIN;
        else if (weft__runtime_users || weft__signal_contexts || weft__all_timers_next() != WEFT_FOREVER)
            result = -EBUSY;
        else
            stop();
    }
    unlock_lifecycle();
    if (!result)
        weft__race_acquire(&weft__sched);
    return result;
}

int weft_configure(const weft_config *config)
{
    weft_config given = config ? *config : (weft_config){0};
    if (given.procs < 0 || given.procs > WEFT__MAX_PROCS || given.max_threads < 0 || given.max_preempted < 0 ||
        weft__stack_order(given.stack_size) < 0 ||
        (given.preempt_signal && !weft__signal_is_catchable(given.preempt_signal)))
        return -EINVAL;
    weft__refuse_after_fork();
    lock_lifecycle();
    int result = state == STOPPED ? 0 : -EBUSY;
    if (!result) {
        weft__config = given;
        weft__default_stack_order = given.stack_size ? weft__stack_order(given.stack_size) : WEFT__DEFAULT_STACK_ORDER;
    }
    unlock_lifecycle();
    return result;
}

weft_time weft_now(void)
{
    weft__simulation *simulation = weft__simulated();
    return simulation ? weft__load_relaxed(&simulation->now) : weft__clock();
}
