#include "work/worker.h"
#include "os/clock.h"
#include "sched/runtime.h"
#include "sched/sched.h"
#include <stdlib.h>

#define DEFAULT_IDLE_TIMEOUT (10 * WEFT_SECOND) /* a worker's state outlasts a short lull */
enum {
    KEPT_JOB_SLOTS = 4096, /* a ring that a burst has made larger is freed with the last worker */
    LOW_WATER = 4, /* queued jobs for each busy worker, below which a woken submitter gets to refill the queue */
};

static void worker_main(const weft__task *task);

size_t weft__wake_idle_workers(weft__executor *executor, size_t most)
{
    size_t woken = 0;
    for (weft__wait_node *idle; woken < most && (idle = weft__waitq_claim(&executor->idle)); woken++) {
        executor->starting++;
        weft__wake(idle->waiter, 0);
    }
    return woken;
}

int weft__start_workers(weft__executor *executor, unsigned most)
{
    while (executor->starting < most && executor->starting < executor->jobs.count) {
        if (weft__wake_idle_workers(executor, 1))
            continue;
        if (executor->workers >= executor->limit)
            break;
        weft__task task = {.main = worker_main, .arg = executor, .site = executor->site};
        task.stack_order = weft__stack_order_or_default(executor->options.stack_size);
        if (weft__spawn(&task) != 0)
            return -ENOMEM;
        executor->workers++;
        executor->starting++;
    }
    return 0;
}

/* Every failing task cancels the group, not only the first. Otherwise a later one could free its slot for a blocked
 * submitter before the cancellation. */
static void fail_group(weft__executor *executor, int result)
{
    int none = 0;
    atomic_compare_exchange_strong(&executor->first_error, &none, result);
    weft_ctx_cancel(executor->group_ctx, executor->first_error);
}

int weft__run_job_plain(weft__worker *worker, const weft__job *job)
{
    weft__executor *executor = worker->executor;
    const weft_pool_options *options = &executor->options;
    if (weft__unlikely(options->worker_init && !worker->has_state)) {
        worker->state = options->worker_init(options->user);
        worker->has_state = true;
    }
    if (job->future)
        weft__future_started(job->future, worker);
    weft_ctx *timed = options->task_timeout > 0 ? weft_ctx_with_timeout(job->ctx, options->task_timeout) : NULL;

    weft__scope scope;
    weft__landing landing;
    weft__scope_init(&scope, options->name, worker);
    landing.quiet = options->on_panic != NULL;
    int result = weft__scope_catch(&scope, &landing, job->task, timed ? timed : job->ctx, job->arg);

    if (weft__unlikely(landing.panicked) && options->on_panic)
        options->on_panic(landing.message, job->arg, options->user);
    if (timed)
        weft_ctx_free(timed);
    if (weft__unlikely(result) && executor->group_ctx)
        fail_group(executor, result);
    if (!executor->group_ctx)
        weft__ctx_drop(job->ctx);
    weft__count_task(false);
    if (job->future)
        weft__future_ended(job->future, result);
    return result;
}

typedef struct job_run {
    weft__worker *worker;
    weft__job job;
    bool has_slot; /* unless it runs inside another job */
    int result;
} job_run;

/* The order that a pool or a group promises, as told to a program's ThreadSanitizer (os/race.h).
 *
 * A job follows its submitter, the job whose slot it gets, and the earlier jobs of a worker that has state. A submitter
 * follows the job that made room for it, and a wait for the executor follows them all. */
static void run_job_as_tsan_thread(void *arg)
{
    job_run *self = arg;
    weft__executor *executor = self->worker->executor;
    weft__submission *box = self->job.arg;
    weft__race_acquire(box);
    self->job.arg = box->arg;
    free(box);
    if (self->has_slot)
        weft__race_take_slots(&executor->running_order, 1, executor->limit);
    if (executor->options.worker_init)
        weft__race_acquire(self->worker);

    self->result = weft__run_job_plain(self->worker, &self->job);

    if (executor->options.worker_init)
        weft__race_release(self->worker);
    if (self->has_slot)
        weft__race_return_slots(&executor->running_order, 1);
    weft__race_return_slots(&executor->accepting_order, 1);
    weft__race_release(executor);
}

int weft__run_job_tsan(weft__worker *worker, const weft__job *job)
{
    job_run self = {worker, *job, .has_slot = weft__current_scope()->internal};
    const weft__submission *box = job->arg;
    if (!self.has_slot)
        weft__race_release(box); /* it borrows the caller's worker and slot */
    weft__race_run_tsan(box->site, run_job_as_tsan_thread, &self);
    return self.result;
}

