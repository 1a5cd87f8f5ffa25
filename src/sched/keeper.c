#include "sched/keeper.h"
#include "os/clock.h"
#include "sched/limits.h"
#include "sched/observer.h"
#include "sched/poller.h"
#include "sched/runtime.h"
#include "sched/sched.h"
#include "sched/sizing.h"

#define ROUND WEFT_SECOND          /* a round reads files, and nothing that it does is urgent */
#define RETRY_AFTER (10 * WEFT_MS) /* when the system has refused a thread; work is waiting for it */

/* QUIET: nothing has happened since the last round began. DORMANT: no further round is planned. */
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

/* False if there is nothing to come back for until the program does something. */
static bool do_round(void)
{
    weft__follow_container();
    weft__poller_review();
    bool was_active = atomic_exchange(&activity, QUIET) == ACTIVE || weft__busy_procs() > 0;
    activity_level quiet = QUIET;
    bool unsettled = weft__look_for_deadlock();
    unsettled |= weft__review_lock_waits(weft__clock());
    return weft__stacks_trim() || was_active || unsettled ||
           !atomic_compare_exchange_strong(&activity, &quiet, DORMANT);
}

void *weft__keeper_main(void *unused)
{
    weft__race_hide();
    pthread_setname_np(pthread_self(), "weft-keeper");
    activity = ACTIVE;
    weft_time next_round = weft__clock() + ROUND;
    while (!weft__sched.stopping) {
        weft__threads_join_exited();
        bool has_threads = weft__limits_provide_thread();
        run_jobs();
        weft_time now = weft__clock();
        weft__note_time(now);
        if (now >= next_round || (next_round == WEFT_FOREVER && activity != DORMANT))
            next_round = do_round() ? now + ROUND : WEFT_FOREVER;
        weft_time next_look = weft__observe(now);
        weft__event_wait(&event, weft__earlier_of(next_look, has_threads ? next_round : now + RETRY_AFTER));
    }
    weft__race_show();
    return unused;
}
