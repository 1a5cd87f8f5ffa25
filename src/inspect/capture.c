/* Nothing is stopped for a look. A parked fiber is read as it lies, and read again if it has run meanwhile; every
 * pointer found that way is checked against its stack before it is followed. */
#include "inspect/capture.h"
#include "os/backtrace.h"
#include <stdlib.h>
#include <string.h>
#include <weft/error.h>
#include <weft/runtime.h>

enum { ATTEMPTS = 4, LATECOMERS = 16 };

typedef struct placement {
    const weft__fiber *fiber;
    weft__thread *thread;
} placement;

/* Both lists are sorted by fiber. */
typedef struct survey {
    weft__snapshot *snapshot;
    weft__glimpse *sleepers;
    size_t sleeper_count;
    placement *placements; /* fibers that are on threads */
    size_t placement_count;
} survey;

static void note_fiber(weft__glimpse *seen, const weft__fiber *copy)
{
    seen->sighting.id = copy->id;
    seen->sighting.identity = weft__task_identity(seen->sighting.fiber, copy);
    seen->sighting.is_users_task = copy->runs_users_task;
    seen->sighting.function = copy->runs_users_task ? (uintptr_t)copy->function : 0;
    seen->sighting.site = copy->task.site ? (uintptr_t)copy->task.site - 1 : 0;
    memcpy(seen->name, copy->name, sizeof seen->name);
}

/* `stops` is read first, and changes whenever the fiber has run. That makes is_unchanged() cover the whole copy. */
static void copy_fiber(weft__fiber *copy, const weft__fiber *fiber)
{
    weft__fiber earlier;
    weft__racy_copy(&earlier, fiber, sizeof earlier);
    weft__racy_copy(copy, fiber, sizeof *copy);
    copy->stops = earlier.stops;
    copy->id = earlier.id;
}

static bool is_unchanged(const weft__fiber *fiber, const weft__fiber *copy)
{
    weft__fiber now;
    weft__racy_copy(&now, fiber, sizeof now);
    return !now.on_cpu && now.stops == copy->stops && now.id == copy->id;
}

/* Copies what lies at `from`, if that is on the stack of `fiber` or there is no fiber to check against. */
static bool copy_from_stack(void *to, const void *from, size_t size, const weft__fiber *fiber)
{
    if ((uintptr_t)from % sizeof(uintptr_t))
        return false;
    /* AddressSanitizer keeps local variables off the stack, in memory that may be gone. */
    if (fiber && (uintptr_t)from - (uintptr_t)fiber->stack.low > fiber->flow.size - size)
        return __sanitizer_start_switch_fiber && weft__copy_if_mapped(to, from, size);
    weft__racy_copy(to, from, size);
    return true;
}

/* `copy` is that of a parked fiber, or NULL for a sleeper, whose waiter cannot go away. */
static void note_wait(weft__glimpse *seen, const weft__waiter *waiter, const weft__fiber *copy)
{
    weft__waiter read;
    seen->sighting.activity = WEFT__RUNNABLE;
    if (!copy_from_stack(&read, waiter, sizeof read, copy) || !read.purpose.reason ||
        (unsigned)read.purpose.reason >= WEFT__REASONS)
        return;
    if (read.claimed) {
        seen->sighting.woken_from = read.purpose.reason;
        return;
    }
    seen->sighting.activity = WEFT__WAITING;
    seen->sighting.reason = read.purpose.reason;
    seen->sighting.object = read.purpose.object;
    weft__origins origins = {read.purpose.origin != NULL, {read.purpose.origin}};
    if (read.purpose.reason == WEFT__TO_SELECT && !copy_from_stack(&origins, read.purpose.origin, sizeof origins, copy))
        return;
    for (size_t i = 0; i < origins.count && i < sizeof origins.at / sizeof origins.at[0]; i++)
        seen->origins[seen->origin_count++] = (uintptr_t)origins.at[i] - 1;
}

static bool is_wanted(const weft__snapshot *snapshot, const weft__sighting *sighting)
{
    return !snapshot->least_wait || (weft__is_timed(sighting) && sighting->waited >= snapshot->least_wait);
}

static void look_at_sleeper(weft__snapshot *snapshot, const weft__sleeper *sleeper, weft__glimpse *seen)
{
    *seen = (weft__glimpse){.sighting = {.count = 1,
                                         .is_thread = !sleeper->fiber,
                                         .id = (uint64_t)sleeper->id,
                                         .fiber = sleeper->fiber,
                                         .identity = (weft__identity)sleeper->id,
                                         .waited = snapshot->now - sleeper->since}};
    if (sleeper->fiber)
        note_fiber(seen, sleeper->fiber);
    note_wait(seen, sleeper->waiter, NULL);
    seen->depth = weft__unwind(snapshot->map, sleeper->at, 0, UINTPTR_MAX, seen->frames);
}

static int compare_sleepers(const void *left, const void *right)
{
    const weft__glimpse *a = left, *b = right;
    WEFT__COMPARE_BY(a, b, sighting.fiber);
    return 0;
}

static void look_at_sleepers(survey *all)
{
    size_t room = weft__sleepers.count + LATECOMERS;
    all->sleepers = malloc(room * sizeof *all->sleepers);
    all->snapshot->out_of_memory |= !all->sleepers;
    if (!all->sleepers || weft__simulated())
        return;
    weft__acquire(&weft__sleepers.lock);
    WEFT__EACH (link, &weft__sleepers.all)
        if (all->sleeper_count < room)
            look_at_sleeper(all->snapshot, WEFT__OWNER(link, weft__sleeper, link),
                            &all->sleepers[all->sleeper_count++]);
    weft__release(&weft__sleepers.lock);
    qsort(all->sleepers, all->sleeper_count, sizeof *all->sleepers, compare_sleepers);
    for (size_t i = 0; i < all->sleeper_count; i++)
        if (is_wanted(all->snapshot, &all->sleepers[i].sighting))
            weft__snapshot_add(all->snapshot, &all->sleepers[i]);
}

