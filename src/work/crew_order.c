/* The order that a pool or a group promises, as told to a program's ThreadSanitizer (os/race.h).
 *
 * A job follows its submitter, the job whose slot it gets, and the earlier jobs of a worker that has state. A submitter
 * follows the job that made room for it, and a wait for the crew follows them all. */
#include "work/crew.h"

/* Stands in for a job's `arg`. */
typedef struct submission {
    void *arg;
    const void *site;
} submission;

typedef struct performance {
    weft__worker *worker;
    weft__job job;
    bool has_slot; /* unless it runs inside another job */
    int result;
} performance;

int weft__crew_submit_watched(weft__crew *crew, weft__job *job, bool waits, const void *site)
{
    submission *box = malloc(sizeof *box);
    if (!box)
        return -ENOMEM;
    *box = (submission){job->arg, site};
    job->arg = box;
    weft__race_release(box);
    int err = weft__crew_submit_unwatched(crew, job, waits);
    size_t room;
    if (err)
        free(box);
    else if (!__builtin_add_overflow(crew->limit, crew->options.queue, &room))
        weft__race_take_slots(&crew->accepting_order, 1, room);
    return err;
}

static void perform(void *arg)
{
    performance *self = arg;
    weft__crew *crew = self->worker->crew;
    submission *box = self->job.arg;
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
    const submission *box = job->arg;
    if (!self.has_slot)
        weft__race_release(box); /* it borrows the caller's worker and slot */
    weft__race_run_watched(box->site, perform, &self);
    return self.result;
}
