/* The time spent in waits, by call site.
 *
 * While a profile is recorded, every turn begins on the scheduler stack. So a fiber's wait is counted there, as the
 * fiber is about to run again. A thread's wait is counted as it wakes. A snapshot at the stop adds the waits that are
 * still going on. Some end while that is taken, and may or may not be in it. Those are counted as they end, and listed
 * in `late`, so that the snapshot's entries for them are skipped. */
#include "inspect/capture.h"
#include "inspect/snapshot.h"
#include "inspect/wait_tally.h"
#include "os/backtrace.h"
#include "os/clock.h"
#include "os/memory.h"
#include "sched/observer.h"
#include "sched/runtime.h"
#include <stdlib.h>
#include <weft/debug.h>
#include <weft/error.h>

/* The record is mapped in advance, since waits are counted inside the runtime. Only the part in use takes memory. */
enum { SHARDS = 16, MAX_LATE = 1 << 24 };
enum { OFF, CHANGING, ON };

typedef struct record {
    weft_time began;
    _Atomic weft_time ended;
    _Atomic size_t late_count;
    uint64_t late[MAX_LATE]; /* as from key_of() */
    weft__wait_tally tallies[SHARDS];
} record;

/* Threads spread over the shards. The lock guards the map and the tally of the same index. */
typedef struct shard {
    _Alignas(WEFT__CACHE_LINE) weft__spinlock lock;
    weft__code_map *map; /* NULL while nothing is recorded */
} shard;

static _Atomic int state;
static record *waits;
static shard shards[SHARDS];

static uint64_t key_of(bool is_thread, uint64_t id)
{
    return id << 1 | is_thread;
}

static weft_duration recorded_part(weft_time since, weft_time until)
{
    return weft__earlier_of(until, waits->ended) - (since > waits->began ? since : waits->began);
}

/* `fiber` is NULL for a plain thread. `*since` moves on, or a snapshot could count the wait again. */
static void count_wait(size_t index, uint64_t key, const weft__fiber *fiber, const weft__waiter *waiter,
                       weft__registers at, weft_time *since)
{
    if (!(weft__load_relaxed(&weft__sched.tracing) & WEFT__TRACE_WAITS))
        return;
    weft__spin_lock(&shards[index].lock);
    weft_time now = weft__clock();
    if (shards[index].map && recorded_part(*since, now) > 0) {
        weft__wait_site site;
        site.reason = waiter->purpose.reason;
        site.task = fiber && fiber->runs_users_task ? (uintptr_t)fiber->function : 0;
        site.depth = weft__unwind(shards[index].map, at, fiber ? (uintptr_t)fiber->stack.low : 0,
                                  fiber ? (uintptr_t)fiber : UINTPTR_MAX, site.frames);
        weft__tally_add(&waits->tallies[index], &site, recorded_part(*since, now));
        size_t position = waits->ended == WEFT_FOREVER ? MAX_LATE : waits->late_count++;
        if (position < MAX_LATE)
            waits->late[position] = key;
        *since = now;
    }
    weft__spin_unlock(&shards[index].lock);
}

void weft__count_fiber_wait(const weft__thread *thread, weft__fiber *fiber)
{
    if (fiber->waiter && !thread->simulation)
        count_wait((size_t)(thread->proc - weft__procs) % SHARDS, key_of(false, fiber->id), fiber, fiber->waiter,
                   weft__registers_at_switch((uintptr_t)fiber->coroutine.sp), &fiber->waiting_since);
}

void weft__count_thread_wait(weft__parked_thread *parked)
{
    const weft__fiber *fiber = parked->fiber;
    if (!weft__simulated())
        count_wait((size_t)parked->id % SHARDS, key_of(!fiber, fiber ? fiber->id : (uint64_t)parked->id), fiber,
                   parked->waiter, parked->at, &parked->since);
}

/* It returns only once every count with the old map is complete. */
static void set_map(shard *of, weft__code_map *map)
{
    weft__enter_and_lock(&of->lock);
    weft__code_map *old = of->map;
    of->map = map;
    weft__unlock_and_leave(&of->lock);
    weft__code_map_close(old);
}

static void stop_counting(void)
{
    weft__sched.tracing &= (uint8_t)~WEFT__TRACE_WAITS;
    for (size_t i = 0; i < SHARDS; i++)
        set_map(&shards[i], NULL);
}

static void free_record(void)
{
    weft__unmap(waits, sizeof *waits);
    weft__runtime_users--;
    state = OFF;
}

int weft_wait_profile_start(void)
{
    if (weft__simulated())
        return -ENOTSUP;
    weft__start();
    int off = OFF;
    if (!atomic_compare_exchange_strong(&state, &off, CHANGING))
        return -EBUSY;
    waits = weft__map_sparse(sizeof *waits);
    if (!waits) {
        state = OFF;
        return -ENOMEM;
    }
    weft__runtime_users++;
    waits->ended = WEFT_FOREVER;
    waits->began = weft__clock();
    weft__sched.tracing |= WEFT__TRACE_WAITS;
    for (size_t i = 0; i < SHARDS; i++) {
        weft__code_map *map = weft__code_map_open();
        if (!map) {
            stop_counting();
            free_record();
            return -ENOMEM;
        }
        set_map(&shards[i], map);
    }
    state = ON;
    return 0;
}

static int compare_keys(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static void count_unfinished(const weft__snapshot *snapshot)
{
    size_t late = waits->late_count < MAX_LATE ? waits->late_count : MAX_LATE;
    qsort(waits->late, late, sizeof *waits->late, compare_keys);
    for (size_t i = 0; i < snapshot->count; i++) {
        const weft__snapshot_entry *each = &snapshot->entries[i];
        weft__reason reason = each->activity == WEFT__WAITING ? each->reason : each->woken_from;
        weft_duration waited = recorded_part(snapshot->now - each->waited, WEFT_FOREVER);
        uint64_t key = key_of(each->is_thread, each->id);
        if (!reason || waited <= 0 || bsearch(&key, waits->late, late, sizeof key, compare_keys))
            continue;
        weft__wait_site site = {.reason = reason, .task = each->function, .depth = each->stack->count};
        for (size_t frame = 0; frame < site.depth; frame++)
            site.frames[frame] = each->stack->at[frame];
        weft__tally_add(&waits->tallies[0], &site, waited);
    }
}

static int write_waits(int fd, weft__code_map *map)
{
    weft__pprof profile = {.map = map};
    weft__pprof_add_column(&profile, "waits", "count");
    weft__pprof_add_column(&profile, "delay", "nanoseconds");
    weft__pprof_set_duration(&profile, waits->ended - waits->began);
    for (size_t i = 0; i < SHARDS; i++)
        weft__tally_report(&waits->tallies[i], &profile);
    return weft__pprof_finish(&profile, fd);
}

int weft_wait_profile_stop(int fd)
{
    int on = ON;
    if (weft__simulated() || !atomic_compare_exchange_strong(&state, &on, CHANGING))
        return -EINVAL;
    waits->ended = weft__clock();
    /* A count that saw no end is not listed as late, so it must be complete before the snapshot. */
    for (size_t i = 0; i < SHARDS; i++) {
        weft__enter_and_lock(&shards[i].lock);
        weft__unlock_and_leave(&shards[i].lock);
    }
    weft__snapshot snapshot;
    int err = weft__snapshot_take(&snapshot, 0);
    stop_counting();
    if (!err) {
        count_unfinished(&snapshot);
        err = write_waits(fd, snapshot.map);
    }
    weft__snapshot_free(&snapshot);
    free_record();
    return err;
}
