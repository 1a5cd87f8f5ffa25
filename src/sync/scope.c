#include "sync/scope.h"
#include "os/backtrace.h"
#include "os/report.h"
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <weft/error.h>
#include <weft/runtime.h>

static _Thread_local weft__cleanup_lists plain_threads_own;

static weft__cleanup_lists *callers_own(void)
{
    weft__scope *scope = weft__current_scope();
    return scope ? &scope->own : &plain_threads_own;
}

/* Each is unlinked before it runs, so it may add others, or panic. Local values go last: clean-ups may use them. */
static void run_cleanups(weft__cleanup_lists *own)
{
    while (own->cleanups || own->locals) {
        weft__cleanup **list = own->cleanups ? &own->cleanups : &own->locals;
        weft__cleanup next = **list;
        if (next.allocated)
            free(*list);
        *list = next.earlier;
        if (next.function && (next.arg || !next.local))
            next.function(next.arg);
    }
}

WEFT__INLINE void label(weft__fiber *fiber, const weft__scope *scope)
{
    fiber->function = scope->function;
    fiber->runs_users_task = !scope->internal;
    if (!scope->name) {
        fiber->name[0] = '\0';
        return;
    }
    /* By words, so that even without optimisation there is no call for a sanitizer to see. */
    for (size_t at = 0; at < sizeof fiber->name; at += sizeof(uint64_t))
        memcpy(fiber->name + at, scope->name + at, sizeof(uint64_t));
}

WEFT__INLINE void open_scope(weft__fiber *fiber, weft__scope *scope)
{
    scope->outer = fiber->scope;
    scope->outer_blocking = fiber->blocking;
    scope->outer_pins = fiber->pins;
    scope->outer_thread_locks = fiber->thread_locks;
    fiber->scope = scope;
    label(fiber, scope);
}

WEFT__INLINE void close_scope(weft__fiber *fiber, weft__scope *scope)
{
    if (scope->own.cleanups || scope->own.locals)
        run_cleanups(&scope->own);
    /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): a panic lands only in an open scope */
    while (weft__unlikely(fiber->blocking > scope->outer_blocking))
        weft_blocking_end();
    while (weft__unlikely(fiber->pins > scope->outer_pins))
        weft_unpin();
    if (weft__unlikely(fiber->thread_locks > scope->outer_thread_locks))
        fiber->thread_locks = scope->outer_thread_locks;
    fiber->scope = scope->outer;
    /* Otherwise the label stays, for a trace to name the turn that is ending. */
    if (scope->outer && !scope->outer->internal) {
        label(fiber, scope->outer);
    } else {
        fiber->runs_users_task = false;
        fiber->tasks_ended++;
    }
}

int weft__scope_run(weft__scope *scope, weft_task *task, weft_ctx *ctx, void *arg)
{
    weft__fiber *fiber = weft__current_fiber();
    scope->function = task;
    open_scope(fiber, scope);
    int result = task(ctx, arg);
    close_scope(fiber, scope);
    return result;
}

int weft__scope_catch(weft__scope *scope, weft__landing *landing, weft_task *task, weft_ctx *ctx, void *arg)
{
    scope->landing = landing;
    landing->panicked = false;
    if (_setjmp(landing->jump) == 0)
        return weft__scope_run(scope, task, ctx, arg);
    close_scope(weft__current_fiber(), scope);
    return WEFT_EPANIC;
}

typedef struct part {
    weft_task *task;
    weft_ctx *ctx;
    void *arg;
    const void *ends;
    int result;
} part;

static void run_part(void *arg)
{
    part *self = arg;
    const weft__scope *whole = weft__current_scope();
    weft__scope scope;
    weft__landing landing;
    weft__scope_init(&scope, whole->name, whole->worker);
    landing.quiet = false;
    weft__race_acquire(self);
    self->result = weft__scope_catch(&scope, &landing, self->task, self->ctx, self->arg);
    weft__race_release(self->ends);
}

int weft__run_as_tsan_thread(const void *site, weft_task *task, weft_ctx *ctx, void *arg, const void *ends)
{
    part self = {task, ctx, arg, ends, 0};
    weft__race_release(&self);
    weft__race_run_tsan(site, run_part, &self);
    return self.result;
}

void weft_panic(const char *format, ...)
{
    char message[WEFT__PANIC_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    weft__scope *scope = weft__current_scope();
    weft__landing *landing = scope ? scope->landing : NULL;
    weft__race_hide();
    /* A second panic, in a clean-up, is printed here because the catcher reports only the first. */
    if (!landing || !landing->quiet || landing->panicked) {
        weft__warn("panic%s%s: %s", scope && scope->name ? " in " : "", weft_task_name(), message);
        weft__print_stack(weft__registers_here(), 0, UINTPTR_MAX, weft__demangle_here);
    }
    weft__race_show();
    if (landing && !landing->panicked) {
        landing->panicked = true;
        (void)snprintf(landing->message, sizeof landing->message, "%s", message);
    }
    /* Before the jump, while the variables that they may point to still exist. */
    run_cleanups(callers_own());
    if (!landing)
        abort();
    _longjmp(landing->jump, 1);
}

void weft__cleanup_push(weft__cleanup *cleanup)
{
    weft__cleanup **list = cleanup->local ? &callers_own()->locals : &callers_own()->cleanups;
    cleanup->earlier = *list;
    *list = cleanup;
}

void weft__cleanup_remove(weft__cleanup *cleanup)
{
    weft__cleanup **link = &callers_own()->cleanups;
    while (*link != cleanup)
        link = &(*link)->earlier;
    *link = cleanup->earlier;
}

static pthread_key_t exit_key;
static int exit_key_error;

static void run_at_thread_exit(void *own)
{
    run_cleanups(own);
}

static void make_exit_key(void)
{
    exit_key_error = pthread_key_create(&exit_key, run_at_thread_exit);
}

static int add_cleanup(weft__cleanup added)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!weft__current_scope()) {
        pthread_once(&once, make_exit_key);
        if (exit_key_error || pthread_setspecific(exit_key, &plain_threads_own) != 0)
            return -ENOMEM;
    }
    weft__cleanup *cleanup = malloc(sizeof *cleanup);
    if (!cleanup)
        return -ENOMEM;
    *cleanup = added;
    cleanup->allocated = true;
    weft__cleanup_push(cleanup);
    return 0;
}

int weft_defer(void (*cleanup)(void *arg), void *arg)
{
    return add_cleanup((weft__cleanup){.function = cleanup, .arg = arg});
}

static weft__cleanup *find_local(const weft_local *local)
{
    weft__cleanup *each = callers_own()->locals;
    while (each && each->local != local)
        each = each->earlier;
    return each;
}

void *weft_local_get(const weft_local *local)
{
    weft__cleanup *found = find_local(local);
    return found ? found->arg : NULL;
}

int weft_local_set(const weft_local *local, void *value)
{
    weft__cleanup *found = find_local(local);
    if (!found)
        return add_cleanup((weft__cleanup){.function = local->destroy, .arg = value, .local = local});
    found->arg = value;
    return 0;
}

const char *weft_task_name(void)
{
    weft__scope *scope = weft__current_scope();
    return scope && scope->name ? scope->name : "";
}
