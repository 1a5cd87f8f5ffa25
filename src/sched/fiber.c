/* The fast path: a fiber that stops picks the next one from its processor's queue and switches straight to it.
 * For anything else it switches home (schedule.c). */
#include "sched/observer.h"
#include "sched/overflow.h"
#include "sched/sched.h"
#include <weft/error.h>

/* Fibers start at different offsets in their pages, or the busy tops of all stacks would share a few cache sets. */
enum { COLOURS = 8, COLOUR_STEP = 128 };

/* Locks the queue that takes the calling thread's new work. */
WEFT__INLINE weft__run_queue *lock_own_queue(void)
{
    weft__thread *thread = weft__self();
    if (weft__likely(thread)) {
        weft__spin_lock(&thread->proc->queue.lock);
        if (weft__likely(weft__has_proc(thread)))
            return &thread->proc->queue;
        weft__spin_unlock(&thread->proc->queue.lock);
    }
    weft__spin_lock(&weft__sched.global.lock);
    return &weft__sched.global;
}

int weft__spawn(const weft__task *task)
{
    weft__run_queue *queue = lock_own_queue();
    bool queued = weft__run_queue_push_task(queue, task);
    weft__spin_unlock(&queue->lock);
    weft__announce(queue);
    return queued ? 0 : -ENOMEM;
}

void weft__resume(weft__fiber *fiber)
{
    weft__run_queue *queue = lock_own_queue();
    weft__run_queue_push_fiber(queue, fiber);
    weft__spin_unlock(&queue->lock);
    weft__announce(queue);
}

/* The first thing after every switch: only now is the previous fiber's stack unused. */
WEFT__INLINE void release_previous(weft__thread *thread)
{
    weft__fiber *previous = thread->previous;
    if (!previous)
        return;
    thread->previous = NULL;
    if (previous->finished) {
        previous->next = thread->cache;
        thread->cache = previous;
        thread->cached++;
    }
    /* Release: its saved registers and stack. Pairs with is_free(). */
    atomic_store_explicit(&previous->on_cpu, false, memory_order_release);
}

WEFT__INLINE bool is_free(const weft__fiber *fiber)
{
    /* Acquire: pairs with release_previous(). */
    return !atomic_load_explicit(&fiber->on_cpu, memory_order_acquire);
}

WEFT__INLINE void switch_flows(weft__thread *thread, weft__flow *from, weft__fiber *to)
{
    weft__poke(&thread->fiber, to);
    if (to)
        weft__poke(&to->on_cpu, true);
    weft__flow_switch(from, to ? &to->flow : &thread->home);
}

/* Switches to `to`, or home if that is NULL. The fiber's errno and C++ exceptions travel with it.
 * Not inlined, so that the switch always returns to the same place and the CPU predicts that. */
static WEFT__APART void switch_away(weft__thread *thread, weft__fiber *from, weft__fiber *to)
{
    if (weft__unlikely(!from->stack.guarded))
        weft__check_canary(from);
    int saved_errno = *thread->errno_location;
    weft__exceptions exceptions = {0};
    if (thread->exceptions) {
        exceptions = *thread->exceptions;
        *thread->exceptions = (weft__exceptions){0};
    }
    thread->previous = from;
    from->stops++;

    switch_flows(thread, &from->flow, to);

    thread = weft__self();
    release_previous(thread);
    *thread->errno_location = saved_errno;
    if (thread->exceptions)
        *thread->exceptions = exceptions;
}

/* The thread's most recently finished fiber, if it suits the task. */
WEFT__INLINE weft__fiber *cached_fiber_for(weft__thread *thread, const weft__task *task)
{
    weft__fiber *fiber = thread->cache;
    if (!fiber || fiber->stack.order != task->stack_order)
        return NULL;
    thread->cache = fiber->next;
    thread->cached--;
    fiber->finished = false;
    fiber->task = *task;
    return fiber;
}

