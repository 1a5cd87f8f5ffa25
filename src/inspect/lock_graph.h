/* Who waits for which lock, and who holds that. It is read while the program runs on, so a cycle may be a passing one.
 */
#ifndef WEFT_INSPECT_LOCK_GRAPH_H
#define WEFT_INSPECT_LOCK_GRAPH_H

#include "sync/holder.h"

/* A task or thread that holds a lock which somebody waits for. */
typedef struct weft__lock_owner {
    weft__identity identity;
    bool lives;
    uint64_t id; /* the fiber's, or the kernel's for a thread */
    char name[WEFT__NAME_SIZE];
    struct weft__lock_edge *wait; /* its own, or NULL */
    size_t walk;                  /* of the search for cycles, which came by first */
} weft__lock_owner;

/* One wait. */
typedef struct weft__lock_edge {
    const void *lock;
    weft__identity waiter, holder;
    weft__reason reason;
    const void *site;        /* where the holder took the lock, or NULL */
    weft__lock_owner *owner; /* the holder, or NULL if it is unknown */
    bool orphaned;           /* the holder has ended */
    bool in_cycle, starts_cycle;
    weft__suspicion suspicion;
    bool is_new; /* for lock_watch.c */
} weft__lock_edge;

typedef struct weft__lock_graph {
    weft__lock_edge *edges; /* those of one lock are neighbours */
    size_t count, capacity;
    weft__lock_owner *owners;
    size_t owner_count;
} weft__lock_graph;

/* The stacks must be frozen. False without memory; free the graph in either case. */
bool weft__lock_graph_take(weft__lock_graph *graph);
void weft__lock_graph_free(weft__lock_graph *graph);

/* Or NULL. */
weft__lock_edge *weft__lock_graph_find(const weft__lock_graph *graph, const void *lock, weft__identity waiter);

#endif
