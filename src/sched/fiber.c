/* The fast path: a fiber that stops picks the next one from its processor's queue and switches straight to it.
 * For anything else it switches to the scheduler stack (schedule.c). */
#include "os/clock.h"
#include "sched/observer.h"
#include "sched/overflow.h"
#include "sched/sched.h"
#include "sched/wake.h"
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

static WEFT__NOINLINE int spawn_slowly(const weft__task *task)
{
    weft__run_queue *queue = lock_own_queue();
    bool queued = weft__run_queue_push_task(queue, task);
    queue->order.offspring += queue->order.in_branch;
    weft__spin_unlock(&queue->lock);
    weft__notify_work(queue);
    return queued ? 0 : -ENOMEM;
}

WEFT__INLINE void push_and_unlock(weft__run_queue *queue, weft__fiber *fiber)
{
    weft__run_queue_push_fiber(queue, fiber);
    weft__spin_unlock(&queue->lock);
    weft__notify_work(queue);
}

static WEFT__NOINLINE void resume_slowly(weft__fiber *fiber)
{
    push_and_unlock(lock_own_queue(), fiber);
}

/* False, and nothing done, unless the thread has a processor whose queue can be locked at once. */
WEFT__INLINE bool try_lock_own_queue(weft__thread *thread, weft__proc *proc)
{
    if (weft__unlikely(!weft__spin_try_lock(&proc->queue.lock)))
        return false;
    if (weft__likely(weft__load_relaxed(&proc->owner) == thread))
        return true;
    weft__spin_unlock(&proc->queue.lock);
    return false;
}

/* Here and below, slow cases are tail calls, so that the fast case needs no stack frame. */
void weft__resume(weft__fiber *fiber)
{
    weft__thread *thread = weft__self();
    weft__proc *proc = thread ? thread->proc : NULL;
    if (weft__likely(thread && try_lock_own_queue(thread, proc)))
        push_and_unlock(&proc->queue, fiber);
    else
        resume_slowly(fiber);
}

static WEFT__NOINLINE int wake_searcher(void)
{
    weft__wake_searcher();
    return 0;
}

int weft__spawn(const weft__task *task)
{
    weft__thread *thread = weft__self();
    weft__proc *proc = thread ? thread->proc : NULL;
    if (weft__unlikely(!thread || !try_lock_own_queue(thread, proc)))
        return spawn_slowly(task);
    weft__run_queue *queue = &proc->queue;
    if (weft__unlikely(weft__run_queue_is_full(queue))) {
        weft__spin_unlock(&queue->lock);
        return spawn_slowly(task);
    }
    weft__run_queue_put_task(queue, task);
    queue->order.offspring += queue->order.in_branch;
    weft__spin_unlock(&queue->lock);
    return weft__unlikely(weft__needs_searcher(queue)) ? wake_searcher() : 0;
}

static WEFT__NOINLINE int resume_slowly_and_leave(weft__thread *thread, weft__fiber *fiber)
{
    resume_slowly(fiber);
    weft__leave_on(thread);
    return 0;
}

static WEFT__NOINLINE int wake_searcher_and_leave(weft__thread *thread)
{
    weft__wake_searcher();
    weft__leave_on(thread);
    return 0;
}

int weft__resume_and_leave(weft__thread *thread, weft__fiber *fiber)
{
    weft__proc *proc = thread->proc;
    if (weft__unlikely(!try_lock_own_queue(thread, proc)))
        return resume_slowly_and_leave(thread, fiber);
    weft__run_queue_push_fiber(&proc->queue, fiber);
    weft__spin_unlock(&proc->queue.lock);
    if (weft__unlikely(weft__needs_searcher(&proc->queue)))
        return wake_searcher_and_leave(thread);
    weft__leave_on(thread);
    return 0;
}

WEFT__INLINE bool is_free(const weft__fiber *fiber)
{
    /* Acquire: its saved registers and stack. Pairs with weft__switch(). */
    return !atomic_load_explicit(&fiber->on_cpu, memory_order_acquire);
}

/* Relaxed: a fiber with an exception in flight has seen the C++ runtime, and the acquire in is_free() passes that
 * on. */
WEFT__INLINE bool needs_cxx_binding(const weft__thread *thread)
{
    return weft__unlikely(thread->get_exceptions != weft__load_relaxed(&weft__get_exceptions));
}

/* A fiber's errno and C++ exceptions travel with it. */
WEFT__INLINE void switch_to(weft__thread *thread, weft__coroutine *from, _Atomic bool *in_use, weft__fiber *to)
{
    *thread->errno_location = to->saved_errno;
    *thread->exceptions = to->exceptions;
    weft__store_relaxed(&to->on_cpu, true);
    weft__store_relaxed(&thread->fiber, to);
    weft__switch(from, &to->coroutine, in_use);
}

