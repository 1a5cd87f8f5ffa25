#include "sched/task_order.h"

#define ROUND (10 * WEFT_MS) /* a task counts as a backlog after one to two of these */
enum {
    CHAIN = 3,         /* choices in a row with unchanged offspring mean a task that replaces itself, and not a tree */
    FEW = 8,           /* with no more offspring than this, every start is a choice */
    NEWEST_EVERY = 32, /* so that a long backlog does not shut out new work either */
};

void weft__task_order_tick(weft__task_order *order, weft_time now)
{
    if (now < order->round_ends)
        return;
    order->round_ends = now + ROUND;
    order->round++;
    order->oldest_is_due = true;
    order->until_choice = 0;
}

bool weft__task_order_choose(weft__task_order *order, unsigned round_of_oldest)
{
    bool due = order->oldest_is_due || !order->backlog;
    order->oldest_is_due = false;
    order->backlog = order->round - round_of_oldest > 1;
    order->until_choice = order->backlog ? 0 : WEFT__OLDEST_TASK_EVERY;
    if (!due && !order->backlog)
        return false;

    /* While the open branch has unstarted tasks, they are the newest, and go first. */
    order->level_starts = order->offspring == order->offspring_before ? order->level_starts + 1 : 0;
    order->offspring_before = order->offspring;
    if (!due && order->offspring >= 0 && order->level_starts < CHAIN) {
        if (order->offspring > FEW && !order->level_starts)
            order->until_choice = (unsigned)(order->offspring - FEW);
        return false;
    }

    /* The oldest task opens the next branch, except for the occasional turn of the newest. */
    order->offspring = order->level_starts = 0;
    order->offspring_before = -1;
    order->in_branch = due || ++order->old_starts % NEWEST_EVERY != 0;
    return order->in_branch;
}
