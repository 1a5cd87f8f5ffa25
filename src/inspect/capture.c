/* Nothing is stopped for a snapshot. A parked fiber is read where it lies, and read again if it has run meanwhile.
 * Every pointer found that way is checked against its stack before it is followed. */
#include "inspect/capture.h"
#include "os/backtrace.h"
#include <stdlib.h>
#include <string.h>
#include <weft/error.h>
#include <weft/runtime.h>

enum {
    ATTEMPTS = 4,    /* a fiber that ran during this many reads counts as running */
    EXTRA_ROOM = 16, /* for threads that park between the count and the copy */
};

typedef struct placement {
    const weft__fiber *fiber;
    weft__thread *thread;
} placement;

/* Both lists are sorted by fiber. */
typedef struct survey {
    weft__snapshot *snapshot;
    weft__raw_entry *parked;
    size_t parked_count;
    placement *placements; /* fibers that are on threads */
    size_t placement_count;
} survey;

static void note_fiber(weft__raw_entry *seen, const weft__fiber *copy)
{
    seen->entry.id = copy->id;
    seen->entry.identity = weft__task_identity(seen->entry.fiber, copy);
    seen->entry.is_users_task = copy->runs_users_task;
    seen->entry.function = copy->runs_users_task ? (uintptr_t)copy->function : 0;
    seen->entry.site = copy->task.site ? (uintptr_t)copy->task.site - 1 : 0;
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
    if (fiber && (uintptr_t)from - (uintptr_t)fiber->stack.low > fiber->coroutine.size - size)
        return __sanitizer_start_switch_fiber && weft__copy_if_mapped(to, from, size);
    weft__racy_copy(to, from, size);
    return true;
}

/* `copy` is that of a parked fiber, or NULL for a parked thread, whose waiter cannot go away. */
static void note_wait(weft__raw_entry *seen, const weft__waiter *waiter, const weft__fiber *copy)
{
    weft__waiter read;
    seen->entry.activity = WEFT__RUNNABLE;
    if (!copy_from_stack(&read, waiter, sizeof read, copy) || !read.purpose.reason ||
        (unsigned)read.purpose.reason >= WEFT__REASONS)
        return;
    if (read.claimed) {
        seen->entry.woken_from = read.purpose.reason;
        return;
    }
    seen->entry.activity = WEFT__WAITING;
    seen->entry.reason = read.purpose.reason;
    seen->entry.object = read.purpose.object;
    weft__origins origins = {read.purpose.origin != NULL, {read.purpose.origin}};
    if (read.purpose.reason == WEFT__TO_SELECT && !copy_from_stack(&origins, read.purpose.origin, sizeof origins, copy))
        return;
    for (size_t i = 0; i < origins.count && i < sizeof origins.at / sizeof origins.at[0]; i++)
        seen->origins[seen->origin_count++] = (uintptr_t)origins.at[i] - 1;
}

static bool is_wanted(const weft__snapshot *snapshot, const weft__snapshot_entry *entry)
{
    return !snapshot->least_wait || (weft__is_timed(entry) && entry->waited >= snapshot->least_wait);
}

static void capture_parked_thread(weft__snapshot *snapshot, const weft__parked_thread *parked, weft__raw_entry *seen)
{
    *seen = (weft__raw_entry){.entry = {.count = 1,
                                        .is_thread = !parked->fiber,
                                        .id = (uint64_t)parked->id,
                                        .fiber = parked->fiber,
                                        .identity = (weft__identity)parked->id,
                                        .waited = snapshot->now - parked->since}};
    if (parked->fiber)
        note_fiber(seen, parked->fiber);
    note_wait(seen, parked->waiter, NULL);
    seen->depth = weft__unwind(snapshot->map, parked->at, 0, UINTPTR_MAX, seen->frames);
}

static int compare_parked(const void *left, const void *right)
{
    const weft__raw_entry *a = left, *b = right;
    WEFT__COMPARE_BY(a, b, entry.fiber);
    return 0;
}