WEFT__INLINE void save_and_switch(weft__thread *thread, weft__fiber *from, weft__fiber *to)
{
    from->saved_errno = *thread->errno_location;
    from->exceptions = *thread->exceptions;
    from->stops++;
    thread->previous = from;
    if (weft__likely(to)) {
        switch_to(thread, &from->coroutine, &from->on_cpu, to);
    } else {
        weft__store_relaxed(&thread->fiber, NULL);
        weft__switch(&from->coroutine, &thread->scheduler, &from->on_cpu);
    }
}

/* The thread's first use of the runtime's variables may call malloc, hence the care for errno. */
static WEFT__NOINLINE void bind_cxx(weft__thread *thread)
{
    int saved = *thread->errno_location;
    thread->get_exceptions = weft__get_exceptions;
    thread->exceptions = thread->get_exceptions();
    *thread->errno_location = saved;
}

static WEFT__NOINLINE void bind_cxx_and_switch(weft__thread *thread, weft__fiber *from, weft__fiber *to)
{
    bind_cxx(thread);
    save_and_switch(thread, from, to);
}

/* Switches to `to`, or to the scheduler stack if that is NULL. */
WEFT__INLINE void switch_away(weft__thread *thread, weft__fiber *from, weft__fiber *to)
{
    if (needs_cxx_binding(thread))
        bind_cxx_and_switch(thread, from, to);
    else
        save_and_switch(thread, from, to);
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

static WEFT__NOINLINE void end_traced_turn(weft__thread *thread)
{
    if (!thread->simulation) /* the coarse clock is too rough for a profile of waits */
        weft__load_relaxed(&thread->fiber)->waiting_since = weft__clock();
    if (weft__has_proc(thread))
        weft__trace_turn_ends(thread->proc);
}

/* Ends a turn, with the queue locked. False if the thread must go to the scheduler stack before the next. */
WEFT__INLINE bool end_turn(weft__thread *thread)
{
    if (weft__likely(weft__next_turn(thread) && weft__has_proc(thread)))
        return true;
    if (weft__load_relaxed(&weft__sched.tracing))
        end_traced_turn(thread);
    return false;
}

/* Takes what is next from the locked queue, and returns the fiber to run: perhaps `current`, or NULL for the scheduler
 * stack. */
WEFT__INLINE weft__fiber *pick(weft__thread *thread, weft__run_queue *queue, weft__fiber *current, bool finished)
{
    if (!end_turn(thread))
        return NULL;
    if (!weft__run_queue_task_is_next(queue) || weft__unlikely(weft__load_relaxed(&weft__sched.tasks_paused))) {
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

WEFT__INLINE void check_stack(const weft__fiber *fiber)
{
    if (weft__unlikely(!fiber->stack.guarded))
        weft__check_canary(fiber);
}

WEFT__INLINE void stop_locked(weft__thread *thread, weft__fiber *current, bool finished)
{
    weft__run_queue *queue = &thread->proc->queue;
    weft__fiber *next = pick(thread, queue, current, finished);
    weft__spin_unlock(&queue->lock);
    if (next == current)
        return;
    if (finished) {
        /* Only this thread takes from its cache, and not before the switch. */
        current->finished = true;
        current->next = thread->cache;
        thread->cache = current;
        thread->cached++;
    }
    switch_away(thread, current, next);
}

WEFT__INLINE void stop(weft__thread *thread, weft__fiber *current, bool finished)
{
    check_stack(current);
    weft__spin_lock(&thread->proc->queue.lock);
    stop_locked(thread, current, finished);
}

static WEFT__NOINLINE void suspend_slowly(weft__thread *thread)
{
    stop(thread, weft__load_relaxed(&thread->fiber), false);
}

static WEFT__NOINLINE void suspend_locked(weft__thread *thread)
{
    stop_locked(thread, weft__load_relaxed(&thread->fiber), false);
}

/* The commonest case, a woken fiber that can follow at once, without a stack frame. */
void weft__suspend(weft__thread *thread)
{
    weft__fiber *current = weft__load_relaxed(&thread->fiber);
    weft__proc *proc = thread->proc;
    if (weft__unlikely(!current->stack.guarded || !weft__spin_try_lock(&proc->queue.lock))) {
        suspend_slowly(thread);
        return;
    }
    weft__fiber *next = proc->queue.first;
    if (weft__unlikely(!next || weft__load_relaxed(&proc->queue.task_count) || !is_free(next) ||
                       weft__load_relaxed(&proc->owner) != thread || !weft__next_turn(thread))) {
        suspend_locked(thread);
        return;
    }
    weft__run_queue_pop_fiber(&proc->queue);
    weft__spin_unlock(&proc->queue.lock);
    switch_away(thread, current, next);
}

bool weft__may_start_next(weft__thread *thread)
{
    return weft__has_proc(thread) && !thread->simulation && !weft__load_relaxed(&weft__sched.tasks_paused);
}

/* The task is never queued, so nobody is woken for it. Its caller will rejoin the queue at the back, which keeps a loop
 * of such calls from starving others. */
void weft__suspend_for(weft__thread *thread, const weft__task *task)
{
    weft__fiber *current = weft__load_relaxed(&thread->fiber);
    check_stack(current);
    weft__spin_lock(&thread->proc->queue.lock);
    weft__fiber *next = end_turn(thread) ? cached_fiber_for(thread, task) : NULL;
    weft__spin_unlock(&thread->proc->queue.lock);
    if (!next)
        thread->picked_task = *task;
    switch_away(thread, current, next);
}

void weft__abandon(void)
{
    weft__thread *thread = weft__enter();
    stop(thread, weft__load_relaxed(&thread->fiber), true);
    __builtin_trap();
}

static void fiber_main(void *arg)
{
    weft__fiber *fiber = arg;
    weft__finish_switch(&fiber->coroutine);
    for (;;) {
        weft__leave();
        fiber->task.main(&fiber->task);
        stop(weft__enter(), fiber, true);
    }
}

static WEFT__NOINLINE void yield_slowly(weft__thread *thread)
{
    weft__fiber *current = weft__load_relaxed(&thread->fiber);
    check_stack(current);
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
        weft__notify_work(queue);
    switch_away(thread, current, next);
}

/* The commonest case, fibers taking turns. The queue stays as long as it was, so there is nothing to announce. */
void weft__yield_turn(weft__thread *thread)
{
    weft__fiber *current = weft__load_relaxed(&thread->fiber);
    weft__proc *proc = thread->proc;
    if (weft__unlikely(!current->stack.guarded || !weft__load_relaxed(&proc->queue.fiber_count) ||
                       weft__load_relaxed(&proc->queue.task_count) || !try_lock_own_queue(thread, proc))) {
        yield_slowly(thread);
        return;
    }
    weft__fiber *next = proc->queue.first;
    if (weft__unlikely(!next || proc->queue.promised || !is_free(next) || !weft__next_turn(thread))) {
        weft__spin_unlock(&proc->queue.lock);
        yield_slowly(thread);
        return;
    }
    weft__run_queue_rotate(&proc->queue, current);
    weft__spin_unlock(&proc->queue.lock);
    switch_away(thread, current, next);
}

void weft__run_fiber(weft__thread *thread, weft__fiber *fiber)
{
    for (unsigned attempt = 0; !is_free(fiber);)
        weft__back_off(&attempt);
    weft__add_relaxed(&thread->turns, 1);
    if (weft__load_relaxed(&weft__sched.tracing)) {
        weft__count_fiber_wait(thread, fiber);
        weft__trace_turn_begins(thread);
    }
    if (needs_cxx_binding(thread))
        bind_cxx(thread);
    _Atomic bool scheduler_in_use;
    switch_to(thread, &thread->scheduler, &scheduler_in_use, fiber);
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
    if (fiber || !weft__stack_take(&thread->stacks, &stack, task->stack_order))
        return fiber;
    static _Atomic uint64_t made;
    fiber = weft__fiber_on(&stack);
    *fiber = (weft__fiber){.stack = stack, .task = *task, .simulation = thread->simulation};
    fiber->id = thread->simulation ? ++thread->simulation->fibers_made : atomic_fetch_add(&made, 1) + 1;
    weft__coroutine_create(&fiber->coroutine, stack.low, (size_t)((char *)fiber - stack.low), fiber_main, fiber);
    return fiber;
}

void weft__trim_fiber_cache(weft__thread *thread, unsigned keep)
{
    while (thread->cached > keep) {
        weft__stack stacks[WEFT__STACK_BATCH];
        size_t count = 0;
        for (; count < WEFT__STACK_BATCH && thread->cached > keep; thread->cached--) {
            weft__fiber *fiber = thread->cache;
            thread->cache = fiber->next;
            fiber->simulation = NULL; /* or the simulation would mistake the stack's next fiber for its own */
            weft__coroutine_destroy(&fiber->coroutine);
            stacks[count++] = fiber->stack;
        }
        weft__stacks_give_back(stacks, count);
    }
    if (!keep)
        weft__stack_batch_give_back(&thread->stacks);
}
