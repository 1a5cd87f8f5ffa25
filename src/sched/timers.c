#include "sched/timers.h"
#include "os/clock.h"
#include "sched/sched.h"
#include "sched/wake.h"
#include <string.h>

/* The state changes under the heap's lock. */
enum { STOPPED, PENDING, FIRING, FIRING_LAST };

/* A search reads only the due time. Once that has passed, one thread goes through the listed heaps and works it out
 * anew. Cancelling a timer leaves it as it is: the next timer is usually later, and so need not wake the polling
 * thread. */
static struct {
    weft__mask listed;
    _Alignas(WEFT__CACHE_LINE) _Atomic weft_time due_before_forever; /* WEFT_FOREVER minus it, so zero means none */
} all;

static unsigned index_of(weft__timers *heap)
{
    return WEFT__CONTAINER_OF(heap, weft__proc, timers)->queue.index;
}

/* Sees to it that some thread looks at the timers by `when`. */
static void bring_forward(weft_time when)
{
    /* Sequentially consistent: either a thread that goes to sleep sees this, or weft__wake_by() sees that thread. */
    for (weft_time seen = all.due_before_forever; seen < WEFT_FOREVER - when && !weft__simulated();) {
        if (atomic_compare_exchange_weak(&all.due_before_forever, &seen, WEFT_FOREVER - when)) {
            weft__wake_by(when);
            return;
        }
    }
}

/* True if the timer is now the earliest. */
static bool insert(weft__timers *heap, weft__timer *timer, weft_time when)
{
    timer->when = when;
    weft__store_relaxed(&timer->state, PENDING);
    weft__heap_set(&heap->pending, &timer->in_heap, when);
    if (heap->pending.first != &timer->in_heap)
        return false;
    /* Sequentially consistent: either weft__all_timers_fire() sees these after its reset of the due time, or
     * bring_forward() sees that reset. */
    atomic_store(&heap->before_forever, WEFT_FOREVER - when);
    if (!heap->listed && !weft__simulated()) {
        heap->listed = true;
        weft__mask_add(&all.listed, index_of(heap));
    }
    return true;
}

static void take_out(weft__timers *heap, weft__timer *timer)
{
    weft__heap_set(&heap->pending, &timer->in_heap, WEFT_FOREVER);
    weft__store_relaxed(&heap->before_forever, WEFT_FOREVER - weft__heap_next(&heap->pending));
}

void weft__timer_start(weft__timer *timer, weft_time when)
{
    weft__thread *thread = weft__self();
    weft__timers *heap = &(thread ? thread->proc : weft__procs)->timers;
    timer->heap = heap;
    weft__spin_lock(&heap->lock);
    bool earliest = insert(heap, timer, when);
    weft__spin_unlock(&heap->lock);
    if (earliest)
        bring_forward(when);
}

bool weft__timer_cancel(weft__timer *timer)
{
    /* Acquire: pairs with the release at the end of a firing. */
    if (atomic_load_explicit(&timer->state, memory_order_acquire) == STOPPED)
        return false;
    weft__timers *heap = timer->heap;
    weft__spin_lock(&heap->lock);
    int state = weft__load_relaxed(&timer->state);
    if (state == PENDING) {
        take_out(heap, timer);
        weft__store_relaxed(&timer->state, STOPPED);
    } else if (state == FIRING) {
        weft__store_relaxed(&timer->state, FIRING_LAST);
    }
    weft__spin_unlock(&heap->lock);
    return state == PENDING;
}

bool weft__timer_stop(weft__timer *timer)
{
    bool was_pending = weft__timer_cancel(timer);
    /* Acquire: pairs with the release at the end of a firing. */
    for (unsigned attempt = 0; atomic_load_explicit(&timer->state, memory_order_acquire) != STOPPED;)
        weft__back_off(&attempt);
    return was_pending;
}

void weft__timers_fire(weft__timers *heap, weft_time now)
{
    if (weft__timers_next(heap) > now)
        return;
    weft_time restarted = WEFT_FOREVER;
    weft__spin_lock(&heap->lock);
    while (weft__heap_next(&heap->pending) <= now) {
        weft__timer *timer = WEFT__CONTAINER_OF(heap->pending.first, weft__timer, in_heap);
        take_out(heap, timer);
        weft__store_relaxed(&timer->state, FIRING);
        weft__spin_unlock(&heap->lock);
        weft_time again = timer->fire(timer, now);
        weft__spin_lock(&heap->lock);
        if (again != WEFT_FOREVER && weft__load_relaxed(&timer->state) == FIRING) {
            insert(heap, timer, again);
            restarted = weft__earlier_of(restarted, again);
        } else {
            /* Release, and the last access: the owner may free the timer. Pairs with weft__timer_stop(). */
            atomic_store_explicit(&timer->state, STOPPED, memory_order_release);
        }
    }
    weft__spin_unlock(&heap->lock);
    if (restarted != WEFT_FOREVER)
        bring_forward(restarted);
}

weft_time weft__all_timers_next(void)
{
    weft_time next = WEFT_FOREVER;
    unsigned count = (unsigned)weft__sched.procs_used;
    WEFT__EACH_MEMBER (i, &all.listed, NULL, 0, count)
        next = weft__earlier_of(next, weft__timers_next(&weft__procs[i].timers));
    return next;
}

weft_time weft__timers_due(void)
{
    return WEFT_FOREVER - all.due_before_forever;
}

static void unlist_if_empty(weft__timers *heap)
{
    if (weft__timers_next(heap) != WEFT_FOREVER)
        return;
    weft__spin_lock(&heap->lock);
    if (heap->listed && !heap->pending.first) {
        heap->listed = false;
        weft__mask_remove(&all.listed, index_of(heap));
    }
    weft__spin_unlock(&heap->lock);
}

void weft__all_timers_fire(weft_time now)
{
    weft_time seen = all.due_before_forever;
    if (WEFT_FOREVER - seen > now)
        return;
    unsigned count = (unsigned)weft__sched.procs_used;
    WEFT__EACH_MEMBER (i, &all.listed, NULL, 0, count) {
        weft__timers_fire(&weft__procs[i].timers, now);
        unlist_if_empty(&weft__procs[i].timers);
    }
    if (atomic_compare_exchange_strong(&all.due_before_forever, &seen, 0))
        bring_forward(weft__all_timers_next());
}

void weft__all_timers_reset(void)
{
    memset(&all, 0, sizeof all);
}
