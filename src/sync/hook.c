/* Callbacks on cancellation. */
#include "os/report.h"
#include "sched/runtime.h"
#include "sync/context.h"
#include "sync/scope.h"
#include <stdlib.h>
#include <weft/waitgroup.h>

struct weft_hook {
    weft__listener listener;
    weft_ctx *ctx; /* held */
    void (*callback)(void *arg);
    void *arg;
    const void *site;
    uint32_t host; /* in a simulation: that of its maker, and not of whoever cancels */
    _Atomic(weft__fiber *) runner;
    bool freed_by_callback;
    weft_waitgroup running;
};

static void destroy(weft_hook *hook)
{
    weft__ctx_drop(hook->ctx);
    weft__runtime_users--;
    free(hook);
}

static int call_back(weft_ctx *ctx, void *arg)
{
    (void)ctx;
    weft_hook *hook = arg;
    hook->callback(hook->arg);
    return 0;
}

static void run_hook(void *arg)
{
    weft_hook *hook = arg;
    weft__race_acquire(hook);
    weft__race_acquire(&hook->ctx->err);
    hook->runner = weft__current_fiber();
    hook->runner->host = hook->host;
    weft__scope scope;
    weft__scope_init(&scope, NULL, NULL);
    weft__scope_run(&scope, call_back, NULL, hook);
    hook->runner = NULL;
    if (hook->freed_by_callback)
        destroy(hook);
    else
        weft_waitgroup_done(&hook->running);
}

static void hook_main(const weft__task *task)
{
    weft__race_run(task->site, run_hook, task->arg);
}

static void start_callback(weft__listener *listener, int err)
{
    (void)err;
    weft_hook *hook = WEFT__CONTAINER_OF(listener, weft_hook, listener);
    weft__task task = {.main = hook_main, .arg = hook, .site = hook->site, .stack_order = weft__default_stack_order};
    if (weft__spawn(&task) != 0)
        weft__fatal("out of memory: cannot start the callback of a cancelled context");
}

weft_hook *weft_ctx_on_cancel(weft_ctx *ctx, void (*callback)(void *arg), void *arg)
{
    weft_hook *hook = malloc(sizeof *hook);
    if (!hook)
        return NULL;
    *hook = (weft_hook){
        .listener.notify = start_callback,
        .ctx = ctx,
        .callback = callback,
        .arg = arg,
        .site = __builtin_return_address(0),
        .host = weft__simulated() ? weft__current_fiber()->host : 0,
    };
    weft__start();
    weft__runtime_users++;
    if (!ctx)
        return hook;
    weft_waitgroup_add(&hook->running, 1);
    weft__ctx_hold(ctx);
    weft__race_release(hook);
    weft__enter();
    int err = weft__ctx_listen(ctx, &hook->listener);
    if (err)
        start_callback(&hook->listener, err);
    weft__leave();
    return hook;
}

bool weft_hook_free(weft_hook *hook)
{
    if (!hook)
        return false;
    weft__enter();
    bool prevented = !hook->ctx || weft__ctx_unlisten(&hook->listener);
    weft__leave();
    if (!prevented && weft__current_fiber() && hook->runner == weft__current_fiber()) {
        hook->freed_by_callback = true;
        return false;
    }
    if (!prevented)
        weft_waitgroup_wait(NULL, &hook->running);
    destroy(hook);
    return prevented;
}