/* Takes what is next from the locked queue, and returns the fiber to run: perhaps `current`, or NULL for home. */
WEFT__INLINE weft__fiber *pick(weft__thread *thread, weft__run_queue *queue, weft__fiber *current, bool finished)
{
    if (weft__unlikely(!weft__next_turn(thread) || !weft__has_proc(thread))) {
        if (weft__peek(&weft__sched.tracing) && weft__has_proc(thread))
            weft__trace_turn_ends(thread->proc);
        return NULL;
    }
    if (!weft__run_queue_task_is_next(queue) || weft__unlikely(weft__peek(&weft__sched.held_full))) {
        weft__fiber *next = weft__run_queue_pop_fiber(queue);
        if (!next || next == current || weft__likely(is_free(next)))
            return next;
        /* Waiting here could deadlock with a thread that waits for `current` in the same way. */
        thread->picked = next;
        return NULL;
    }
    weft__task task;
    weft__run_queue_pop_task(queue, &task);
    if (finished && task.stack_order == current->stack.order) {
        current->task = task;
        return current;
    }
    weft__fiber *next = cached_fiber_for(thread, &task);
    if (!next)
        thread->picked_task = task;
    return next;
}

WEFT__INLINE void stop(weft__thread *thread, weft__fiber *current, bool finished)
{
    weft__run_queue *queue = &thread->proc->queue;
    weft__spin_lock(&queue->lock);
    weft__fiber *next = pick(thread, queue, current, finished);
    weft__spin_unlock(&queue->lock);
    if (next == current)
        return;
    if (finished)
        current->finished = true;
    switch_away(thread, current, next);
}

void weft__suspend(weft__thread *thread)
{
    stop(thread, weft__peek(&thread->fiber), false);
}

static void fiber_main(void *arg)
{
    weft__fiber *fiber = arg;
    weft__flow_arrive(&fiber->flow);
    release_previous(weft__self());
    for (;;) {
        weft__leave();
        fiber->task.main(&fiber->task);
        stop(weft__enter(), fiber, true);
    }
}

void weft__yield_turn(weft__thread *thread)
{
    weft__fiber *current = weft__peek(&thread->fiber);
    weft__run_queue *queue = &thread->proc->queue;
    weft__spin_lock(&queue->lock);
    if (weft__unlikely(!weft__has_proc(thread))) {
        weft__spin_unlock(&queue->lock);
        weft__resume(current);
        weft__suspend(thread);
        return;
    }
    weft__run_queue_push_fiber(queue, current);
    weft__fiber *next = pick(thread, queue, current, false);
    weft__spin_unlock(&queue->lock);
    if (next == current)
        return;
    /* Unless the thread is about to come back to this fiber, it now waits behind something else. */
    if (next || thread->picked || thread->picked_task.main)
        weft__announce(queue);
    switch_away(thread, current, next);
}

void weft__run_from_home(weft__thread *thread, weft__fiber *fiber)
{
    for (unsigned attempt = 0; !is_free(fiber);)
        weft__back_off(&attempt);
    weft__bump(&thread->turns, 1);
    if (weft__peek(&weft__sched.tracing))
        weft__trace_turn_begins(thread);
    switch_flows(thread, &thread->home, fiber);
    release_previous(thread);
}

weft__fiber *weft__fiber_on(const weft__stack *stack)
{
    size_t colour = (size_t)(stack->slot % COLOURS) * COLOUR_STEP;
    return (void *)(stack->low +
                    ((((size_t)1 << stack->order) - colour - sizeof(weft__fiber)) & -(size_t)WEFT__CACHE_LINE));
}

weft__fiber *weft__fiber_for(weft__thread *thread, const weft__task *task)
{
    weft__fiber *fiber = cached_fiber_for(thread, task);
    weft__stack stack;
    if (fiber || !weft__stack_take(&stack, task->stack_order))
        return fiber;
    static _Atomic uint64_t made;
    fiber = weft__fiber_on(&stack);
    *fiber = (weft__fiber){.stack = stack, .task = *task, .simulation = thread->simulation};
    fiber->id = thread->simulation ? ++thread->simulation->fibers_made : atomic_fetch_add(&made, 1) + 1;
    weft__flow_create(&fiber->flow, stack.low, (size_t)((char *)fiber - stack.low), fiber_main, fiber);
    return fiber;
}

void weft__trim_fiber_cache(weft__thread *thread, unsigned keep)
{
    for (; thread->cached > keep; thread->cached--) {
        weft__fiber *fiber = thread->cache;
        thread->cache = fiber->next;
        fiber->simulation = NULL; /* or that would take the stack's next fiber for its own */
        weft__flow_destroy(&fiber->flow);
        weft__stack_give_back(fiber->stack);
    }
}
