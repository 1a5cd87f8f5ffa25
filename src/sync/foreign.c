/* Waits and locks that are not weft's own. */
#include "os/clock.h"
#include "os/interrupt.h"
#include "sched/park.h"
#include "sched/runtime.h"
#include "sync/context.h"
#include <signal.h>
#include <unistd.h>
#include <weft/blocking.h>

/* A call whose context has ended already gets this long to finish undisturbed. */
#define HEAD_START (200 * WEFT_US)

typedef struct interruptible_call {
    weft__listener listener;
    weft_ctx *ctx; /* held */
    int timer;
    bool was_blocked; /* the signal */
    sigset_t signal;
    weft__waiter waiter; /* for dumps only */
    weft__parked_thread parked;
} interruptible_call;

static _Thread_local bool in_call __attribute__((tls_model("initial-exec")));

weft_caller weft_get_caller(void)
{
    weft__thread *thread = weft__self();
    if (in_call || (thread && (weft__is_inside(thread) || thread->simulation)))
        return WEFT_CALLER_RUNTIME;
    return thread && !weft__load_relaxed(&thread->fiber)->blocking ? WEFT_CALLER_FIBER : WEFT_CALLER_THREAD;
}

static void interrupt(weft__listener *listener, int err)
{
    (void)err;
    interruptible_call *call = WEFT__CONTAINER_OF(listener, interruptible_call, listener);
    call->timer = weft__interrupts_start(call->parked.id, 1);
}

static weft__purpose purpose_of(const weft_interruptible_options *options)
{
    int events = options ? options->events & (WEFT_READABLE | WEFT_WRITABLE) : 0;
    if (events) /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
        return (weft__purpose){WEFT__FOR_READABLE + events - 1, (void *)(intptr_t)options->fd, NULL};
    return (weft__purpose){.reason = options && options->sleeps ? WEFT__IN_SYSTEM_SLEEP : WEFT__IN_SYSTEM_CALL};
}

static void begin(interruptible_call *call)
{
    int saved = errno;
    in_call = true;
    if (call->ctx) {
        sigset_t earlier;
        int number = weft_interrupt_signal();
        sigemptyset(&call->signal);
        sigaddset(&call->signal, number);
        pthread_sigmask(SIG_UNBLOCK, &call->signal, &earlier);
        call->was_blocked = sigismember(&earlier, number);
    }
    weft__ctx_hold(call->ctx);
    weft__enter();
    weft__parked_thread_add(&call->parked);
    if (call->ctx && weft__ctx_listen(call->ctx, &call->listener) != 0)
        call->timer = weft__interrupts_start(call->parked.id, HEAD_START);
    weft__leave();
    errno = saved;
}

static void end(void *arg)
{
    interruptible_call *call = arg;
    int saved = errno;
    weft__enter();
    weft__ctx_unlisten(&call->listener);
    weft__parked_thread_remove(&call->parked);
    weft__leave();
    weft__interrupts_stop(call->timer);
    if (call->was_blocked)
        pthread_sigmask(SIG_BLOCK, &call->signal, NULL);
    weft__ctx_drop(call->ctx);
    in_call = false;
    errno = saved;
}

/* The call may be a point at which pthread_cancel() ends a plain thread. */
static WEFT__NOINLINE int run_and_end(interruptible_call *call, weft_task *function, void *arg)
{
    volatile int result;
    pthread_cleanup_push(end, call);
    result = function(call->ctx, arg);
    pthread_cleanup_pop(true);
    return result;
}

int weft_interruptible(weft_ctx *ctx, weft_task *call, void *arg, const weft_interruptible_options *options)
{
    if (weft_get_caller() == WEFT_CALLER_RUNTIME)
        return call(ctx, arg);
    weft__refuse_after_fork();
    weft__thread *thread = weft__self();
    interruptible_call own = {.listener.notify = interrupt, .ctx = ctx, .timer = WEFT__NO_INTERRUPTS};
    weft__waiter_init_for(&own.waiter, NULL, purpose_of(options));
    /* Any deadline but WEFT_FOREVER tells the search for deadlocks that this wait can end from outside. */
    own.parked = (weft__parked_thread){.waiter = &own.waiter,
                                       .fiber = weft__current_fiber(),
                                       .id = thread ? thread->id : gettid(),
                                       .since = weft__clock(),
                                       .deadline = 0,
                                       .at = weft__registers_here()};
    begin(&own);
    return run_and_end(&own, call, arg);
}

/* A simulation has one thread, which its fibers must share. */
void weft_thread_lock_taken(void)
{
    weft__fiber *fiber = weft__current_fiber();
    if (fiber && !fiber->simulation)
        fiber->thread_locks++;
}

void weft_thread_lock_released(void)
{
    weft__fiber *fiber = weft__current_fiber();
    if (fiber && fiber->thread_locks)
        fiber->thread_locks--;
}
