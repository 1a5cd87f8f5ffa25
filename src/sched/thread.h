/* The threads that run fibers.
 *
 * Between fibers, a thread runs the scheduler on its own stack: the *scheduler stack*. It is *inside the runtime* while
 * it is on that stack, and between weft__enter() and weft__leave(). Inside, it is never preempted, so it may hold spin
 * locks. It must not call malloc, free or stdio there, because a preempted fiber may hold their locks. */
#ifndef WEFT_SCHED_THREAD_H
#define WEFT_SCHED_THREAD_H

#include "os/futex.h"
#include "os/registers.h"
#include "os/spin.h"
#include "sched/fiber.h"
#include "util/list.h"
#include <pthread.h>

typedef enum weft__thread_state {
    WEFT__ABSENT, /* the record has no thread */
    WEFT__AWAKE,
    WEFT__SPARE,     /* asleep on its event */
    WEFT__POLLING,   /* asleep in the poller, until the next timer */
    WEFT__RETURNING, /* has a fiber, and waits for a processor */
    WEFT__HELD,      /* the same after a preemption */
    WEFT__EXITED,    /* to be joined */
} weft__thread_state;

/* One run of weft_sim(). Its thread has a processor that is no part of the scheduler, and switches to the scheduler
 * stack after every turn. */
typedef struct weft__simulation {
    _Atomic weft_time now;
    uint64_t seed;
    uint64_t fibers_made;
    uint32_t switch_one_in; /* how often a synchronising call ends the turn; 0 is never */
    int procs;
    const struct weft__network *network;
    weft__list sockets; /* that were made in it, and not freed */
} weft__simulation;

/* Records last until the shutdown, so a stale pointer to one can always be read. */
struct weft__thread {
    /* Written by the thread alone, and read by thieves and the monitor. */
    _Alignas(WEFT__CACHE_LINE) _Atomic unsigned entries; /* see weft__is_inside() and weft__entry_count() */
    _Atomic unsigned turns;                              /* changes whenever a fiber's turn ends */
    _Atomic(weft__fiber *) fiber;                        /* NULL on the scheduler stack */
    _Atomic size_t accepted, ended;                      /* its share of weft_fiber_count() */

    /* The thread's own. */
    weft__simulation *simulation;
    bool takes_slow_paths; /* in a simulation, or under ThreadSanitizer */
    _Atomic weft_time *coarse_now;
    struct weft__proc *proc; /* its latest; it still has it only if it is that one's `owner` */
    weft__fiber *previous;   /* valid only in the switch away from it */
    weft__fiber *picked;     /* taken from the queue for the scheduler stack to run... */
    weft__task picked_task;  /* ...or, if its `main` is set, to start */
    weft__fiber *cache;      /* finished fibers, the latest first */
    unsigned cached;
    unsigned index;
    int *errno_location;
    weft__exceptions *exceptions;
    weft__exceptions_getter *get_exceptions; /* the source of `exceptions`; while NULL, that is a dummy */
    uint64_t random;
    bool searching;    /* counted among the searchers; see idle.h */
    unsigned rechecks; /* searches in a row that left work to others; see steal.c */
    weft_time woke_at;
    bool slept_long;       /* in its last sleep, so work is too rare to spin for */
    bool fed_from_outside; /* it has had work from the global queue since it last slept */
    bool expects_blocking; /* it gave up its processor before this turn; see blocking.h */
    weft__stack_batch stacks;
    weft__coroutine scheduler;

    /* Under weft__sched.lock. */
    _Alignas(WEFT__CACHE_LINE) _Atomic weft__thread_state state;
    weft__link link;
    struct weft__proc *handed; /* given to it while it slept */
    bool forced;               /* it was held, and now runs without a processor */
    weft__event event;

    /* For the monitor and the keeper. */
    _Atomic unsigned overdue_turn; /* the value of `turns` that ran too long */
    _Atomic unsigned resumed_turn; /* and the turn that began when it was last resumed */
    weft__spinlock timer_lock;
    bool has_timer, timer_armed;
    timer_t preempt_timer;
    _Atomic bool pause_requested; /* by a dump: the signal's handler waits until this is cleared */
    _Atomic bool paused;          /* it is in that handler, and was interrupted at `paused_at` */
    weft__registers paused_at;
    weft_duration still_cpu_time;  /* for WEFT_DEBUG=stuck: its CPU time has been this... */
    _Atomic weft_time still_since; /* ...since then; 0 is unknown */
    _Atomic clockid_t cpu_clock;
    _Atomic pid_t id;
    pthread_t handle;
    weft__thread *older;       /* in the list of all records */
    weft__thread *next_unused; /* in that of the exited threads, or of the records without a thread */
};

extern _Thread_local weft__thread *weft__this_thread WEFT__HIDDEN __attribute__((tls_model("initial-exec")));

