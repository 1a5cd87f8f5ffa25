/* Whether a run queue starts its newest task or its oldest.
 *
 * Newest first runs a tree of tasks depth first, on few stacks. By itself it would starve old tasks while new ones keep
 * coming. So when the oldest task has waited for a whole round of 10 ms, the queue has a *backlog*, and starts its
 * oldest tasks first. But the old tasks of a tree are its large branches, and starting them all would take a stack for
 * each node. So the descendants of an old task go ahead of the next old one, and only one branch is open at a time. */
#ifndef WEFT_SCHED_TASK_ORDER_H
#define WEFT_SCHED_TASK_ORDER_H

#include "os/cpu.h"
#include <stdbool.h>
#include <weft/time.h>

enum { WEFT__OLDEST_TASK_EVERY = 4096 }; /* starts; rare, since each can open another branch of a tree */

/* Under its queue's lock. Zeroed is ready. */
typedef struct weft__task_order {
    unsigned until_choice; /* starts that take the newest task without the slow path */
    unsigned round;        /* each task notes the one in which it was queued */
    long offspring;        /* unstarted descendants of the latest old task; it means nothing without a backlog */
    bool in_branch;        /* the running turn is the first of that task or a descendant */
    bool backlog;
    bool oldest_is_due;         /* a round has begun, so the oldest goes ahead even of offspring */
    unsigned char level_starts; /* choices in a row that found `offspring` unchanged */
    unsigned char old_starts;   /* counts toward the newest task's turn in a backlog */
    long offspring_before;      /* at the previous choice */
    weft_time round_ends;
} weft__task_order;

/* On the scheduler stack. Every round starts the oldest task, whatever else happens. */
void weft__task_order_tick(weft__task_order *order, weft_time now);

/* The slow path of the next function. */
bool weft__task_order_choose(weft__task_order *order, unsigned round_of_oldest);

/* Counts a start. True if it should be the oldest task's. */
WEFT__INLINE bool weft__task_order_takes_oldest(weft__task_order *order, const unsigned *round_of_oldest)
{
    order->offspring--;
    order->in_branch = true;
    return weft__unlikely(!order->until_choice--) && weft__task_order_choose(order, *round_of_oldest);
}

#endif