static void capture_parked_threads(survey *all)
{
    size_t room = weft__parked_threads.count + EXTRA_ROOM;
    all->parked = malloc(room * sizeof *all->parked);
    all->snapshot->out_of_memory |= !all->parked;
    if (!all->parked || weft__simulated())
        return;
    weft__enter_and_lock(&weft__parked_threads.lock);
    WEFT__EACH (link, &weft__parked_threads.all)
        if (all->parked_count < room)
            capture_parked_thread(all->snapshot, WEFT__CONTAINER_OF(link, weft__parked_thread, link),
                                  &all->parked[all->parked_count++]);
    weft__unlock_and_leave(&weft__parked_threads.lock);
    qsort(all->parked, all->parked_count, sizeof *all->parked, compare_parked);
    for (size_t i = 0; i < all->parked_count; i++)
        if (is_wanted(all->snapshot, &all->parked[i].entry))
            weft__snapshot_add(all->snapshot, &all->parked[i]);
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

/* The thread that runs the fiber, or NULL. The sorted list finds blocked fibers quickly, of which there can be
 * thousands. */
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

static void capture_running(const survey *all, const weft__fiber *copy, weft__raw_entry *seen)
{
    weft__snapshot *snapshot = all->snapshot;
    seen->entry.activity = WEFT__RUNNING;
    seen->entry.is_caller = seen->entry.fiber == weft__current_fiber();
    if (seen->entry.is_caller) {
        weft__capture_stack(snapshot, seen, weft__registers_here(), copy);
        return;
    }
    weft__thread *thread = thread_of(all, seen->entry.fiber);
    weft_time still_since = thread ? thread->still_since : 0;
    seen->entry.waited = still_since ? snapshot->now - still_since : 0;
    if (thread && (!snapshot->least_wait || seen->entry.waited >= snapshot->least_wait))
        weft__capture_thread(snapshot, thread, copy, seen);
}

static void capture_parked_fiber(weft__snapshot *snapshot, const weft__fiber *copy, weft__raw_entry *seen)
{
    seen->entry.activity = WEFT__RUNNABLE;
    seen->entry.waited = snapshot->now - copy->waiting_since;
    if (copy->waiter)
        note_wait(seen, copy->waiter, copy);
    uintptr_t sp = (uintptr_t)copy->coroutine.sp;
    if (is_wanted(snapshot, &seen->entry) && sp - (uintptr_t)copy->stack.low < copy->coroutine.size)
        weft__capture_stack(snapshot, seen, weft__registers_at_switch(sp), copy);
}

static void capture_fiber(const weft__stack *stack, void *arg)
{
    survey *all = arg;
    weft__snapshot *snapshot = all->snapshot;
    const weft__fiber *fiber = weft__fiber_on(stack);
    const weft__raw_entry fresh = {.entry = {.count = 1, .fiber = fiber}};
    if (bsearch(&fresh, all->parked, all->parked_count, sizeof fresh, compare_parked))
        return;
    weft__raw_entry seen;
    for (int attempt = 1;; attempt++) {
        weft__fiber copy;
        copy_fiber(&copy, fiber);
        if (!copy.id || copy.finished || copy.simulation != weft__simulated())
            return;
        copy.stack = *stack;
        copy.coroutine.size = (size_t)((const char *)fiber - stack->low);
        seen = fresh;
        note_fiber(&seen, &copy);
        if (copy.on_cpu || attempt == ATTEMPTS) {
            capture_running(all, &copy, &seen);
            break;
        }
        capture_parked_fiber(snapshot, &copy, &seen);
        if (is_unchanged(fiber, &copy))
            break;
    }
    if (is_wanted(snapshot, &seen.entry))
        weft__snapshot_add(snapshot, &seen);
}

static void capture_all(weft__snapshot *snapshot)
{
    survey all = {.snapshot = snapshot};
    capture_parked_threads(&all);
    list_placements(&all);
    if (all.parked && all.placements)
        weft__stacks_each(capture_fiber, &all);
    free(all.parked);
    free(all.placements);
    if (!snapshot->least_wait && !weft__simulated())
        weft__capture_unstarted(snapshot);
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
        capture_all(snapshot);
        weft__stacks_unfreeze();
    }
    weft_unpin();
    if (simulation)
        simulation->switch_one_in = switch_one_in;
    return !snapshot->map || snapshot->out_of_memory ? -ENOMEM : 0;
}
