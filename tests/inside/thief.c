/* A thief's choices, with records in place of threads. Whenever the thief reads the clock, its victim has been busy. */
#include "sched/procs.h"
#include "sched/sched.h"
#include "sched/steal.h"
#include "support/test.h"
#include <string.h>

static weft__thread thief, victim;

/* NOLINTBEGIN(bugprone-reserved-identifier) */
int __real_clock_gettime(clockid_t clock, struct timespec *now);
int __wrap_clock_gettime(clockid_t clock, struct timespec *now);

int __wrap_clock_gettime(clockid_t clock, struct timespec *now)
{
    victim.entries += 100 * WEFT__ONE_ENTRY;
    return __real_clock_gettime(clock, now);
}
/* NOLINTEND(bugprone-reserved-identifier) */

static void give(weft__proc *proc, weft__thread *thread)
{
    proc->queue.index = (unsigned short)weft__sched.procs;
    weft__set_owner(proc, NULL);
    weft__set_owner(proc, thread);
    thread->proc = proc;
    weft__sched.procs_used = ++weft__sched.procs;
}

/* A fiber that polls looks like fibers that talk to each other, but its turn never ends. The thief never naps here, as
 * when it finds something else to do after each search. */
SINGLE_TEST(task_behind_a_polling_fiber_is_stolen_in_the_end)
{
    give(&weft__procs[0], &thief);
    give(&weft__procs[1], &victim);
    EXPECT(weft__run_queue_push_task(&victim.proc->queue, &(weft__task){0}));

    int searches = 1;
    for (bool watch = false; !weft__steal_work(&thief, &watch); watch = false) {
        EXPECT(watch);
        EXPECT_LT(searches++, 100);
    }
    EXPECT_GT(searches, 1);
    EXPECT_EQ(thief.proc->queue.task_count, 1);

    weft__run_queue_pop_task(&thief.proc->queue, &(weft__task){0});
    for (int i = 0; i < 2; i++)
        weft__run_queue_shrink(&weft__procs[i].queue, 0);
    memset(weft__procs, 0, 2 * sizeof weft__procs[0]);
    memset(&weft__sched, 0, sizeof weft__sched);
    memset(&weft__listed_queues, 0, sizeof weft__listed_queues);
}
