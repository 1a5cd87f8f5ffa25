/* Tasks that a case starts and joins, on fibers or on plain threads, and the small tasks that many cases need. */
#ifndef TESTS_SUPPORT_ACTOR_H
#define TESTS_SUPPORT_ACTOR_H

#include "support/test.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Defines a weft_task, with parameters `ctx` and `arg`. */
#define TASK(name) static int name(weft_ctx *ctx __attribute__((unused)), void *arg __attribute__((unused)))

typedef struct actor actor;

/** The task gets `ctx` even if that is cancelled, and the caller keeps it alive. */
actor *on_fiber(weft_ctx *ctx, weft_task *task, void *arg);
actor *on_thread(weft_ctx *ctx, weft_task *task, void *arg);
/** On a fiber if `index` is even, and on a thread if it is odd. */
actor *on_either(int index, weft_ctx *ctx, weft_task *task, void *arg);

bool has_ended(actor *started);
/** Waits for the task, frees the actor, and returns the task's result. */
int join(actor *started);

/** Runs `count` copies of `task` at once, a few of them on threads, and expects each to return 0. */
void run_crowd(int count, weft_task *task, void *arg);

/** Gives started tasks time to reach their wait. A case must also pass if they have not. */
void settle(void);

/** Runs `task` on one processor without preemption, where settle() is sure to let other fibers reach their waits. */
void run_alone(weft_task *task);

/** A context that is already cancelled, and one that expires in a moment. The caller frees them. */
weft_ctx *cancelled_ctx(void);
weft_ctx *brief_ctx(void);

weft_stats stats_now(void);
/** The CPU time of the whole process. */
weft_duration cpu_time(void);
long resident_bytes(void);
/** The kernel's id of the calling thread. Unlike pthread_self(), the compiler cannot reuse it after a wait. */
int thread_id(void);

int do_nothing(weft_ctx *ctx, void *arg);
/** Returns the int at `arg`. */
int return_int(weft_ctx *ctx, void *arg);
/** Adds one to the atomic_int at `arg`. */
int count_call(weft_ctx *ctx, void *arg);
/** Waits for the weft_waitgroup at `arg`, whatever happens to `ctx`. */
int wait_at_gate(weft_ctx *ctx, void *arg);
/** Returns the error of `ctx` once it is cancelled. */
int wait_for_cancel(weft_ctx *ctx, void *arg);
/** Panics with "on purpose 42". */
int panic_now(weft_ctx *ctx, void *arg);
/** Recurses until the stack ends. */
int overflow_stack(weft_ctx *ctx, void *arg);

/** A wait group that holds back wait_at_gate() until weft_waitgroup_done(). */
void close_gate(weft_waitgroup *gate);

/** Counts how many callers are between gauge_enter() and gauge_leave(), and the most there have been. */
typedef struct gauge {
    int now, peak, total;
} gauge;
void gauge_enter(gauge *meter);
void gauge_leave(gauge *meter);
int gauge_now(gauge *meter);

#ifdef __cplusplus
}
#endif

#endif
