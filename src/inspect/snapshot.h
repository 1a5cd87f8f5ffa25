/* A record of every fiber, unstarted task and parked thread, taken while the program runs on (capture.h). Each entry is
 * consistent in itself, but they are not all from the same instant. Dumps, profiles and reports are different ways to
 * print a snapshot. */
#ifndef WEFT_INSPECT_SNAPSHOT_H
#define WEFT_INSPECT_SNAPSHOT_H

#include "inspect/code_list.h"
#include "inspect/compare.h"
#include "inspect/lock_graph.h"
#include "os/backtrace.h"
#include "sched/park.h"

typedef enum weft__activity {
    WEFT__WAITING,
    WEFT__BLOCKED, /* in a system call */
    WEFT__IN_PTHREAD_LOCK,
    WEFT__RUNNING,
    WEFT__PREEMPTED,
    WEFT__RUNNABLE,
    WEFT__UNSTARTED,
} weft__activity;

typedef struct weft__snapshot_entry {
    size_t count; /* more than 1 only for unstarted tasks */
    weft__activity activity;
    bool is_thread, is_users_task, is_caller;
    uint64_t id; /* the fiber's, or the kernel's for a thread */
    char *name;  /* or NULL */
    uintptr_t function, site;
    const weft__code_list *stack;
    const weft__fiber *fiber; /* only to compare */
    weft__identity identity;
    weft__reason woken_from; /* if its wait has ended, and it has yet to run */

    /* While it waits or is blocked. */
    weft__reason reason;
    const void *object;
    const weft__code_list *origins;
    weft_duration waited;
    const weft__lock_edge *edge; /* if it waits for one of weft's locks */
    pid_t holding_thread;        /* of the pthread mutex, or 0 */
    uint64_t holding_fiber;      /* the id of the one on that thread, or 0 */
} weft__snapshot_entry;

/* Whether `waited` says how long it has stood still. For a blocked fiber only WEFT_DEBUG=stuck finds that out. */
static inline bool weft__is_timed(const weft__snapshot_entry *entry)
{
    bool blocked = entry->activity == WEFT__BLOCKED || entry->activity == WEFT__IN_PTHREAD_LOCK;
    return entry->activity == WEFT__WAITING || (blocked && entry->waited);
}

typedef struct weft__snapshot {
    weft__snapshot_entry *entries;
    size_t count, capacity;
    weft__code_map *map;
    weft__code_lists lists;
    weft__lock_graph locks;
    weft_time now;
    weft_duration least_wait;
    bool out_of_memory;
} weft__snapshot;

/* An entry with its parts inline, since it may be made under a lock that forbids malloc. */
typedef struct weft__raw_entry {
    weft__snapshot_entry entry;
    char name[WEFT__NAME_SIZE];
    size_t depth, origin_count;
    uintptr_t frames[WEFT__MAX_FRAMES];
    uintptr_t origins[sizeof((weft__origins *)0)->at / sizeof(void *)];
} weft__raw_entry;

void weft__snapshot_add(weft__snapshot *snapshot, weft__raw_entry *seen);

void weft__snapshot_free(weft__snapshot *snapshot);

/* Drops the entries that `wanted` refuses. */
void weft__snapshot_filter(weft__snapshot *snapshot, bool (*wanted)(const weft__snapshot_entry *entry, void *arg),
                           void *arg);

/* A run of sorted entries that compare equal. */
typedef struct weft__entry_group {
    const weft__snapshot_entry *first, *longest; /* the latter by `waited` */
    size_t entries, total;
} weft__entry_group;

/* Sorts the entries, and returns their groups, the largest first, for the caller to free. NULL without memory. */
weft__entry_group *weft__snapshot_group(weft__snapshot *snapshot,
                                        int (*compare)(const weft__snapshot_entry *a, const weft__snapshot_entry *b),
                                        size_t *count);

#endif
