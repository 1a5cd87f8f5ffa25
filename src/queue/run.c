/* The fibers of a work queue, and the callbacks that they make. */
#include "queue/run.h"
#include "queue/key.h"
#include "queue/verdict.h"

#include "sched/runtime.h"
#include "sync/context.h"
#include "sync/scope.h"
#include <stdlib.h>
#include <string.h>
#include <weft/context.h>
#include <weft/error.h>

#define MEMORY_RETRY WEFT_MS /* after a worker or a deadline could not be made */

typedef struct worker {
    weft_item item;
    weft__execution execution;
    weft_task *callback; /* these two under ThreadSanitizer */
    int result;
} worker;

static const weft_local current_queue;

bool weft__queue_is_caller(const weft_queue *queue)
{
    return weft_local_get(&current_queue) == queue;
}

static int give_verdict(weft_item *item, weft__verdict verdict, int result, weft_duration pause)
{
    weft__execution *execution = &WEFT__CONTAINER_OF(item, worker, item)->execution;
    execution->verdict = verdict;
    execution->result = result;
    execution->pause = pause;
    return result;
}

int weft_item_retry(weft_item *item, int error)
{
    return give_verdict(item, WEFT__RETRY, error, 0);
}

int weft_item_defer(weft_item *item, int error, weft_duration delay)
{
    return give_verdict(item, WEFT__DEFER, error, delay);
}

int weft_item_throttled(weft_item *item, int error, weft_duration pause)
{
    return give_verdict(item, WEFT__THROTTLED, error, pause);
}

int weft_item_move(weft_item *item, const char *key)
{
    weft__execution *execution = &WEFT__CONTAINER_OF(item, worker, item)->execution;
    char *copy = strdup(key ? key : "");
    if (!copy)
        return -ENOMEM;
    free(execution->next_key);
    execution->next_key = copy;
    return give_verdict(item, WEFT__MOVE, 0, 0);
}

/* So that dumps name the user's function, and not its caller below. */
static void label_fiber(void (*callback)(void))
{
    weft__current_fiber()->function = (weft_task *)callback;
}

static int call_handle(weft_ctx *ctx, void *arg)
{
    worker *self = arg;
    const weft_queue_options *options = &self->item.queue->state.options;
    label_fiber((void (*)(void))options->handle);
    int result = options->handle(ctx, &self->item, options->user);
    if (self->execution.verdict == WEFT__END)
        self->execution.result = result;
    return 0;
}

static int call_finish(weft_ctx *ctx, void *arg)
{
    (void)ctx;
    const worker *self = arg;
    const weft_queue_options *options = &self->item.queue->state.options;
    label_fiber((void (*)(void))options->finish);
    options->finish(&self->item, self->execution.entry->result, options->user);
    return 0;
}

/* Returns 0 or WEFT_EPANIC. */
static int call_plain(weft_queue *queue, worker *self, weft_task *callback)
{
    const weft__entry *entry = self->execution.entry;
    self->item = (weft_item){.queue = queue,
                             .key = entry->key->name,
                             .arg = entry->arg,
                             .attempts = entry->attempts + !self->execution.ended};
    weft__scope scope;
    weft__scope_init(&scope, queue->name, NULL);
    weft__cleanup mark = {.local = &current_queue, .arg = queue};
    scope.own.locals = &mark;
    weft__landing landing;
    landing.quiet = false;
    weft__count_task(true);
    int result = weft__scope_catch(&scope, &landing, callback, queue->ctx, self);
    weft__count_task(false);
    return result;
}

/* For ThreadSanitizer (os/race.h). A callback follows its item's add and earlier callbacks, the callback whose slot it
 * gets, and the earlier handlers of a key or a group that has a limit of its own. A wait for the queue follows them
 * all. */
static void call_tsan(void *arg)
{
    worker *self = arg;
    weft_queue *queue = self->item.queue;
    const weft_queue_options *options = &queue->state.options;
    const weft__entry *entry = self->execution.entry;
    const void *key = NULL, *group = NULL;
    if (!self->execution.ended && (entry->key->own_concurrency || options->key_concurrency < options->concurrency))
        weft__race_acquire(key = weft__race_address_for(&queue->keys, entry->key->name));
    if (!self->execution.ended && self->execution.group && options->group_concurrency < options->concurrency)
        weft__race_acquire(group = weft__race_address_for(&queue->groups, self->execution.group->name));
    weft__race_acquire(entry);
    weft__race_take_slots(&queue->order, 1, options->concurrency);
    if (self->execution.ended && entry->result == weft__ctx_err_raw(queue->ctx))
        weft__ctx_err(queue->ctx); /* it is told of the cancellation */

    self->result = call_plain(queue, self, self->callback);

    weft__race_return_slots(&queue->order, 1);
    weft__race_release(entry);
    if (key)
        weft__race_release(key);
    if (group)
        weft__race_release(group);
    weft__race_release(queue);
}

static int call(weft_queue *queue, worker *self, weft_task *callback)
{
    if (!weft__tsan_active())
        return call_plain(queue, self, callback);
    self->item.queue = queue;
    self->callback = callback;
    weft__race_run_tsan(queue->site, call_tsan, self);
    return self->result;
}

static void notice_cancellation(weft_queue *queue, weft_time now)
{
    int err = weft_ctx_err(queue->ctx);
    if (err && !queue->state.cancelled) {
        weft__queue_state_cancel(&queue->state, err, now);
        weft_cond_broadcast(&queue->room);
    }
}

