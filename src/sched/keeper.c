#include "os/clock.h"
#include "os/report.h"
#include "sched/monitor.h"
#include "sched/observer.h"
#include "sched/runtime.h"
#include "sched/sched.h"
#include "sched/sizing.h"
#include <weft/error.h>

#define ROUND WEFT_SECOND
#define RETRY_AFTER (10 * WEFT_MS)
#define THREAD_PATIENCE (10 * WEFT_SECOND)

typedef enum { ACTIVE, QUIET, DORMANT } activity_level;

static weft__event event;
static _Atomic activity_level activity;
static _Atomic(weft__keeper_job *) jobs;

void weft__keeper_wake(void)
{
    weft__event_set(&event);
}

void weft__keeper_note_activity(void)
{
    if (activity != ACTIVE && atomic_exchange(&activity, ACTIVE) == DORMANT)
        weft__keeper_wake();
}

void weft__keeper_request(weft__keeper_job *job)
{
    if (atomic_exchange(&job->requested, true))
        return;
    job->next = jobs;
    while (!atomic_compare_exchange_weak(&jobs, &job->next, job))
        continue;
    weft__keeper_wake();
}

static void run_jobs(void)
{
    for (weft__keeper_job *job = atomic_exchange(&jobs, NULL), *next; job; job = next) {
        next = job->next;
        job->requested = false;
        job->function();
    }
}

static unsigned all_turns(void)
{
    unsigned turns = 0;
    for (weft__thread *thread = weft__threads(); thread; thread = thread->older)
        turns += weft__load_relaxed(&thread->turns);
    return turns;
}

/* Since when no thread could be started and no fiber's turn has ended. */
typedef struct shortage {
    weft_time since;
    unsigned turns;
} shortage;

/* False if it should try again soon. */
static bool start_thread_if_wanted(shortage *lack)
{
    int allowed = weft__sched.procs + weft__sched.pinned + weft__config.max_threads;
    int error = 0;
    if (weft__sched.thread_wanted && !weft__sched.thread_starting && weft__sched.threads < allowed)
        error = weft__thread_start();
    weft_time now = weft__clock();
    if (!error)
        lack->since = 0;
    else if (!lack->since || lack->turns != all_turns())
        *lack = (shortage){now, all_turns()};
    else if (now - lack->since > THREAD_PATIENCE)
        weft__fatal("cannot start a thread: %s; tasks are waiting, and all %d threads are stuck", weft_strerror(-error),
                    weft__sched.threads);
    return !error;
}

/* False if there is nothing to come back for until the program does something. */
static bool do_round(void)
{
    weft__follow_container();
    bool was_active = atomic_exchange(&activity, QUIET) == ACTIVE || weft__sched.idle_procs < weft__sched.procs;
    activity_level quiet = QUIET;
    bool unsettled = weft__look_for_deadlock();
    return weft__stacks_trim() || was_active || unsettled ||
           !atomic_compare_exchange_strong(&activity, &quiet, DORMANT);
}

void *weft__keeper_main(void *unused)
{
    pthread_setname_np(pthread_self(), "weft-keeper");
    activity = ACTIVE;
    shortage lack = {0};
    weft_time next_round = weft__clock() + ROUND;
    while (!weft__sched.stopping) {
        weft__threads_join_exited();
        bool content = start_thread_if_wanted(&lack);
        run_jobs();
        weft_time now = weft__clock();
        weft__note_time(now);
        if (now >= next_round || (next_round == WEFT_FOREVER && activity != DORMANT))
            next_round = do_round() ? now + ROUND : WEFT_FOREVER;
        weft_time next_look = weft__observe(now);
        weft__event_wait(&event, weft__earlier_of(next_look, content ? next_round : now + RETRY_AFTER));
    }
    return unused;
}
