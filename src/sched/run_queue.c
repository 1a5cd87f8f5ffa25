#include "sched/run_queue.h"
#include "os/memory.h"

enum { FIRST_CAPACITY = 1024 }; /* growing costs system calls, and untouched pages cost nothing */

weft__mask weft__listed_queues;

void weft__run_queue_unlist(weft__run_queue *queue)
{
    if (queue->unlisted || weft__run_queue_length(queue))
        return;
    queue->unlisted = true;
    weft__mask_remove(&weft__listed_queues, queue->index);
}

static void replace_ring(weft__run_queue *queue, weft__task *ring, size_t capacity)
{
    if (queue->ring)
        weft__unmap(queue->ring, queue->capacity * sizeof *ring);
    queue->ring = ring;
    queue->capacity = capacity;
    queue->oldest = 0;
}

bool weft__run_queue_reserve(weft__run_queue *queue, size_t more)
{
    size_t count = weft__load_relaxed(&queue->task_count);
    if (count + more <= queue->capacity)
        return true;
    size_t capacity = FIRST_CAPACITY;
    while (capacity < count + more)
        capacity *= 2;
    weft__task *ring = weft__map(capacity * sizeof *ring);
    if (!ring)
        return false;
    for (size_t i = 0; i < count; i++)
        ring[i] = *weft__run_queue_slot(queue, i);
    replace_ring(queue, ring, capacity);
    return true;
}

void weft__run_queue_shrink(weft__run_queue *queue, size_t keep)
{
    if (queue->capacity > keep && !weft__load_relaxed(&queue->task_count))
        replace_ring(queue, NULL, 0);
}

void weft__run_queue_lock_both(weft__run_queue *a, weft__run_queue *b)
{
    weft__spin_lock(a < b ? &a->lock : &b->lock);
    weft__spin_lock(a < b ? &b->lock : &a->lock);
}

size_t weft__run_queue_move(weft__run_queue *to, weft__run_queue *from, size_t fibers, size_t tasks, bool in_order)
{
    size_t moved = 0;
    for (; moved < fibers && from->first; moved++)
        weft__run_queue_push_fiber(to, weft__run_queue_pop_fiber(from));

    if (tasks > weft__load_relaxed(&from->task_count))
        tasks = weft__load_relaxed(&from->task_count);
    if (!weft__run_queue_reserve(to, tasks))
        return moved;
    for (size_t i = 0; i < tasks; i++)
        weft__run_queue_put_task(to, weft__run_queue_slot(from, in_order ? tasks - 1 - i : i));
    from->oldest += tasks;
    weft__add_relaxed(&from->task_count, -tasks);
    return moved + tasks;
}