static bool take(weft_queue *queue, weft__execution *execution, weft_time now)
{
    notice_cancellation(queue, now);
    return weft__queue_state_take(&queue->state, execution, now);
}

static bool has_ended(const weft_queue *queue)
{
    return (queue->closed || queue->state.cancelled) && !weft__queue_state_unfinished(&queue->state);
}

static void fiber_main(const weft__task *task)
{
    weft_queue *queue = task->arg;
    weft__scope scope;
    weft__scope_init(&scope, queue->name, NULL);
    scope.internal = true;
    weft__scope_run(&scope, task->function, NULL, queue);
    weft_waitgroup_done(&queue->fibers);
}

static int start_fiber(weft_queue *queue, weft_task *function)
{
    weft_waitgroup_add(&queue->fibers, 1);
    weft__enter();
    int err =
        weft__spawn(&(weft__task){fiber_main, function, NULL, queue, queue->site, .stack_order = queue->stack_order});
    weft__leave();
    if (err)
        weft_waitgroup_done(&queue->fibers);
    return err;
}

static weft_task work;

/* Starts a worker if an entry may start. Returns when the dispatcher must look again. */
static weft_time start_worker_if_due(weft_queue *queue)
{
    if (queue->starting || has_ended(queue))
        return WEFT_FOREVER;
    weft_time due = weft__queue_state_due(&queue->state);
    if (due == WEFT_FOREVER || (due && due > weft_now()))
        return due;
    queue->starting = start_fiber(queue, work) == 0;
    return queue->starting ? WEFT_FOREVER : weft_now() + MEMORY_RETRY;
}

void weft__queue_unlock_only(weft_queue *queue)
{
    weft_mutex_unlock(&queue->mutex);
    weft__race_show();
}

void weft__queue_unlock(weft_queue *queue)
{
    if (has_ended(queue))
        weft__keys_clear(&queue->state);
    if (start_worker_if_due(queue) < queue->dispatcher_wakes || has_ended(queue)) {
        queue->dispatcher_wakes = 0;
        weft_cond_signal(&queue->due);
    }
    weft__queue_unlock_only(queue);
}

/* This and the next are entered and left with the mutex locked. They return the time, since reading it is much of what
 * an item costs. */
static weft_time handle(weft_queue *queue, worker *self)
{
    weft__execution *execution = &self->execution;
    weft__queue_unlock(queue);
    if (call(queue, self, call_handle) == WEFT_EPANIC)
        give_verdict(&self->item, WEFT__END, WEFT_EPANIC, 0);

    weft_mutex_lock(&queue->mutex);
    weft_time now = weft_now();
    notice_cancellation(queue, now);
    weft__apply_verdict(&queue->state, execution, now);
    free(execution->next_key);
    return now;
}

static weft_time finish(weft_queue *queue, worker *self, weft_time now)
{
    if (queue->state.options.finish) {
        weft__queue_unlock(queue);
        call(queue, self, call_finish);
        weft_mutex_lock(&queue->mutex);
        now = weft_now();
    }
    weft__queue_state_retire(&queue->state, &self->execution, now);
    if (weft__queue_state_unfinished(&queue->state) < queue->state.options.capacity)
        weft_cond_signal(&queue->room);
    if (!weft__queue_state_unfinished(&queue->state))
        weft_cond_broadcast(&queue->empty);
    return now;
}

/* A worker takes its first entry itself, so that an item's start is timed when it really starts. */
static int work(weft_ctx *ctx, void *arg)
{
    (void)ctx;
    weft_queue *queue = arg;
    worker self;
    weft_mutex_lock(&queue->mutex);
    queue->starting = false;
    for (weft_time now = weft_now(); take(queue, &self.execution, now);) {
        if (!self.execution.ended)
            now = handle(queue, &self);
        if (self.execution.ended)
            now = finish(queue, &self, now);
    }
    weft__queue_unlock(queue);
    return 0;
}

/* It may return early. */
static void wait_until_due(weft_queue *queue)
{
    weft_ctx *ctx = queue->state.cancelled ? NULL : queue->ctx;
    weft_time until = queue->dispatcher_wakes;
    weft_ctx *timed = until == WEFT_FOREVER ? NULL : weft_ctx_with_deadline(ctx, until);
    if (weft_ctx_cause(timed) == -ENOMEM) {
        weft_mutex_unlock(&queue->mutex);
        weft_sleep(ctx, MEMORY_RETRY);
        weft_mutex_lock(&queue->mutex);
    } else {
        weft_cond_wait(timed ? timed : ctx, &queue->due, &queue->mutex);
    }
    weft_ctx_free(timed);
}

static int dispatch(weft_ctx *ctx, void *arg)
{
    (void)ctx;
    weft_queue *queue = arg;
    weft_mutex_lock(&queue->mutex);
    for (;;) {
        notice_cancellation(queue, weft_now());
        if (has_ended(queue))
            break;
        queue->dispatcher_wakes = start_worker_if_due(queue);
        wait_until_due(queue);
    }
    weft__queue_unlock(queue);
    return 0;
}

int weft__queue_start(weft_queue *queue)
{
    weft__start();
    queue->stack_order = weft__stack_order_or_default(queue->state.options.stack_size);
    return queue->stack_order < 0 ? -EINVAL : start_fiber(queue, dispatch);
}
