#include "os/cgroup.h"
#include "sched/limits.h"
#include "sched/runtime.h"
#include "sched/sched.h"
#include "sched/sizing.h"
#include <weft/task.h>

static void count_thread(const weft__thread *thread, weft_stats *stats)
{
    weft__thread_state state = thread->state;
    stats->threads += state != WEFT__ABSENT && state != WEFT__EXITED;
    stats->idle_threads += state == WEFT__SPARE || state == WEFT__POLLING;
    stats->held_threads += state == WEFT__HELD;
    stats->blocked_threads += state != WEFT__HELD && weft__load_relaxed(&thread->fiber);
}

void weft_get_stats(weft_stats *stats)
{
    *stats = (weft_stats){.procs = weft_procs(), .procs_fixed = weft__procs_are_fixed(), .fibers = weft_fiber_count()};
    weft__read_cpu_limits(&stats->cpu);
    weft__stacks_count(&stats->stacks, &stats->unguarded_stacks);
    weft__limits_count(stats);

    weft__enter();
    weft__lock_scheduler();
    stats->idle_procs = (size_t)weft__idle_procs();
    stats->searching_threads = (size_t)weft__searchers();
    stats->global_queue = weft__run_queue_length(&weft__sched.global);
    stats->preemptions = weft__sched.preemptions;
    stats->handoffs = weft__sched.handoffs;
    for (const weft__thread *thread = weft__threads(); thread; thread = thread->older)
        count_thread(thread, stats);
    /* Of the threads with a fiber, those with a processor are not blocked. */
    for (int i = 0; i < weft__sched.procs_used; i++) {
        const weft__thread *owner = weft__procs[i].owner;
        if (owner && weft__load_relaxed(&owner->fiber) && stats->blocked_threads)
            stats->blocked_threads--;
        stats->steals += weft__procs[i].steals;
        stats->local_queues += weft__run_queue_length(&weft__procs[i].queue);
    }
    weft__unlock_scheduler();
    weft__leave();
}

size_t weft_get_queue_lengths(size_t *lengths, size_t n)
{
    size_t procs = (size_t)weft_procs();
    for (size_t i = 0; i < n && i < procs; i++)
        lengths[i] = weft__run_queue_length(&weft__procs[i].queue);
    return procs;
}
