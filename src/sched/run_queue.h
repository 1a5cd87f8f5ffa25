/* What waits for a processor: woken fibers, first in, first out, and unstarted tasks, mostly newest first (see
 * task_order.h). Other processors steal the oldest of both.
 *
 * The two kinds alternate. A woken fiber lets some tasks go first (`tasks_ahead`), if they were waiting before it and
 * no earlier fiber has let them. `promised` is the sum of those counts.
 *
 * A processor's queue is listed in weft__listed_queues from a push until somebody finds it empty. So a queue that keeps
 * filling and emptying writes nothing that is shared.
 *
 * Every function needs `lock`, except those that are marked as hints. */
#ifndef WEFT_SCHED_RUN_QUEUE_H
#define WEFT_SCHED_RUN_QUEUE_H

#include "sched/mask.h"
#include "sched/task_order.h"
#include "sched/thread.h"

enum { WEFT__MAX_TASKS_AHEAD = 32 }; /* bounds how long a burst of new tasks delays a woken fiber */

typedef struct weft__run_queue {
    weft__spinlock lock;
    bool unlisted;        /* never set in the global queue or a simulation's */
    unsigned short index; /* of its processor */
    _Atomic size_t fiber_count, task_count;
    weft__fiber *first, *last;
    size_t promised;
    size_t overdue; /* this many fibers have waited long enough, and let no task go first */
    weft__task *ring;
    _Atomic size_t capacity; /* 0 or a power of two */
    size_t oldest;
    weft__task_order order;
} weft__run_queue;

extern weft__mask weft__listed_queues WEFT__HIDDEN;

/* For a processor's queue: takes it off the list if it is empty. */
void weft__run_queue_unlist(weft__run_queue *queue);

/* Makes room for `more` tasks. False without memory. */
bool weft__run_queue_reserve(weft__run_queue *queue, size_t more);

/* Frees the memory of a queue that has no tasks, if it has room for more than `keep`. */
void weft__run_queue_shrink(weft__run_queue *queue, size_t keep);

/* Locks two different queues, in the order that everyone keeps. Unlock each by itself. */
void weft__run_queue_lock_both(weft__run_queue *a, weft__run_queue *b);

/* Moves the oldest fibers and tasks, up to the given numbers; both queues are locked. Returns how many moved.
 * With `in_order` the tasks will start oldest first. */
size_t weft__run_queue_move(weft__run_queue *to, weft__run_queue *from, size_t fibers, size_t tasks, bool in_order);

/* A hint. */
static inline size_t weft__run_queue_length(const weft__run_queue *queue)
{
    return weft__load_relaxed(&queue->fiber_count) + weft__load_relaxed(&queue->task_count);
}

WEFT__INLINE weft__task *weft__run_queue_slot(weft__run_queue *queue, size_t age_rank)
{
    return &queue->ring[(queue->oldest + age_rank) & (weft__load_relaxed(&queue->capacity) - 1)];
}

WEFT__INLINE void weft__run_queue_list(weft__run_queue *queue)
{
    if (weft__unlikely(queue->unlisted)) {
        queue->unlisted = false;
        weft__mask_add(&weft__listed_queues, queue->index);
    }
}

WEFT__INLINE bool weft__run_queue_is_full(const weft__run_queue *queue)
{
    return weft__load_relaxed(&queue->task_count) == weft__load_relaxed(&queue->capacity);
}

/* Only if it is not full. */
WEFT__INLINE void weft__run_queue_put_task(weft__run_queue *queue, const weft__task *task)
{
    size_t count = weft__load_relaxed(&queue->task_count);
    weft__task *slot = weft__run_queue_slot(queue, count);
    *slot = *task;
    slot->round = queue->order.round;
    weft__store_relaxed(&queue->task_count, count + 1);
    weft__run_queue_list(queue);
}

/* False without memory. */
static inline bool weft__run_queue_push_task(weft__run_queue *queue, const weft__task *task)
{
    bool has_room = weft__run_queue_reserve(queue, 1);
    if (has_room)
        weft__run_queue_put_task(queue, task);
    return has_room;
}

WEFT__INLINE void weft__run_queue_push_fiber(weft__run_queue *queue, weft__fiber *fiber)
{
    size_t tasks = weft__load_relaxed(&queue->task_count);
    fiber->tasks_ahead = 0;
    if (weft__unlikely(tasks > queue->promised)) {
        size_t unpromised = tasks - queue->promised;
        fiber->tasks_ahead = unpromised < WEFT__MAX_TASKS_AHEAD ? (unsigned)unpromised : WEFT__MAX_TASKS_AHEAD;
        queue->promised += fiber->tasks_ahead;
    }
    fiber->next = NULL;
    if (weft__unlikely(queue->first))
        queue->last->next = fiber;
    else
        queue->first = fiber;
    queue->last = fiber;
    weft__add_relaxed(&queue->fiber_count, 1);
    weft__run_queue_list(queue);
}

WEFT__INLINE weft__fiber *weft__run_queue_pop_fiber(weft__run_queue *queue)
{
    weft__fiber *fiber = queue->first;
    if (fiber) {
        queue->first = fiber->next;
        /* Tasks that should have gone before this fiber now go before the next. */
        if (weft__unlikely(fiber->tasks_ahead)) {
            if (fiber->next)
                fiber->next->tasks_ahead += fiber->tasks_ahead;
            else
                queue->promised -= fiber->tasks_ahead;
        }
        if (weft__unlikely(queue->overdue))
            queue->overdue--;
        queue->order.in_branch = false;
        weft__add_relaxed(&queue->fiber_count, -1);
    }
    return fiber;
}

/* Pops the first fiber and pushes `fiber`, for a queue that has fibers and no tasks. */
WEFT__INLINE void weft__run_queue_rotate(weft__run_queue *queue, weft__fiber *fiber)
{
    fiber->tasks_ahead = 0;
    fiber->next = NULL;
    queue->last->next = fiber;
    queue->last = fiber;
    queue->first = queue->first->next;
}

WEFT__INLINE bool weft__run_queue_task_is_next(const weft__run_queue *queue)
{
    return weft__load_relaxed(&queue->task_count) && (!queue->first || (queue->first->tasks_ahead && !queue->overdue));
}

/* Only if a task is next. */
WEFT__INLINE void weft__run_queue_pop_task(weft__run_queue *queue, weft__task *task)
{
    size_t left = weft__load_relaxed(&queue->task_count) - 1;
    if (!weft__task_order_takes_oldest(&queue->order, &weft__run_queue_slot(queue, 0)->round)) {
        *task = *weft__run_queue_slot(queue, left);
    } else {
        *task = *weft__run_queue_slot(queue, 0);
        queue->oldest++;
    }
    weft__store_relaxed(&queue->task_count, left);
    if (queue->first) {
        queue->first->tasks_ahead--;
        queue->promised--;
    }
}

#endif
