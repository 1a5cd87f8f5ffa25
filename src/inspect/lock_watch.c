/* A wait for a lock is suspect while it is part of a cycle, or the holder has ended. Anyone may unlock, so neither is
 * sure to be a fault: a wait is reported once it has been suspect for a while, and the program goes on.
 *
 *     new, or a new holder --> suspect --PATIENCE--> reported
 *                               |   ^
 *                               v   |
 *                               sound
 *
 * A new wait counts as suspect without a check, so that brief contention costs no graph. A sound one can turn suspect
 * only through something that the keeper hears of, so it does not keep the keeper awake. */
#include "inspect/lock_watch.h"
#include "inspect/capture.h"
#include "inspect/lock_wording.h"
#include "inspect/stack_listing.h"
#include "sched/observer.h"
#include <unistd.h>
#include <weft/error.h>

/* Far longer than a lock takes to pass from task to task. The keeper's round adds up to a second. */
#define PATIENCE (3 * WEFT_SECOND)

static bool watching;

typedef struct review {
    weft_time now;
    weft__lock_graph graph;
    bool has_old_waits; /* seen before, with the same holder */
    bool has_new;
    bool unsettled;
} review;

void weft__watch_locks(bool wanted)
{
    watching = wanted;
}

static void note_holder(weft__lock_wait *wait, void *arg)
{
    review *all = arg;
    weft__identity holder = weft__load_relaxed(&wait->holder->identity);
    if (holder == wait->suspicion.holder) {
        all->has_old_waits |= holder != 0;
        return;
    }
    wait->suspicion = (weft__suspicion){.holder = holder, .since = all->now};
    all->unsettled = true;
}

static bool is_due(const review *all, const weft__lock_edge *edge)
{
    return edge->suspicion.holder == edge->holder && edge->suspicion.since &&
           all->now - edge->suspicion.since >= PATIENCE;
}

static void judge_cycle(review *all, weft__lock_edge *start)
{
    bool due = true, reported = true;
    weft__lock_edge *edge = start;
    do {
        due &= is_due(all, edge);
        reported &= edge->suspicion.reported;
    } while ((edge = edge->owner->wait) != start);
    if (!due || reported)
        return;
    all->has_new = true;
    do
        edge->is_new = edge->suspicion.reported = true;
    while ((edge = edge->owner->wait) != start);
}

/* Waits that begin on an orphaned lock after its report are not reported again. Returns the first edge of the next
 * lock. */
static weft__lock_edge *judge_lock(review *all, weft__lock_edge *first)
{
    bool due = false, reported = false;
    weft__lock_edge *end = first;
    for (; end < all->graph.edges + all->graph.count && end->lock == first->lock; end++) {
        due |= end->orphaned && is_due(all, end);
        reported |= end->orphaned && end->suspicion.reported;
    }
    for (weft__lock_edge *edge = first; edge < end && (due || reported); edge++) {
        edge->is_new = !reported;
        edge->suspicion.reported = true;
    }
    all->has_new |= due && !reported;
    return end;
}

static void remember(weft__lock_wait *wait, void *arg)
{
    review *all = arg;
    const weft__lock_edge *edge = weft__lock_graph_find(&all->graph, wait->purpose.object, wait->waiter);
    if (!edge || edge->holder != wait->suspicion.holder)
        return;
    bool suspect = edge->in_cycle || edge->orphaned;
    weft_time since = edge->suspicion.since ? edge->suspicion.since : all->now;
    wait->suspicion.since = suspect ? since : 0;
    wait->suspicion.reported = suspect && edge->suspicion.reported;
    all->unsettled |= suspect && !edge->suspicion.reported;
}

static bool is_new(const weft__snapshot_entry *entry, void *graph)
{
    const weft__lock_edge *edge = weft__lock_graph_find(graph, entry->object, entry->identity);
    return edge && edge->is_new;
}

/* False without memory. */
static bool report(weft__lock_graph *graph)
{
    weft__snapshot snapshot;
    weft__text text = {0};
    text.out_of_memory = weft__snapshot_take(&snapshot, PATIENCE / 2) != 0;
    weft__snapshot_filter(&snapshot, is_new, graph);
    if (!text.out_of_memory && snapshot.count) {
        weft__print_lock_faults(&text, &snapshot, "likely deadlock");
        weft__print_stacks(&text, &snapshot);
        weft__print(&text, "\nThe program goes on. WEFT_DEBUG=locks=off turns this report off.\n");
    }
    weft__snapshot_free(&snapshot);
    return weft__text_finish(&text, STDERR_FILENO) != -ENOMEM;
}

bool weft__review_lock_waits(weft_time now)
{
    review all = {.now = now};
    if (watching)
        weft__lock_waits_each(note_holder, &all);
    if (!all.has_old_waits)
        return all.unsettled;
    weft__stacks_freeze();
    bool has_memory = weft__lock_graph_take(&all.graph);
    weft__stacks_unfreeze();
    for (size_t i = 0; i < all.graph.count; i++)
        if (all.graph.edges[i].starts_cycle)
            judge_cycle(&all, &all.graph.edges[i]);
    for (size_t i = 0; i < all.graph.count;)
        i = (size_t)(judge_lock(&all, &all.graph.edges[i]) - all.graph.edges);
    if (all.has_new)
        has_memory = report(&all.graph);
    if (has_memory)
        weft__lock_waits_each(remember, &all);
    weft__lock_graph_free(&all.graph);
    return all.unsettled || !has_memory;
}
