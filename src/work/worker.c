#include "work/worker.h"
#include "os/clock.h"
#include "sched/runtime.h"
#include "sched/sched.h"
#include <stdlib.h>

#define DEFAULT_IDLE_TIMEOUT (10 * WEFT_SECOND)
enum { KEPT_JOB_SLOTS = 4096, LOW_WATER = 4 /* jobs for each busy worker */ };

static void worker_main(const weft__task *task);

size_t weft__crew_wake_idle(weft__crew *crew, size_t most)
{
    size_t woken = 0;
    for (weft__place *idle; woken < most && (idle = weft__waitq_claim(&crew->idle)); woken++) {
        crew->coming++;
        weft__wake(idle->waiter, 0);
    }
    return woken;
}

int weft__crew_recruit(weft__crew *crew, unsigned most)
{
    while (crew->coming < most && crew->coming < crew->jobs.count) {
        if (weft__crew_wake_idle(crew, 1))
            continue;
        if (crew->workers >= crew->limit)
            break;
        weft__task task = {.main = worker_main, .arg = crew, .site = crew->site};
        task.stack_order = weft__stack_order_or_default(crew->options.stack_size);
        if (weft__spawn(&task) != 0)
            return -ENOMEM;
        crew->workers++;
        crew->coming++;
    }
    return 0;
}

/* Every failing task cancels, so that none frees its slot for a blocked submitter while the group is live. */
static void fail_group(weft__crew *crew, int result)
{
    int none = 0;
    atomic_compare_exchange_strong(&crew->first_error, &none, result);
    weft_ctx_cancel(crew->group_ctx, crew->first_error);
}

int weft__worker_perform_unwatched(weft__worker *worker, const weft__job *job)
{
    weft__crew *crew = worker->crew;
    const weft_pool_options *options = &crew->options;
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
    if (weft__unlikely(result) && crew->group_ctx)
        fail_group(crew, result);
    if (!crew->group_ctx)
        weft__ctx_drop(job->ctx);
    weft__count_task(false);
    if (job->future)
        weft__future_ended(job->future, result);
    return result;
}

typedef struct performance {
    weft__worker *worker;
    weft__job job;
    bool has_slot; /* unless it runs inside another job */
    int result;
} performance;

/* The order that a pool or a group promises, as told to a program's ThreadSanitizer (os/race.h).
 *
 * A job follows its submitter, the job whose slot it gets, and the earlier jobs of a worker that has state. A submitter
 * follows the job that made room for it, and a wait for the crew follows them all. */
static void perform(void *arg)
{
    performance *self = arg;
    weft__crew *crew = self->worker->crew;
    weft__submission *box = self->job.arg;
    weft__race_acquire(box);
    self->job.arg = box->arg;
    free(box);
    if (self->has_slot)
        weft__race_take_slots(&crew->running_order, 1, crew->limit);
    if (crew->options.worker_init)
        weft__race_acquire(self->worker);

    self->result = weft__worker_perform_unwatched(self->worker, &self->job);

    if (crew->options.worker_init)
        weft__race_release(self->worker);
    if (self->has_slot)
        weft__race_return_slots(&crew->running_order, 1);
    weft__race_return_slots(&crew->accepting_order, 1);
    weft__race_release(crew);
}

int weft__worker_perform_watched(weft__worker *worker, const weft__job *job)
{
    performance self = {worker, *job, .has_slot = weft__current_scope()->internal};
    const weft__submission *box = job->arg;
    if (!self.has_slot)
        weft__race_release(box); /* it borrows the caller's worker and slot */
    weft__race_run_watched(box->site, perform, &self);
    return self.result;
}