static int compare_placements(const void *left, const void *right)
{
    const placement *a = left, *b = right;
    WEFT__COMPARE_BY(a, b, fiber);
    return 0;
}

static void list_placements(survey *all)
{
    weft__thread *newest = weft__threads();
    all->placements = malloc((newest ? newest->index + 1 : 1) * sizeof *all->placements);
    all->snapshot->out_of_memory |= !all->placements;
    if (!all->placements)
        return;
    for (weft__thread *thread = newest; thread; thread = thread->older)
        all->placements[all->placement_count++] = (placement){weft__load_relaxed(&thread->fiber), thread};
    qsort(all->placements, all->placement_count, sizeof *all->placements, compare_placements);
}

/* Or NULL. The list serves for those that stay put, of which there can be thousands. */
static weft__thread *thread_of(const survey *all, const weft__fiber *fiber)
{
    const placement key = {.fiber = fiber};
    const placement *listed = bsearch(&key, all->placements, all->placement_count, sizeof key, compare_placements);
    if (listed && weft__load_relaxed(&listed->thread->fiber) == fiber)
        return listed->thread;
    weft__thread *thread = weft__threads();
    while (thread && weft__load_relaxed(&thread->fiber) != fiber)
        thread = thread->older;
    return thread;
}

static void look_at_running(const survey *all, const weft__fiber *copy, weft__glimpse *seen)
{
    weft__snapshot *snapshot = all->snapshot;
    seen->sighting.activity = WEFT__RUNNING;
    seen->sighting.is_caller = seen->sighting.fiber == weft__current_fiber();
    if (seen->sighting.is_caller) {
        weft__glimpse_stack(snapshot, seen, weft__registers_here(), copy);
        return;
    }
    weft__thread *thread = thread_of(all, seen->sighting.fiber);
    weft_time still_since = thread ? thread->still_since : 0;
    seen->sighting.waited = still_since ? snapshot->now - still_since : 0;
    if (thread && (!snapshot->least_wait || seen->sighting.waited >= snapshot->least_wait))
        weft__look_at_thread(snapshot, thread, copy, seen);
}

static void look_at_parked(weft__snapshot *snapshot, const weft__fiber *copy, weft__glimpse *seen)
{
    seen->sighting.activity = WEFT__RUNNABLE;
    seen->sighting.waited = snapshot->now - copy->waiting_since;
    if (copy->waiter)
        note_wait(seen, copy->waiter, copy);
    uintptr_t sp = (uintptr_t)copy->flow.sp;
    if (is_wanted(snapshot, &seen->sighting) && sp - (uintptr_t)copy->stack.low < copy->flow.size)
        weft__glimpse_stack(snapshot, seen, weft__registers_at_switch(sp), copy);
}

static void look_at_fiber(const weft__stack *stack, void *arg)
{
    survey *all = arg;
    weft__snapshot *snapshot = all->snapshot;
    const weft__fiber *fiber = weft__fiber_on(stack);
    const weft__glimpse fresh = {.sighting = {.count = 1, .fiber = fiber}};
    if (bsearch(&fresh, all->sleepers, all->sleeper_count, sizeof fresh, compare_sleepers))
        return;
    weft__glimpse seen;
    for (int attempt = 1;; attempt++) {
        weft__fiber copy;
        copy_fiber(&copy, fiber);
        if (!copy.id || copy.finished || copy.simulation != weft__simulated())
            return;
        copy.stack = *stack;
        copy.flow.size = (size_t)((const char *)fiber - stack->low);
        seen = fresh;
        note_fiber(&seen, &copy);
        if (copy.on_cpu || attempt == ATTEMPTS) {
            look_at_running(all, &copy, &seen);
            break;
        }
        look_at_parked(snapshot, &copy, &seen);
        if (is_unchanged(fiber, &copy))
            break;
    }
    if (is_wanted(snapshot, &seen.sighting))
        weft__snapshot_add(snapshot, &seen);
}

static void look_at_all(weft__snapshot *snapshot)
{
    survey all = {.snapshot = snapshot};
    look_at_sleepers(&all);
    list_placements(&all);
    if (all.sleepers && all.placements)
        weft__stacks_each(look_at_fiber, &all);
    free(all.sleepers);
    free(all.placements);
    if (!snapshot->least_wait && !weft__simulated())
        weft__look_at_unstarted(snapshot);
}

int weft__snapshot_take(weft__snapshot *snapshot, weft_duration least_wait)
{
    /* Pinned, because the stacks are frozen with a pthread lock. For the same reason a simulation must not switch; nor
     * may it draw numbers, since how many would depend on the rest of the process. */
    weft__simulation *simulation = weft__simulated();
    uint32_t switch_one_in = simulation ? simulation->switch_one_in : 0;
    if (simulation)
        simulation->switch_one_in = 0;
    weft_pin();
    *snapshot = (weft__snapshot){.map = weft__code_map_open(), .now = weft_now(), .least_wait = least_wait};
    if (snapshot->map) {
        weft__stacks_freeze();
        snapshot->out_of_memory = !weft__lock_graph_take(&snapshot->locks);
        look_at_all(snapshot);
        weft__stacks_unfreeze();
    }
    weft_unpin();
    if (simulation)
        simulation->switch_one_in = switch_one_in;
    return !snapshot->map || snapshot->out_of_memory ? -ENOMEM : 0;
}
