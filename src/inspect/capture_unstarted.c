/* Counting the tasks in the run queues, by their function and the place that started them. */
#include "inspect/capture.h"
#include "sched/sched.h"

enum { KINDS_OF_TASK = 32 }; /* fixed, since they are counted under a spin lock */

typedef struct kind_of_task {
    weft_task *function;
    const void *site;
    size_t count;
} kind_of_task;

/* The last kind takes whatever does not fit, and has no name. */
static void count_task(kind_of_task kinds[KINDS_OF_TASK], const weft__task *task)
{
    kind_of_task *kind = kinds;
    while (kind < kinds + KINDS_OF_TASK - 1 && kind->count &&
           (kind->function != task->function || kind->site != task->site))
        kind++;
    if (!kind->count++ && kind < kinds + KINDS_OF_TASK - 1)
        *kind = (kind_of_task){task->function, task->site, 1};
}

static void count_queue(kind_of_task kinds[KINDS_OF_TASK], weft__run_queue *queue)
{
    weft__enter_and_lock(&queue->lock);
    for (size_t i = 0; i < weft__load_relaxed(&queue->task_count); i++)
        if (weft__run_queue_slot(queue, i)->function) /* the library's own have none */
            count_task(kinds, weft__run_queue_slot(queue, i));
    weft__unlock_and_leave(&queue->lock);
}

void weft__capture_unstarted(weft__snapshot *snapshot)
{
    kind_of_task kinds[KINDS_OF_TASK] = {{0}};
    count_queue(kinds, &weft__sched.global);
    for (int i = 0; i < weft__sched.procs_used; i++)
        count_queue(kinds, &weft__procs[i].queue);
    for (const kind_of_task *kind = kinds; kind < kinds + KINDS_OF_TASK && kind->count; kind++)
        weft__snapshot_add(snapshot, &(weft__raw_entry){.entry = {.count = kind->count,
                                                                  .activity = WEFT__UNSTARTED,
                                                                  .is_users_task = true,
                                                                  .function = (uintptr_t)kind->function,
                                                                  .site = kind->site ? (uintptr_t)kind->site - 1 : 0}});
}
