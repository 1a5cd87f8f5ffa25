/* Starting tasks on fibers of their own. */
#include "sched/runtime.h"
#include "sync/scope.h"
#include "sync/wait.h"
#include <stdio.h>
#include <stdlib.h>

/* Replaces `arg` when a detached task has a name, and under ThreadSanitizer. */
typedef struct named {
    void *arg;
    char name[WEFT__NAME_SIZE];
} named;

/* Replaces `arg` for a task whose caller waits. */
typedef struct joined {
    void *arg;
    const char *name;
    struct weft__worker *worker;
    weft__waiter waiter;
} joined;

WEFT__INLINE void end(const weft__task *task)
{
    weft__ctx_drop(task->ctx);
    weft__count_task(false);
}

WEFT__INLINE void run_detached(const weft__task *task, const char *name, void *arg)
{
    weft__scope scope;
    weft__scope_init(&scope, name, NULL);
    weft__scope_run(&scope, task->function, task->ctx, arg);
}

static void detached_main(const weft__task *task)
{
    run_detached(task, NULL, task->arg);
    end(task);
}

static void run_named(void *arg)
{
    const weft__task *task = arg;
    named *box = task->arg;
    weft__race_acquire(box);
    run_detached(task, box->name[0] ? box->name : NULL, box->arg);
    free(box);
    end(task);
}

static void named_main(const weft__task *task)
{
    weft__race_run(task->site, run_named, (void *)task);
}

WEFT__INLINE void run_joined(void *arg)
{
    const weft__task *task = arg;
    joined *caller = task->arg;
    weft__race_acquire(caller);
    weft__scope scope;
    weft__landing landing;
    weft__scope_init(&scope, caller->name, caller->worker);
    landing.quiet = false;
    int result = weft__scope_catch(&scope, &landing, task->function, task->ctx, caller->arg);
    end(task);
    weft__race_release(caller);
    weft__enter();
    weft__claim(&caller->waiter); /* nobody competes for it, but reports read the claim */
    weft__wake(&caller->waiter, result);
    weft__leave();
}

static void joined_main(const weft__task *task)
{
    weft__race_run(task->site, run_joined, (void *)task);
}

/* Checks what can refuse a task, and fills in its stack size. */
WEFT__INLINE int prepare(weft__task *task, const weft_task_options *options)
{
    int err = weft__ctx_err(task->ctx);
    if (err)
        return err;
    weft__start();
    task->stack_order = weft__stack_order_or_default(options ? options->stack_size : 0);
    return task->stack_order < 0 ? -EINVAL : 0;
}

WEFT__INLINE void begin(const weft__task *task)
{
    weft__ctx_hold(task->ctx);
    weft__count_task(true);
}

/* On success the caller is left inside the runtime. */
WEFT__INLINE int launch(const weft__task *task)
{
    begin(task);
    weft__enter();
    int err = weft__spawn(task);
    if (weft__unlikely(err)) {
        weft__leave();
        end(task);
    }
    return err;
}

WEFT__INLINE int go(weft__task task, const weft_task_options *options, bool under_tsan)
{
    int err = prepare(&task, options);
    if (err)
        return err;
    named *box = NULL;
    const char *name = options ? options->name : NULL;
    if (name || under_tsan) {
        box = malloc(sizeof *box);
        if (!box)
            return -ENOMEM;
        box->arg = task.arg;
        (void)snprintf(box->name, sizeof box->name, "%s", name ? name : "");
        weft__race_release(box);
        task.main = named_main;
        task.arg = box;
    }
    err = launch(&task);
    if (err)
        free(box);
    else
        weft__leave();
    return err;
}

static WEFT__COLD int go_tsan(weft_ctx *ctx, weft_task *function, void *arg, const void *site)
{
    return go((weft__task){detached_main, function, ctx, arg, .site = site}, NULL, true);
}

static int run(weft__task task, const weft_task_options *options)
{
    int err = prepare(&task, options);
    if (err)
        return err;
    /* The caller stands still meanwhile, so to a pool the new task is the caller. */
    weft__scope *scope = weft__current_scope();
    joined caller = {.arg = task.arg, .worker = scope ? scope->worker : NULL};
    char name[WEFT__NAME_SIZE];
    if (options && options->name) {
        (void)snprintf(name, sizeof name, "%s", options->name);
        caller.name = name;
    }
    weft__waiter_init(&caller.waiter, (weft__purpose){.reason = WEFT__FOR_TASK});
    task.arg = &caller;
    weft__race_release(&caller);
    if (caller.waiter.fiber && weft__may_start_next(weft__self())) {
        begin(&task);
        weft__park_fiber_for(weft__enter(), &caller.waiter, &task);
        weft__leave();
        err = caller.waiter.result;
    } else if (!(err = launch(&task))) {
        err = weft__unless_abandoned(weft__wait(NULL, &caller.waiter, WEFT_FOREVER));
    }
    weft__race_acquire(&caller);
    return err;
}

/* A macro, so that the site is the caller of the public function. */
#define TASK(main) ((weft__task){main, task, ctx, arg, .site = __builtin_return_address(0)})

int weft_go(weft_ctx *ctx, weft_task *task, void *arg)
{
    if (weft__tsan_active())
        return go_tsan(ctx, task, arg, __builtin_return_address(0));
    return go(TASK(detached_main), NULL, false);
}

int weft_go_with(weft_ctx *ctx, weft_task *task, void *arg, const weft_task_options *options)
{
    return go(TASK(detached_main), options, weft__tsan_active());
}

int weft_run(weft_ctx *ctx, weft_task *task, void *arg)
{
    return run(TASK(joined_main), NULL);
}

int weft_run_with(weft_ctx *ctx, weft_task *task, void *arg, const weft_task_options *options)
{
    return run(TASK(joined_main), options);
}
