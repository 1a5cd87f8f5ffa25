/* Fibers that talk to each other all the time run several times faster on one core than on two. So a thief samples its
 * victim for a moment, and leaves a short queue alone if the victim is *chatty*: it keeps entering the runtime. Now and
 * then the thief steals anyway. Fibers that do talk then pull each other back, since a fiber wakes where its waker
 * runs, and independent ones stay spread out. */
#include "sched/steal.h"
#include "os/clock.h"
#include "sched/deferral.h"
#include "sched/sched.h"

#define SAMPLE_TIME (3 * WEFT_US) /* ten entries of a victim that is only just chatty */
#define CHATTY_INTERVAL 300       /* nanoseconds between entries into the runtime */
enum {
    SAMPLES = 6,             /* in one search, which bounds the spinning before a thread sleeps */
    MAX_SKIPPED_STEALS = 12, /* about 5 ms of the watcher's searches; then a chatty victim is stolen from too */
    MAX_FIBERS = 64,         /* in one steal, as are the next two; both queues are locked meanwhile */
    MAX_TASKS = 512,
    MAX_WHILE_BUSY = 16, /* for a thread that has work of its own, so that it leaves most to others */
};

static size_t at_most(size_t count, size_t limit)
{
    return count < limit ? count : limit;
}

/* Takes one in `share` of what `from` has, rounded up, and at most `limit` of each kind. */
static bool take_from(weft__thread *thread, weft__run_queue *from, size_t share, size_t limit)
{
    weft__run_queue *to = &thread->proc->queue;
    if (to == from)
        return false;
    weft__run_queue_lock_both(to, from);
    size_t fibers = at_most((weft__load_relaxed(&from->fiber_count) + share - 1) / share, at_most(limit, MAX_FIBERS));
    size_t tasks = at_most((weft__load_relaxed(&from->task_count) + share - 1) / share, limit);
    if (weft__load_relaxed(&weft__sched.tasks_paused))
        tasks = 0;
    bool moved = weft__has_proc(thread) && weft__run_queue_move(to, from, fibers, tasks, from == &weft__sched.global);
    weft__spin_unlock(&from->lock);
    weft__spin_unlock(&to->lock);
    return moved;
}

/* The first other processor in `mask` and not in `except` that suits, from a random one on; or NULL. */
WEFT__INLINE weft__proc *find_proc(const weft__thread *thread, const weft__mask *mask, const weft__mask *except,
                                   bool (*suits)(weft__proc *proc))
{
    unsigned count = (unsigned)weft__sched.procs_used;
    unsigned first = weft__mask_next(mask, except, 0, count);
    if (first == count)
        return NULL;
    unsigned start = first + weft__random_below(count - first);
    WEFT__EACH_MEMBER (i, mask, except, start, count)
        if (&weft__procs[i] != thread->proc && suits(&weft__procs[i]))
            return &weft__procs[i];
    WEFT__EACH_MEMBER (i, mask, except, first, start)
        if (&weft__procs[i] != thread->proc && suits(&weft__procs[i]))
            return &weft__procs[i];
    return NULL;
}

/* A queue that turns out empty is unlisted, so that the next search passes it by. */
static bool has_work(weft__proc *proc)
{
    if (weft__run_queue_length(&proc->queue))
        return weft__runnable(&proc->queue);
    if (weft__spin_try_lock(&proc->queue.lock)) {
        weft__run_queue_unlist(&proc->queue);
        weft__spin_unlock(&proc->queue.lock);
    }
    return false;
}

static bool runs_fiber(weft__proc *proc)
{
    weft__thread *owner = proc->owner;
    return owner && weft__load_relaxed(&owner->fiber);
}

bool weft__adopt_work(weft__thread *thread)
{
    weft__proc *own = thread->proc;
    size_t limit = weft__runnable(&own->queue) ? MAX_WHILE_BUSY : MAX_TASKS;
    bool moved = weft__runnable(&weft__sched.global) &&
                 take_from(thread, &weft__sched.global, (size_t)weft__load_relaxed(&weft__sched.procs), limit);
    thread->fed_from_outside |= moved;

    weft__proc *other = find_proc(thread, &weft__listed_queues, &weft__sched.owned, has_work);
    if (other)
        moved |= take_from(thread, &other->queue, 1, limit);
    return moved;
}

