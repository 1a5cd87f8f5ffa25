#include "sched/limits.h"
#include "os/clock.h"
#include "os/report.h"
#include "sched/keeper.h"
#include "sched/observer.h"
#include "sched/runtime.h"
#include "sched/sched.h"
#include "sched/wake.h"
#include <string.h>
#include <weft/error.h>

#define THREAD_TIMEOUT (10 * WEFT_SECOND)      /* abort after this long with no new thread and no turn ending */
#define REPEAT_REPORT_AFTER (60 * WEFT_SECOND) /* of absence, so that a busy program does not flood its log */

/* Tasks start freely below `floor` fibers. Above it, one more is allowed every (count / scale)^3 milliseconds. */
typedef struct throttle_rule {
    int floor, scale;
} throttle_rule;

/* Preempted fibers compete for the CPUs, so more of them gain nothing: 1,000 are allowed after 2 s, 2,000 after 30 s.
 * Blocked ones cost only memory and thread ids: 10,000 are allowed after 1 s, 20,000 after 15 s. */
static const throttle_rule held_rule = {256, 512}, blocked_rule = {2048, 14000};

typedef struct throttle {
    int allowed;
    weft_time raised_at;
} throttle;

static struct {
    throttle held, blocked; /* under the scheduler's lock */
    bool too_many_blocked;  /* likewise */
    _Atomic int refusal;
    _Atomic uint64_t refusals, hits;
    _Atomic weft_limit noted; /* what the keeper saw when it last looked */

    /* The keeper's own. */
    weft_time quiet_until[WEFT_LIMIT_MAX_PREEMPTED + 1];
    weft_time refused_since; /* with no turn ending since then */
    unsigned turns;
} limits;

void weft__limits_start(void)
{
    memset(&limits, 0, sizeof limits);
    limits.held.allowed = held_rule.floor;
    limits.blocked.allowed = blocked_rule.floor;
}

void weft__limits_update(void)
{
    int held = weft__sched.held_count, most = weft__config.max_preempted;
    bool paused =
        (most ? held + weft__sched.forced_count >= most : held >= limits.held.allowed) || limits.too_many_blocked;
    if (paused != weft__sched.tasks_paused)
        weft__sched.tasks_paused = paused;
}

static void adjust(throttle *state, throttle_rule rule, int count, weft_time now)
{
    int64_t allowed = state->allowed;
    if (count < allowed) {
        state->raised_at = now;
    } else {
        double ratio = (double)count / rule.scale;
        weft_duration interval = (weft_duration)(ratio * ratio * ratio * WEFT_MS);
        int64_t steps = (now - state->raised_at) / interval;
        state->raised_at += steps * interval;
        allowed += steps;
    }
    /* It follows the count down again, with room for the count's ordinary swings. */
    int most = count + count / 16 + weft__sched.procs;
    allowed = allowed < most ? allowed : most;
    state->allowed = allowed > rule.floor ? (int)allowed : rule.floor;
}

/* At the limit, a fiber that is preempted passes its processor to a held one, which leaves the count one short. */
static int preempted_fibers(void)
{
    for (int i = 0, count = weft__sched.procs; i < count; i++) {
        const weft__thread *owner = weft__procs[i].owner;
        if (owner && owner->resumed_turn && owner->resumed_turn == weft__load_relaxed(&owner->turns))
            return weft__sched.held_count + 1;
    }
    return weft__sched.held_count;
}

/* A pinned fiber has asked for its thread, and does not count. */
static int blocked_threads(void)
{
    int running = weft__busy_procs();
    return weft__sched.threads - weft__spare_threads() - running - weft__sched.held_count - weft__sched.pinned;
}

void weft__limits_tick(weft_time now)
{
    if (weft__config.max_preempted && limits.noted != WEFT_LIMIT_MAX_PREEMPTED &&
        weft__limit_reached() == WEFT_LIMIT_MAX_PREEMPTED)
        weft__keeper_wake();
    if (!weft__sched.tasks_paused && weft__sched.threads < held_rule.floor && limits.held.allowed == held_rule.floor &&
        limits.blocked.allowed == blocked_rule.floor)
        return;
    weft__lock_scheduler();
    int blocked = blocked_threads();
    adjust(&limits.held, held_rule, preempted_fibers(), now);
    adjust(&limits.blocked, blocked_rule, blocked, now);
    limits.too_many_blocked = !weft__config.max_threads && blocked >= limits.blocked.allowed;
    weft__limits_update();
    weft__unlock_scheduler();
    weft__wake_if_needed(); /* tasks may start again */
}

static bool at_max_threads(void)
{
    return weft__config.max_threads &&
           weft__sched.threads - weft__sched.procs - weft__sched.pinned >= weft__config.max_threads;
}

static bool at_max_preempted(void)
{
    return weft__config.max_preempted && preempted_fibers() + weft__sched.forced_count >= weft__config.max_preempted;
}

static bool tasks_wait(void)
{
    bool waiting = weft__sched.global.task_count;
    for (int i = 0, count = weft__sched.procs_used; i < count && !waiting; i++)
        waiting = weft__procs[i].queue.task_count;
    return waiting;
}

weft_limit weft__limit_reached(void)
{
    if (weft__thread_is_wanted() && at_max_threads() && !weft__sched.thread_starting)
        return WEFT_LIMIT_MAX_THREADS;
    if (weft__thread_is_wanted() && limits.refusal)
        return WEFT_LIMIT_SYSTEM;
    if (at_max_preempted() && tasks_wait())
        return WEFT_LIMIT_MAX_PREEMPTED;
    return weft__sched.tasks_paused && tasks_wait() ? WEFT_LIMIT_THROTTLE : WEFT_LIMIT_NONE;
}

static void note_limit(weft_time now)
{
    weft_limit limit = weft__limit_reached();
    bool is_new = atomic_exchange(&limits.noted, limit) != limit;
    if (limit == WEFT_LIMIT_NONE || limit == WEFT_LIMIT_THROTTLE)
        return;
    limits.hits += is_new;
    if (is_new && now >= limits.quiet_until[limit])
        weft__report_limit(limit);
    limits.quiet_until[limit] = now + REPEAT_REPORT_AFTER;
}

static void abort_if_stuck(weft_time now)
{
    unsigned turns = 0;
    for (weft__thread *thread = weft__threads(); thread; thread = thread->older)
        turns += weft__load_relaxed(&thread->turns);
    if (!limits.refused_since || turns != limits.turns)
        limits.refused_since = now;
    limits.turns = turns;
    if (now - limits.refused_since > THREAD_TIMEOUT)
        weft__fatal("cannot start a thread: %s; tasks are waiting, and all %d threads are stuck",
                    weft_strerror(-limits.refusal), weft__sched.threads);
}

bool weft__limits_provide_thread(void)
{
    int error = 0;
    if (weft__thread_is_wanted() && !weft__sched.thread_starting && !at_max_threads())
        limits.refusal = error = weft__thread_start();
    limits.refusals += error != 0;
    weft_time now = weft__clock();
    note_limit(now);
    if (error)
        abort_if_stuck(now);
    else
        limits.refused_since = 0;
    return !error;
}

int weft__thread_refusal(void)
{
    return limits.refusal;
}

void weft__limits_count(weft_stats *stats)
{
    stats->limit = weft__limit_reached();
    stats->limit_hits = limits.hits;
    stats->thread_refusals = limits.refusals;
}
