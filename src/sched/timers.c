#include "sched/timers.h"
#include "os/clock.h"
#include "sched/sched.h"

/* The state changes under the heap's lock. */
enum { STOPPED, PENDING, FIRING, FIRING_LAST };

/* True if the timer is now the earliest. */
static bool insert(weft__timers *heap, weft__timer *timer, weft_time when)
{
    timer->when = when;
    weft__store_relaxed(&timer->state, PENDING);
    weft__heap_set(&heap->pending, &timer->in_heap, when);
    if (heap->pending.first != &timer->in_heap)
        return false;
    /* Sequentially consistent: either a thread that goes to sleep sees this, or weft__wake_by() sees that thread. */
    atomic_store(&heap->before_forever, WEFT_FOREVER - when);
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
        weft__wake_by(when);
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
        weft__timer *timer = WEFT__OWNER(heap->pending.first, weft__timer, in_heap);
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
        weft__wake_by(restarted);
}

weft_time weft__all_timers_next(void)
{
    weft_time next = WEFT_FOREVER;
    for (int i = 0, count = weft__sched.procs_used; i < count; i++)
        next = weft__earlier_of(next, weft__timers_next(&weft__procs[i].timers));
    return next;
}

void weft__all_timers_fire(weft_time now)
{
    for (int i = 0, count = weft__sched.procs_used; i < count; i++)
        weft__timers_fire(&weft__procs[i].timers, now);
}
