#include "sync/scope.h"
#include <stdatomic.h>
#include <weft/weft.h>

/* Each worker claims runs of indices, of which there are about this many for each: few claims, and an even finish. */
enum { RUNS_PER_WORKER = 64 };

typedef struct loop {
    int (*body)(weft_ctx *ctx, size_t index, void *arg);
    void *arg;
    size_t count, run_length, runs;
    atomic_size_t next_run;
    const void *site; /* set if each run is a sanitizer thread; see os/race.h */
} loop;

typedef struct run {
    loop *loop;
    size_t number;
} run;

WEFT__INLINE int do_run(weft_ctx *ctx, void *arg)
{
    const run *own = arg;
    const loop *self = own->loop;
    size_t index = own->number * self->run_length;
    size_t end = own->number + 1 == self->runs ? self->count : index + self->run_length;
    int err = 0;
    for (; index < end && !err && !(err = weft_ctx_err(ctx)); index++)
        err = self->body(ctx, index, self->arg);
    return err;
}

static int work(weft_ctx *ctx, void *arg)
{
    loop *self = arg;
    int err = 0;
    for (run next = {self, 0}; !err && (next.number = atomic_fetch_add(&self->next_run, 1)) < self->runs;)
        err = self->site ? weft__run_as_tsan_thread(self->site, do_run, ctx, &next, self) : do_run(ctx, &next);
    return err;
}

int weft_parallel_for(weft_ctx *ctx, size_t count, size_t limit, int (*body)(weft_ctx *ctx, size_t index, void *arg),
                      void *arg)
{
    if (!count || weft_ctx_err(ctx))
        return weft_ctx_err(ctx);
    size_t workers = limit ? limit : (size_t)weft_procs();
    if (workers > count)
        workers = count;
    size_t run_length = 1 + count / workers / RUNS_PER_WORKER;
    loop self = {
        .body = body, .arg = arg, .count = count, .run_length = run_length, .runs = (count - 1) / run_length + 1};
    if (weft__tsan_active() && limit != 1)
        self.site = __builtin_return_address(0);

    weft_group *group = weft_group_new(ctx, 0);
    if (!group)
        return -ENOMEM;
    while (workers && weft_group_go(group, work, &self) == 0)
        workers--;
    int err = weft_group_wait(group);
    weft_group_free(group);
    weft__race_acquire(&self);
    return err;
}
