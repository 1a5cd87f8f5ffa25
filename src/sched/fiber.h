/* A task is a small record until it first runs. A fiber is a stack that runs one task after another. */
#ifndef WEFT_SCHED_FIBER_H
#define WEFT_SCHED_FIBER_H

#include "os/cxx.h"
#include "os/switch.h"
#include "sched/stack.h"
#include <weft/time.h>

enum { WEFT__NAME_SIZE = 64 };

typedef struct weft__thread weft__thread;

typedef struct weft__task {
    void (*main)(const struct weft__task *task); /* the rest is its argument */
    weft_task *function;
    weft_ctx *ctx;
    void *arg;
    const void *site; /* the code that started it */
    int stack_order;
    unsigned round; /* see task_order.h */
} weft__task;

/* It lies at the top of its own stack. */
typedef struct weft__fiber {
    struct weft__fiber *next; /* in a run queue or a thread's cache */
    _Atomic bool on_cpu;      /* A fiber can be woken while it is still switching away. It cannot run until it has. */
    bool finished;            /* its task has ended, and it has no other */
    unsigned tasks_ahead;     /* see run_queue.h */
    unsigned blocking, pins;  /* depths of nesting */
    unsigned thread_locks;    /* see weft_thread_lock_taken() */
    int saved_errno;
    weft__exceptions exceptions;
    weft__stack stack;
    weft__coroutine coroutine;
    struct weft__scope *scope; /* see sync/scope.h */
    weft__task task;

    /* For dumps. They read these fields while the fiber may run, and try again if `stops` has changed. */
    struct weft__waiter *waiter; /* while it is parked */
    weft_time waiting_since;
    unsigned stops;
    bool runs_users_task;
    uint16_t tasks_ended; /* not counting those that ran inside another; see sync/holder.h */
    weft_task *function;  /* of its task, or its latest */
    uint64_t id;
    struct weft__simulation *simulation;
    uint32_t host; /* in the simulation; see simnet/world.h */
    /* Read a word at a time, which arm64 does atomically only if it is aligned. */
    _Alignas(uintptr_t) char name[WEFT__NAME_SIZE];
} weft__fiber;

/* Whether it may leave its thread. */
WEFT__INLINE bool weft__can_move(const weft__fiber *fiber)
{
    return !(fiber->blocking | fiber->pins | fiber->thread_locks);
}

/* Where the fiber lies on a stack. */
weft__fiber *weft__fiber_on(const weft__stack *stack);

/* Queues a task, inside the runtime, which must have started. Returns 0 or -ENOMEM. */
int weft__spawn(const weft__task *task);

/* Queues a fiber that is suspended or about to be, inside the runtime. */
void weft__resume(weft__fiber *fiber);

/* The same for a caller that ends with this: it also leaves the runtime, and returns 0. */
int weft__resume_and_leave(weft__thread *thread, weft__fiber *fiber);

/* Runs others until weft__resume() has been called for the running fiber, which may then be on another thread.
 * The caller is inside the runtime exactly once. */
void weft__suspend(weft__thread *thread);

/* Whether the running fiber may use the next function. */
bool weft__may_start_next(weft__thread *thread);

/* Like weft__suspend(), and starts `task` on this thread ahead of everything that is queued. */
void weft__suspend_for(weft__thread *thread, const weft__task *task);

/* Ends the running fiber where it stands. For a simulation, which must drop the fiber cache before it starts a task. */
_Noreturn void weft__abandon(void);

/* Like weft__suspend(), with the running fiber put at the back of the queue. */
void weft__yield_turn(weft__thread *thread);

/* On the scheduler stack: runs `fiber`, and the fibers that it switches to, until one of them switches back. */
void weft__run_fiber(weft__thread *thread, weft__fiber *fiber);

/* On the scheduler stack: a fiber that will run `task`, or NULL if there is no memory for its stack. */
weft__fiber *weft__fiber_for(weft__thread *thread, const weft__task *task);

/* On the scheduler stack: frees the thread's cached fibers, except for `keep` of them. */
void weft__trim_fiber_cache(weft__thread *thread, unsigned keep);

#endif