/* Or until there is work in the global queue. */
static void spin_until(weft_time until)
{
    while (weft__clock() < until && !weft__runnable(&weft__sched.global))
        weft__pause();
}

static bool steal_from(weft__thread *thread, weft__proc *victim)
{
    if (!take_from(thread, &victim->queue, 2, MAX_TASKS))
        return false;
    weft__store_relaxed(&victim->skipped_steals, 0);
    weft__note_steal();
    atomic_fetch_add_explicit(&thread->proc->steals, 1, memory_order_relaxed); /* a statistic */
    return true;
}

/* Another processor that has work queued, or else one that is running and may soon have. */
static weft__proc *choose_victim(const weft__thread *thread)
{
    weft__proc *victim = find_proc(thread, &weft__listed_queues, NULL, has_work);
    return victim || thread->slept_long ? victim : find_proc(thread, &weft__sched.owned, NULL, runs_fiber);
}

/* Whether a running processor, taken as a sample, has switched fibers since a search last asked. Its next push would
 * only wake this thread again. */
static bool others_are_moving(const weft__thread *thread)
{
    weft__proc *other = find_proc(thread, &weft__sched.owned, NULL, runs_fiber);
    weft__thread *owner = other ? other->owner : NULL;
    if (!owner)
        return false;
    unsigned turns = weft__load_relaxed(&owner->turns);
    bool moving = turns != weft__load_relaxed(&other->turns_seen);
    weft__store_relaxed(&other->turns_seen, turns);
    return moving;
}

typedef enum { NOTHING_THERE, LEFT_ALONE, STOLEN } verdict;

static verdict sample_and_steal(weft__thread *thread, weft__proc *victim)
{
    weft__thread *owner = victim->owner;
    size_t length = weft__runnable(&victim->queue);
    if (!owner || length >= WEFT__LONG_QUEUE)
        return steal_from(thread, victim) ? STOLEN : NOTHING_THERE;

    unsigned entries = weft__entry_count(owner);
    unsigned turns = weft__load_relaxed(&owner->turns);
    spin_until(weft__clock() + SAMPLE_TIME);
    if (weft__runnable(&weft__sched.global))
        return NOTHING_THERE;
    bool chatty = weft__entry_count(owner) - entries > SAMPLE_TIME / CHATTY_INTERVAL;
    bool moves = weft__load_relaxed(&owner->turns) != turns;
    /* The count is the victim's: a thief that finds other work now and then would never reach it. */
    bool impatient = weft__load_relaxed(&victim->skipped_steals) >= MAX_SKIPPED_STEALS && (length > 1 || !moves);
    if ((!chatty || impatient) && length && steal_from(thread, victim))
        return STOLEN;
    return chatty && (length || moves) ? LEFT_ALONE : NOTHING_THERE;
}

bool weft__steal_work(weft__thread *thread, bool *watch)
{
    /* After a watcher's short sleep, one sample of each processor that is in use is enough. */
    int enough = thread->rechecks ? weft__busy_procs() - weft__searchers() : SAMPLES;
    for (int sample = 0, left_alone = 0; sample < SAMPLES && !weft__load_relaxed(&weft__sched.returning_count);
         sample++) {
        if (weft__adopt_work(thread))
            return true;
        weft__proc *victim = choose_victim(thread);
        /* A plain thread that has been handing over work is likely to have more in a moment. */
        if (!victim && (!thread->fed_from_outside || thread->slept_long || weft__sched.procs == 1))
            break;
        if (!victim) {
            spin_until(weft__clock() + SAMPLE_TIME);
            continue;
        }
        verdict found = sample_and_steal(thread, victim);
        if (found == STOLEN)
            return true;
        if (found == NOTHING_THERE)
            continue;
        if (!left_alone)
            weft__add_relaxed(&victim->skipped_steals, 1);
        *watch = true;
        if (++left_alone >= enough)
            break;
    }
    thread->fed_from_outside = false;
    *watch |= !thread->slept_long && others_are_moving(thread);
    return false;
}