/* The lock is held at the start and the end of this and the next. */
static void do_next_job(weft__worker *worker, bool is_first_job)
{
    weft__executor *executor = worker->executor;
    weft__job job = weft__job_ring_take(&executor->jobs, executor->jobs.head);
    /* If others are still busy when a new worker arrives, the jobs wait or run long. So the workers double. */
    unsigned wanted = is_first_job && executor->running ? executor->starting + 2 : 1;
    if (executor->starting < wanted)
        weft__start_workers(executor, wanted);
    executor->running++;
    weft__unlock_and_leave(&executor->lock);

    int result = weft__run_job(worker, &job);

    weft__enter_and_lock(&executor->lock);
    executor->running--;
    weft__executor_count(executor, result);
    if (executor->submitters.nodes.first) {
        weft__executor_admit(executor);
        worker->woke_submitter = true;
    }
    if (!executor->running && !executor->jobs.count)
        weft__executor_wake_all(&executor->done_waiters, weft__executor_outcome(executor));
    /* Each job is a turn, so a long queue keeps nothing else waiting. And the submitter, which waits behind this
     * worker, should refill the queue before the other workers run dry. */
    bool runs_low = worker->woke_submitter && executor->jobs.count <= LOW_WATER * executor->running;
    if ((!weft__next_turn(weft__self()) || runs_low) && executor->jobs.count) {
        worker->woke_submitter = false;
        weft__start_workers(executor, 1);
        weft__unlock_and_leave(&executor->lock);
        weft_yield();
        weft__enter_and_lock(&executor->lock);
    }
}

/* Only a worker with state is worth keeping. False if it should leave. */
static bool wait_for_job(weft__worker *worker)
{
    weft__executor *executor = worker->executor;
    if (!worker->has_state || executor->closed)
        return false;
    weft_duration timeout = executor->options.idle_timeout > 0 ? executor->options.idle_timeout : DEFAULT_IDLE_TIMEOUT;
    weft__wait_request request = {{WEFT__FOR_JOB, executor, executor->site},
                                  &executor->lock,
                                  &executor->idle,
                                  .deadline = weft__later(weft_now(), timeout),
                                  .in_front = true};
    bool called = weft__unlock_and_wait(NULL, request) == 0;
    weft__enter_and_lock(&executor->lock);
    executor->starting -= called;
    return called || executor->jobs.count;
}

static bool is_surplus(const weft__executor *executor)
{
    return executor->workers - executor->exiting > executor->limit;
}

/* One worker's life, from its first job to the end of its state. */
static int serve(weft_ctx *ctx, void *arg)
{
    (void)ctx;
    weft__worker *worker = arg;
    weft__executor *executor = worker->executor;
    weft__enter_and_lock(&executor->lock);
    executor->starting--;
    for (bool is_first_job = true; !is_surplus(executor);) {
        bool has_job = executor->jobs.count != 0;
        if (has_job)
            do_next_job(worker, is_first_job);
        else if (!wait_for_job(worker))
            break;
        is_first_job = !has_job;
    }
    executor->exiting++;
    weft__start_workers(executor, 1);
    weft__unlock_and_leave(&executor->lock);
    if (worker->has_state)
        weft__race_acquire(worker);
    if (worker->has_state && executor->options.worker_destroy)
        executor->options.worker_destroy(worker->state, executor->options.user);
    return 0;
}

/* Ends an exiting worker. False if it must go on, because jobs have arrived for which no other worker could be
 * started. */
static bool try_exit(weft__executor *executor)
{
    weft__job *unused = NULL;
    weft__enter_and_lock(&executor->lock);
    executor->exiting--;
    bool exits = executor->starting >= executor->jobs.count || is_surplus(executor);
    if (!exits) {
        executor->starting++;
    } else if (--executor->workers) {
        weft__start_workers(executor, 1);
    } else {
        if (executor->jobs.capacity > KEPT_JOB_SLOTS && !executor->submitters.nodes.first)
            unused = weft__job_ring_move(&executor->jobs, NULL, 0);
        weft__executor_wake_all(&executor->exit_waiters, 0);
    }
    weft__unlock_and_leave(&executor->lock);
    if (unused)
        free(unused);
    return exits;
}

WEFT__INLINE void run_worker(void *executor)
{
    /* The scope is for the callbacks, which may defer and pin. */
    weft__worker worker = {.executor = executor};
    weft__scope scope;
    weft__scope_init(&scope, worker.executor->options.name, &worker);
    scope.internal = true;
    weft__scope_run(&scope, serve, NULL, &worker);
    weft__race_release(executor);
}

static void worker_main(const weft__task *task)
{
    weft__executor *executor = task->arg;
    do {
        /* Only a worker with state runs the user's code between jobs. */
        if (executor->options.worker_init)
            weft__race_run(executor->site, run_worker, executor);
        else
            run_worker(executor);
    } while (!try_exit(executor));
}
