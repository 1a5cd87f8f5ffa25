#include <stdatomic.h>
#include <weft/weft.h>

/* Each worker claims runs of indices, of which there are about this many for each: few claims, and an even finish. */
enum { RUNS_PER_WORKER = 64 };

typedef struct loop {
    int (*body)(weft_ctx *ctx, size_t index, void *arg);
    void *arg;
    size_t count, run_length, runs;
    atomic_size_t next_run;
} loop;

static int work(weft_ctx *ctx, void *arg)
{
    loop *self = arg;
    for (size_t run; (run = atomic_fetch_add(&self->next_run, 1)) < self->runs;) {
        size_t index = run * self->run_length;
        size_t end = run + 1 == self->runs ? self->count : index + self->run_length;
        for (; index < end; index++) {
            int err = weft_ctx_err(ctx);
            if (!err)
                err = self->body(ctx, index, self->arg);
            if (err)
                return err;
        }
    }
    return 0;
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

    weft_group *group = weft_group_new(ctx, 0);
    if (!group)
        return -ENOMEM;
    while (workers && weft_group_go(group, work, &self) == 0)
        workers--;
    int err = weft_group_wait(group);
    weft_group_free(group);
    return err;
}