/* The lock is held at the start and the end of this and the next. */
static void do_next_job(weft__worker *worker, bool just_came)
{
    weft__crew *crew = worker->crew;
    weft__job job = weft__job_ring_take(&crew->jobs, crew->jobs.head);
    /* Arriving while others are busy means that the jobs wait or last, so the crew grows by doubling. */
    unsigned wanted = just_came && crew->running ? crew->coming + 2 : 1;
    if (crew->coming < wanted)
        weft__crew_recruit(crew, wanted);
    crew->running++;
    weft__release(&crew->lock);

    int result = weft__worker_perform(worker, &job);

    weft__acquire(&crew->lock);
    crew->running--;
    weft__crew_count(crew, result);
    if (crew->submitters.places.first) {
        weft__crew_admit(crew);
        worker->woke_submitter = true;
    }
    if (!crew->running && !crew->jobs.count)
        weft__crew_wake_all(&crew->watchers, weft__crew_outcome(crew));
    /* Each job is a turn, so a long queue keeps nothing else waiting. And the submitter, which waits behind this
     * worker, should refill the queue before the other workers run dry. */
    bool runs_low = worker->woke_submitter && crew->jobs.count <= LOW_WATER * crew->running;
    if ((!weft__next_turn(weft__self()) || runs_low) && crew->jobs.count) {
        worker->woke_submitter = false;
        weft__crew_recruit(crew, 1);
        weft__release(&crew->lock);
        weft_yield();
        weft__acquire(&crew->lock);
    }
}

/* Only a worker with state is worth keeping. False if it should leave. */
static bool wait_for_job(weft__worker *worker)
{
    weft__crew *crew = worker->crew;
    if (!worker->has_state || crew->closed)
        return false;
    weft_duration timeout = crew->options.idle_timeout > 0 ? crew->options.idle_timeout : DEFAULT_IDLE_TIMEOUT;
    weft__wait_request request = {{WEFT__FOR_JOB, crew, crew->site},
                                  &crew->lock,
                                  &crew->idle,
                                  .deadline = weft__later(weft_now(), timeout),
                                  .in_front = true};
    bool called = weft__release_and_wait(NULL, request) == 0;
    weft__acquire(&crew->lock);
    crew->coming -= called;
    return called || crew->jobs.count;
}

static bool is_surplus(const weft__crew *crew)
{
    return crew->workers - crew->leaving > crew->limit;
}

/* One worker's life, from its first job to the end of its state. */
static int serve(weft_ctx *ctx, void *arg)
{
    (void)ctx;
    weft__worker *worker = arg;
    weft__crew *crew = worker->crew;
    weft__acquire(&crew->lock);
    crew->coming--;
    for (bool just_came = true; !is_surplus(crew);) {
        bool has_job = crew->jobs.count != 0;
        if (has_job)
            do_next_job(worker, just_came);
        else if (!wait_for_job(worker))
            break;
        just_came = !has_job;
    }
    crew->leaving++;
    weft__crew_recruit(crew, 1);
    weft__release(&crew->lock);
    if (worker->has_state)
        weft__race_acquire(worker);
    if (worker->has_state && crew->options.worker_destroy)
        crew->options.worker_destroy(worker->state, crew->options.user);
    return 0;
}

/* Gives up a leaving worker's place, unless jobs have arrived for which nobody else could be called. */
static bool depart(weft__crew *crew)
{
    weft__job *unused = NULL;
    weft__acquire(&crew->lock);
    crew->leaving--;
    bool departs = crew->coming >= crew->jobs.count || is_surplus(crew);
    if (!departs) {
        crew->coming++;
    } else if (--crew->workers) {
        weft__crew_recruit(crew, 1);
    } else {
        if (crew->jobs.capacity > KEPT_JOB_SLOTS && !crew->submitters.places.first)
            unused = weft__job_ring_move(&crew->jobs, NULL, 0);
        weft__crew_wake_all(&crew->buriers, 0);
    }
    weft__release(&crew->lock);
    if (unused)
        free(unused);
    return departs;
}

WEFT__INLINE void live(void *crew)
{
    /* The scope is for the callbacks, which may defer and pin. */
    weft__worker worker = {.crew = crew};
    weft__scope scope;
    weft__scope_init(&scope, worker.crew->options.name, &worker);
    scope.internal = true;
    weft__scope_run(&scope, serve, NULL, &worker);
    weft__race_release(crew);
}

static void worker_main(const weft__task *task)
{
    weft__crew *crew = task->arg;
    do {
        /* Only a worker with state runs the user's code between jobs. */
        if (crew->options.worker_init)
            weft__race_run(crew->site, live, crew);
        else
            live(crew);
    } while (!depart(crew));
}
