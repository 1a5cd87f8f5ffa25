/* Giving a task to a host. The simulator passes the host on to whatever the task starts. */
#include "simnet/host_tasks.h"
#include "os/report.h"
#include "sched/runtime.h"
#include "simnet/hosts.h"
#include "simnet/world.h"
#include "sync/scope.h"
#include "sync/wait.h"
#include <stdlib.h>
#include <string.h>

/* It lasts as long as the run, since the task's children may go on using the context. */
typedef struct host_task {
    weft__link link;
    weft__host *host;
    uint32_t host_id;
    weft_ctx *ctx;
    void *arg;
    weft__waiter *caller; /* of weft_sim_run(), or NULL */
    weft_waitgroup running;
    bool has_ended;
    bool is_old; /* counted in the host's `old_tasks` */
} host_task;

static void note_result(const host_task *self, int result)
{
    weft__simnet *net = weft__simnet_here();
    bool was_told_to_stop = weft__ctx_err(self->ctx) && result != WEFT_EPANIC;
    if (!result || self->caller || was_told_to_stop || net->failure)
        return;
    net->failure = result;
    weft__warn("a task of the host %s failed: %s (%d)", self->host->name, weft_strerror(result), result);
}

/* Waits for the host's tasks from before its crashes. Neither a cancellation nor another crash ends this wait, since
 * the old tasks and the new may use the same variables. */
static void wait_for_earlier_lives(const host_task *self)
{
    for (weft__link *link = self->link.prev; link && (self->host->old_tasks || weft__tsan_active());
         link = link->prev) {
        host_task *each = WEFT__CONTAINER_OF(link, host_task, link);
        if (each->host != self->host || each->host_id == self->host_id)
            continue;
        if (each->has_ended)
            weft__race_acquire(&each->running);
        else
            weft_waitgroup_wait(NULL, &each->running);
    }
}

static void run_host_task(void *arg)
{
    const weft__task *task = arg;
    host_task *self = task->arg;
    weft__race_acquire(self);
    weft__current_fiber()->host = self->host_id;
    wait_for_earlier_lives(self);
    char name[WEFT__NAME_SIZE] = "";
    memcpy(name, self->host->name, sizeof name - 1);
    weft__scope scope;
    weft__landing landing;
    weft__scope_init(&scope, name, NULL);
    landing.quiet = false;
    int result = weft__scope_catch(&scope, &landing, task->function, self->ctx, self->arg);
    self->has_ended = true;
    note_result(self, result);
    weft__count_task(false);
    if (self->is_old)
        self->host->old_tasks--;
    weft_waitgroup_done(&self->running);
    weft__enter();
    if (self->caller && weft__claim(self->caller))
        weft__wake(self->caller, result);
    weft__leave();
}

static void host_task_main(const weft__task *task)
{
    weft__race_run(task->site, run_host_task, (void *)task);
}

static int find_or_add_host(const char *name, weft__host **host)
{
    weft__simnet *net = weft__simnet_here();
    if ((*host = weft__host_named(name)))
        return 0;
    if (WEFT__CONTAINER_OF(net->hosts.last, weft__host, link)->index == WEFT__MAX_HOSTS - 1)
        return WEFT_EFULL;
    if (!(*host = malloc(sizeof **host)))
        return -ENOMEM;
    weft__host_add(net, *host, name);
    return 0;
}

/* Inside the runtime. */
static int spawn(const char *name, host_task *self, weft__task task)
{
    int err = find_or_add_host(name, &self->host);
    if (err || (err = weft__spawn(&task)))
        return err;
    self->host->is_down = false;
    self->host_id = self->host->id;
    weft__list_append(&weft__simnet_here()->host_tasks, &self->link);
    weft__count_task(true);
    return 0;
}

static int start(weft_ctx *ctx, const char *name, weft__task task, bool waits)
{
    if (!weft__simulated())
        return -ENOTSUP;
    if (!weft__is_host_name(name))
        return -EINVAL;
    int err = weft__ctx_err(ctx);
    host_task *self = err ? NULL : malloc(sizeof *self);
    if (!self)
        return err ? err : -ENOMEM;
    weft__waiter waiter;
    weft__waiter_init(&waiter, (weft__purpose){.reason = WEFT__FOR_TASK});
    *self = (host_task){.ctx = weft_ctx_new(ctx), .arg = task.arg, .caller = waits ? &waiter : NULL};
    weft_waitgroup_add(&self->running, 1);
    task.arg = self;
    weft__race_release(self);
    weft__enter();
    weft__race_hide();
    err = weft_ctx_cause(self->ctx) == -ENOMEM ? -ENOMEM : spawn(name, self, task);
    weft__race_show();
    if (!err && waits) {
        int result = weft__unless_abandoned(weft__wait(NULL, &waiter, WEFT_FOREVER));
        weft__race_acquire(&self->running);
        return result;
    }
    weft__leave();
    if (err) {
        weft_ctx_free(self->ctx);
        free(self);
    }
    return err;
}

/* A macro, so that the site is the caller of the public function. */
#define TASK                                                                             \
    ((weft__task){host_task_main, task, .arg = arg, .site = __builtin_return_address(0), \
                  .stack_order = weft__default_stack_order})

int weft_sim_go(weft_ctx *ctx, const char *host, weft_task *task, void *arg)
{
    return start(ctx, host, TASK, false);
}

int weft_sim_run(weft_ctx *ctx, const char *host, weft_task *task, void *arg)
{
    return start(ctx, host, TASK, true);
}

void weft__host_tasks_cancel(weft__host *host)
{
    WEFT__EACH (link, &weft__simnet_here()->host_tasks) {
        host_task *each = WEFT__CONTAINER_OF(link, host_task, link);
        if (each->host != host)
            continue;
        weft__ctx_cancel(each->ctx, WEFT_ECANCELED, -EHOSTDOWN);
        if (!each->has_ended && !each->is_old) {
            each->is_old = true;
            host->old_tasks++;
        }
    }
}

/* The latest first, since its context may be the child of an earlier one. */
void weft__host_tasks_free(weft__simnet *net)
{
    for (weft__link *link = net->host_tasks.last, *earlier; link; link = earlier) {
        earlier = link->prev;
        host_task *each = WEFT__CONTAINER_OF(link, host_task, link);
        weft__ctx_discard(each->ctx);
        free(each);
    }
}
