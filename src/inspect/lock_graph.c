#include "inspect/lock_graph.h"
#include "inspect/compare.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { EXTRA_ROOM = 64 }; /* room for waits that begin between the count and the copy */

static void count_wait(weft__lock_wait *wait, void *arg)
{
    (void)wait;
    ((weft__lock_graph *)arg)->capacity++;
}

static void add_edge(weft__lock_wait *wait, void *arg)
{
    weft__lock_graph *graph = arg;
    if (graph->count < graph->capacity)
        graph->edges[graph->count++] = (weft__lock_edge){.lock = wait->purpose.object,
                                                         .waiter = wait->waiter,
                                                         .holder = weft__load_relaxed(&wait->holder->identity),
                                                         .reason = wait->purpose.reason,
                                                         .site = weft__load_relaxed(&wait->holder->site),
                                                         .suspicion = wait->suspicion};
}

static int compare_edges(const void *left, const void *right)
{
    const weft__lock_edge *a = left, *b = right;
    WEFT__COMPARE_BY(a, b, lock);
    WEFT__COMPARE_BY(a, b, waiter);
    return 0;
}

weft__lock_edge *weft__lock_graph_find(const weft__lock_graph *graph, const void *lock, weft__identity waiter)
{
    const weft__lock_edge key = {.lock = lock, .waiter = waiter};
    return graph->count ? bsearch(&key, graph->edges, graph->count, sizeof key, compare_edges) : NULL;
}

/* An owner begins with its identity, so a bare one serves as a key. */
static int compare_identities(const void *left, const void *right)
{
    weft__identity a = *(const weft__identity *)left, b = *(const weft__identity *)right;
    return (a > b) - (a < b);
}

static int compare_fibers(const void *fiber, const void *owner)
{
    uintptr_t a = (uintptr_t)fiber, b = ((const weft__lock_owner *)owner)->identity >> WEFT__TASK_BITS;
    return (a > b) - (a < b);
}

static weft__lock_owner *find_owner(const weft__lock_graph *graph, weft__identity identity)
{
    return bsearch(&identity, graph->owners, graph->owner_count, sizeof *graph->owners, compare_identities);
}

static void list_owners(weft__lock_graph *graph)
{
    size_t listed = 0;
    for (const weft__lock_edge *edge = graph->edges; edge < graph->edges + graph->count; edge++)
        if (edge->holder && (!listed || graph->owners[listed - 1].identity != edge->holder))
            graph->owners[listed++].identity = edge->holder;
    qsort(graph->owners, listed, sizeof *graph->owners, compare_identities);
    for (size_t i = 0; i < listed; i++)
        if (!i || graph->owners[i].identity != graph->owners[i - 1].identity)
            graph->owners[graph->owner_count++].identity = graph->owners[i].identity;
}

static void note_living(weft__lock_owner *owner, const weft__fiber *copy)
{
    if (!owner)
        return;
    owner->lives = true;
    owner->id = copy->id;
    memcpy(owner->name, copy->name, sizeof owner->name - 1);
}

/* Of a million fibers, only those that may be owners are touched. */
static void look_for_owner(const weft__stack *stack, void *arg)
{
    weft__lock_graph *graph = arg;
    const weft__fiber *fiber = weft__fiber_on(stack);
    if (!bsearch(fiber, graph->owners, graph->owner_count, sizeof *graph->owners, compare_fibers))
        return;
    weft__fiber copy;
    weft__racy_copy(&copy, fiber, sizeof copy);
    if (!copy.id || copy.finished)
        return;
    weft__identity task = weft__task_identity(fiber, &copy);
    note_living(find_owner(graph, task), &copy);
    note_living(find_owner(graph, weft__fiber_identity(task)), &copy);
}

static void find_live_owners(weft__lock_graph *graph)
{
    weft__lock_owner *owner = graph->owners, *end = owner + graph->owner_count;
    for (; owner < end && weft__is_thread(owner->identity); owner++) {
        pid_t id = weft__thread_id_of(owner->identity);
        owner->id = (uint64_t)id;
        owner->lives = syscall(SYS_tgkill, (long)getpid(), (long)id, 0L) == 0 || errno != ESRCH;
    }
    if (owner < end)
        weft__stacks_each(look_for_owner, graph);
}

/* A holder that is gone may have unlocked in good order since it was read, so the lock must still name it. */
static void check_for_orphan(weft__lock_wait *wait, void *graph)
{
    weft__lock_edge *edge = weft__lock_graph_find(graph, wait->purpose.object, wait->waiter);
    if (edge && edge->owner && !edge->owner->lives)
        edge->orphaned = weft__load_relaxed(&wait->holder->identity) == edge->holder;
}

/* When a task waits, so does the fiber that runs it, which may hold locks of its own. */
static void note_wait(const weft__lock_graph *graph, weft__lock_edge *edge)
{
    weft__lock_owner *waiter = find_owner(graph, edge->waiter);
    if (waiter)
        waiter->wait = edge;
    waiter = weft__is_thread(edge->waiter) ? NULL : find_owner(graph, weft__fiber_identity(edge->waiter));
    if (waiter)
        waiter->wait = edge;
}

static weft__lock_owner *awaited_by(const weft__lock_owner *owner)
{
    return owner->wait ? owner->wait->owner : NULL;
}

/* Each waits for one holder at most, so a walk that returns to an owner that it has visited has found a cycle. */
static void find_cycles(weft__lock_graph *graph)
{
    for (size_t walk = 1; walk <= graph->owner_count; walk++) {
        weft__lock_owner *at = &graph->owners[walk - 1];
        for (; at && !at->walk; at = awaited_by(at))
            at->walk = walk;
        if (!at || at->walk != walk)
            continue;
        at->wait->starts_cycle = true;
        for (; !at->wait->in_cycle; at = at->wait->owner)
            at->wait->in_cycle = true;
    }
}

bool weft__lock_graph_take(weft__lock_graph *graph)
{
    *graph = (weft__lock_graph){0};
    weft__lock_waits_each(count_wait, graph);
    if (!graph->capacity)
        return true;
    graph->capacity += EXTRA_ROOM;
    graph->edges = calloc(graph->capacity, sizeof *graph->edges);
    graph->owners = calloc(graph->capacity, sizeof *graph->owners);
    if (!graph->edges || !graph->owners)
        return false;
    weft__lock_waits_each(add_edge, graph);
    qsort(graph->edges, graph->count, sizeof *graph->edges, compare_edges);
    list_owners(graph);
    find_live_owners(graph);
    for (weft__lock_edge *edge = graph->edges; edge < graph->edges + graph->count; edge++) {
        edge->owner = find_owner(graph, edge->holder);
        note_wait(graph, edge);
    }
    weft__lock_waits_each(check_for_orphan, graph);
    find_cycles(graph);
    return true;
}

void weft__lock_graph_free(weft__lock_graph *graph)
{
    free(graph->edges);
    free(graph->owners);
}
