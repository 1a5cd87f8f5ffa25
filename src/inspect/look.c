/* Nothing is stopped for a look. A parked fiber is read as it lies, and read again if it has run meanwhile; every
 * pointer found that way is checked against its stack before it is followed. */
#include "inspect/look.h"
#include "sync/mutex.h"
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

enum { ATTEMPTS = 4, LATECOMERS = 16 };

typedef struct survey {
    weft__snapshot *snapshot;
    weft__glimpse *sleepers; /* sorted by identity */
    size_t sleeper_count;
} survey;

static void note_fiber(weft__glimpse *seen, const weft__fiber *copy)
{
    seen->sighting.id = copy->id;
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

/* AddressSanitizer keeps local variables off the stack, in memory that may be gone. The kernel reads that safely. */
static bool copy_from_fake_stack(void *to, const void *from, size_t size)
{
    struct iovec local = {to, size}, remote = {(void *)from, size};
    return __sanitizer_start_switch_fiber &&
           syscall(SYS_process_vm_readv, (long)gettid(), &local, 1L, &remote, 1L, 0L) == (long)size;
}

/* Copies what lies at `from`, if that is on the stack of `fiber` or there is no fiber to check against. */
static bool copy_from_stack(void *to, const void *from, size_t size, const weft__fiber *fiber)
{
    if ((uintptr_t)from % sizeof(uintptr_t))
        return false;
    if (fiber && (uintptr_t)from - (uintptr_t)fiber->stack.low > fiber->flow.size - size)
        return copy_from_fake_stack(to, from, size);
    weft__racy_copy(to, from, size);
    return true;
}

/* The mutex exists while its waiter waits, and a waiter must pass the turnstile to leave. */
static void note_holder(weft__glimpse *seen, const weft__waiter *waiter, const weft__fiber *copy)
{
    const weft__mutex *mutex = seen->sighting.object;
    weft__waiter still;
    weft__acquire(weft__mutex_turnstile(mutex));
    if (copy_from_stack(&still, waiter, sizeof still, copy) && !still.claimed &&
        (!copy || is_unchanged(seen->sighting.identity, copy)))
        weft__racy_copy(&seen->sighting.holder, (const void *)&mutex->holder, sizeof seen->sighting.holder);
    weft__release(weft__mutex_turnstile(mutex));
}

/* `copy` is that of a parked fiber, or NULL for a sleeper, whose waiter cannot go away. */
static void note_wait(weft__glimpse *seen, const weft__waiter *waiter, const weft__fiber *copy)
{
    weft__waiter read;
    seen->sighting.activity = WEFT__RUNNABLE;
    if (!copy_from_stack(&read, waiter, sizeof read, copy) || read.claimed || !read.purpose.reason ||
        (unsigned)read.purpose.reason >= WEFT__REASONS)
        return;
    seen->sighting.activity = WEFT__WAITING;
    seen->sighting.reason = read.purpose.reason;
    seen->sighting.object = read.purpose.object;
    weft__origins origins = {read.purpose.origin != NULL, {read.purpose.origin}};
    if (read.purpose.reason == WEFT__TO_SELECT && !copy_from_stack(&origins, read.purpose.origin, sizeof origins, copy))
        return;
    for (size_t i = 0; i < origins.count && i < sizeof origins.at / sizeof origins.at[0]; i++)
        seen->origins[seen->origin_count++] = (uintptr_t)origins.at[i] - 1;
    if (read.purpose.reason == WEFT__TO_LOCK)
        note_holder(seen, waiter, copy);
}

static bool is_wanted(const weft__snapshot *snapshot, const weft__sighting *sighting)
{
    return !snapshot->least_wait || (sighting->activity == WEFT__WAITING && sighting->waited >= snapshot->least_wait);
}

static void look_at_sleeper(weft__snapshot *snapshot, const weft__sleeper *sleeper, weft__glimpse *seen)
{
    *seen = (weft__glimpse){.sighting = {.count = 1,
                                         .is_thread = !sleeper->fiber,
                                         .id = (uint64_t)sleeper->id,
                                         .identity = sleeper->identity,
                                         .waited = snapshot->now - sleeper->since}};
    if (sleeper->fiber)
        note_fiber(seen, sleeper->fiber);
    note_wait(seen, sleeper->waiter, NULL);
    seen->depth = weft__unwind(snapshot->map, sleeper->at, 0, UINTPTR_MAX, seen->frames);
}

static int compare_identities(const void *left, const void *right)
{
    const weft__glimpse *a = left, *b = right;
    WEFT__COMPARE_BY(a, b, sighting.identity);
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
    qsort(all->sleepers, all->sleeper_count, sizeof *all->sleepers, compare_identities);
    for (size_t i = 0; i < all->sleeper_count; i++)
        if (is_wanted(all->snapshot, &all->sleepers[i].sighting))
            weft__snapshot_add(all->snapshot, &all->sleepers[i]);
}

static void look_at_running(weft__snapshot *snapshot, const weft__fiber *fiber, const weft__fiber *copy,
                            weft__glimpse *seen)
{
    seen->sighting.activity = WEFT__RUNNING;
    seen->sighting.is_caller = fiber == weft__current_fiber();
    if (seen->sighting.is_caller)
        weft__glimpse_stack(snapshot, seen, weft__registers_here(), copy);
    for (weft__thread *thread = weft__threads(); thread && !seen->sighting.is_caller; thread = thread->older)
        if (weft__load_relaxed(&thread->fiber) == fiber)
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
    const weft__glimpse fresh = {.sighting = {.count = 1, .identity = fiber}};
    if (bsearch(&fresh, all->sleepers, all->sleeper_count, sizeof fresh, compare_identities))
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
        if (copy.on_cpu && snapshot->least_wait)
            return;
        if (copy.on_cpu || attempt == ATTEMPTS) {
            look_at_running(snapshot, fiber, &copy, &seen);
            break;
        }
        look_at_parked(snapshot, &copy, &seen);
        if (is_unchanged(fiber, &copy))
            break;
    }
    if (is_wanted(snapshot, &seen.sighting))
        weft__snapshot_add(snapshot, &seen);
}

void weft__look_at_all(weft__snapshot *snapshot)
{
    survey all = {.snapshot = snapshot};
    look_at_sleepers(&all);
    if (all.sleepers)
        weft__stacks_each(look_at_fiber, &all);
    free(all.sleepers);
    if (!snapshot->least_wait && !weft__simulated())
        weft__look_at_unstarted(snapshot);
}