/* The calling thread, or NULL on a plain one. The result is stale after any wait. */
WEFT__INLINE weft__thread *weft__self(void)
{
    weft__thread *thread;
    WEFT__READ_TLS(weft__this_thread, thread);
    return thread;
}

/* The calling fiber, or NULL. */
WEFT__INLINE weft__fiber *weft__current_fiber(void)
{
    weft__thread *thread = weft__self();
    return thread ? weft__load_relaxed(&thread->fiber) : NULL;
}

/* weft__demangle(), within what is left of the caller's stack. */
static inline char *weft__demangle_here(const char *name)
{
    weft__fiber *fiber = weft__current_fiber();
    return weft__demangle(name, fiber ? fiber->stack.low : NULL);
}

/* The simulation that the caller is part of, or NULL. */
WEFT__INLINE weft__simulation *weft__simulated(void)
{
    weft__thread *thread = weft__self();
    return thread ? thread->simulation : NULL;
}

void weft__yield_by_chance(weft__thread *thread) WEFT__COLD;

/* Marks a call that synchronises: where a simulation may run someone else first. Returns weft__self(). */
WEFT__INLINE weft__thread *weft__sync_point(void)
{
    weft__thread *thread = weft__self();
    if (weft__unlikely(thread && thread->simulation))
        weft__yield_by_chance(thread);
    return thread;
}

/* The same for a call that also releases `address`; see os/race.h. */
void weft__release_point_slowly(const void *address) WEFT__COLD;

WEFT__INLINE void weft__release_point(const void *address)
{
    weft__thread *thread = weft__self();
    if (weft__unlikely(thread ? thread->takes_slow_paths : weft__tsan_active()))
        weft__release_point_slowly(address);
}

/* `entries` has the depth of nesting in its low byte and counts all entries above that, so that entering is one store.
 */
enum { WEFT__ONE_ENTRY = 256 };

static inline bool weft__is_inside(const weft__thread *thread)
{
    return weft__load_relaxed(&thread->entries) % WEFT__ONE_ENTRY != 0;
}

/* Its entries into the runtime so far, modulo 2^24. Their rate shows how often its fibers communicate. */
static inline unsigned weft__entry_count(const weft__thread *thread)
{
    return weft__load_relaxed(&thread->entries) / WEFT__ONE_ENTRY;
}

/* For a caller that knows its thread. The fences pair with the preemption signal, which runs on that thread. */
WEFT__INLINE void weft__enter_on(weft__thread *thread)
{
    weft__add_relaxed(&thread->entries, WEFT__ONE_ENTRY + 1);
    atomic_signal_fence(memory_order_seq_cst);
}

WEFT__INLINE void weft__leave_on(weft__thread *thread)
{
    atomic_signal_fence(memory_order_seq_cst);
    weft__add_relaxed(&thread->entries, -1);
}

/* These nest. */
WEFT__INLINE weft__thread *weft__enter(void)
{
    weft__thread *thread = weft__sync_point();
    if (weft__likely(thread))
        weft__enter_on(thread);
    return thread;
}

WEFT__INLINE void weft__leave(void)
{
    weft__thread *thread = weft__self();
    if (weft__likely(thread))
        weft__leave_on(thread);
}

/* A spin lock may be held only inside the runtime, so these two combine the steps. */
WEFT__INLINE void weft__enter_and_lock(weft__spinlock *lock)
{
    weft__enter();
    weft__spin_lock(lock);
}

WEFT__INLINE void weft__unlock_and_leave(weft__spinlock *lock)
{
    weft__spin_unlock(lock);
    weft__leave();
}

/* The newest of all records; follow `older`. */
weft__thread *weft__threads(void);

/* Sets up the calling thread as `thread`, and runs `body` on its scheduler stack. */
void weft__thread_run(weft__thread *thread, void (*body)(weft__thread *thread));

/* For the keeper: starts a thread. Returns 0 or an error number. */
int weft__thread_start(void);

/* For the keeper: joins the threads that have exited. */
void weft__threads_join_exited(void);

/* Frees the records, once all threads are joined. */
void weft__threads_free(void);

/* Counts one of the user's tasks as accepted or as ended. */
void weft__count_on_plain_thread(bool accepted);

WEFT__INLINE void weft__count_task(bool accepted)
{
    weft__thread *thread = weft__self();
    if (weft__unlikely(!thread)) {
        weft__count_on_plain_thread(accepted);
        return;
    }
    _Atomic size_t *counter = accepted ? &thread->accepted : &thread->ended;
    /* Release: whoever sees a task's end also sees its acceptance. Pairs with the loads in weft_fiber_count(). */
    atomic_store_explicit(counter, weft__load_relaxed(counter) + 1, memory_order_release);
}

/* A number below `bound`, for the scheduler's and select's choices. */
uint32_t weft__random_below(uint32_t bound);

#endif
