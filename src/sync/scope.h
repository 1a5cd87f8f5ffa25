/* A scope is what belongs to one run of one task: its clean-ups, its local values, and where its panic lands.
 * Scopes nest when a task runs inline in another. */
#ifndef WEFT_SYNC_SCOPE_H
#define WEFT_SYNC_SCOPE_H

#include "os/backtrace.h"
#include "sched/thread.h"
#include <setjmp.h>
#include <weft/task.h>

enum { WEFT__PANIC_MESSAGE_SIZE = 256 };

typedef struct weft__cleanup {
    struct weft__cleanup *earlier;
    void (*function)(void *arg);
    void *arg;
    const weft_local *local; /* if set, `arg` is its value */
    bool allocated;
} weft__cleanup;

/* Each the latest first. */
typedef struct weft__cleanup_lists {
    weft__cleanup *cleanups, *locals;
} weft__cleanup_lists;

typedef struct weft__scope {
    weft__cleanup_lists own;
    const char *name;            /* WEFT__NAME_SIZE bytes, or NULL */
    struct weft__worker *worker; /* of the pool or group whose task this is, or NULL */
    struct weft__landing *landing;
    weft_task *function;
    bool internal; /* it runs the library's own code, and not a task of the user's */
    /* The fiber's state before. */
    struct weft__scope *outer;
    unsigned outer_blocking, outer_pins, outer_thread_locks;
} weft__scope;

/* Where a panic lands. */
typedef struct weft__landing {
    jmp_buf jump;
    bool quiet; /* the catcher reports it */
    bool panicked;
    char message[WEFT__PANIC_MESSAGE_SIZE];
} weft__landing;

WEFT__INLINE void weft__scope_init(weft__scope *scope, const char *name, struct weft__worker *worker)
{
    scope->own = (weft__cleanup_lists){0};
    scope->name = name;
    scope->worker = worker;
    scope->landing = NULL;
    scope->internal = false;
}

/* The scope of the calling task, or NULL. */
WEFT__INLINE weft__scope *weft__current_scope(void)
{
    weft__fiber *fiber = weft__current_fiber();
    return fiber ? fiber->scope : NULL;
}

/* On a fiber: runs the task in `scope`, then its clean-ups, and returns its result. A panic aborts. */
int weft__scope_run(weft__scope *scope, weft_task *task, weft_ctx *ctx, void *arg) WEFT__TASK_CALLER(run);

/* The same, but a panic gives WEFT_EPANIC. Set `landing->quiet` before. */
int weft__scope_catch(weft__scope *scope, weft__landing *landing, weft_task *task, weft_ctx *ctx, void *arg)
    WEFT__TASK_CALLER(catch);

/* In a task, under ThreadSanitizer: runs a part of it that might as well have run beside the other parts. It follows
 * the caller, who does not follow it, and releases `ends`. A panic gives WEFT_EPANIC. See os/race.h. */
int weft__run_as_tsan_thread(const void *site, weft_task *task, weft_ctx *ctx, void *arg, const void *ends) WEFT__COLD;

/* A clean-up on the caller's stack, for a panic only: remove it before returning. */
void weft__cleanup_push(weft__cleanup *cleanup);
void weft__cleanup_remove(weft__cleanup *cleanup);

#endif
