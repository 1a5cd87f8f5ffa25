/* A fixed number of workers between a channel of jobs and a channel of results.
 * Whoever sends on a channel closes it: the feeder closes `jobs`, and `results` is closed after the last worker. */
#include <stdio.h>
#include <weft/weft.h>

enum { WORKERS = 4, JOBS = 100 };

struct pipeline {
    weft_chan *jobs, *results;
};

static int square_jobs(weft_ctx *ctx, void *arg)
{
    const struct pipeline *pipeline = arg;
    int job;
    int err;
    while ((err = weft_chan_recv(ctx, pipeline->jobs, &job)) == 0) {
        err = weft_chan_send(ctx, pipeline->results, &(int){job * job});
        if (err)
            return err;
    }
    return err == WEFT_ECLOSED ? 0 : err;
}

static int feed_workers(weft_ctx *ctx, void *arg)
{
    const struct pipeline *pipeline = arg;
    weft_group *workers = weft_group_new(ctx, 0);
    int err = workers ? 0 : -ENOMEM;
    for (int i = 0; i < WORKERS && !err; i++)
        err = weft_group_go(workers, square_jobs, arg);
    for (int job = 1; job <= JOBS && !err; job++)
        err = weft_chan_send(weft_group_ctx(workers), pipeline->jobs, &job);

    weft_chan_close(pipeline->jobs);
    if (!err)
        err = weft_group_wait(workers);
    weft_group_free(workers);
    weft_chan_close(pipeline->results);
    return err;
}

int main(void)
{
    struct pipeline pipeline = {weft_chan_new(sizeof(int), 0), weft_chan_new(sizeof(int), 0)};
    if (!pipeline.jobs || !pipeline.results || weft_go(NULL, feed_workers, &pipeline) != 0)
        return 1;

    int count = 0;
    int sum = 0;
    for (int result; weft_chan_recv(NULL, pipeline.results, &result) == 0; count++)
        sum += result;
    printf("%d results, sum %d\n", count, sum);

    weft_chan_free(pipeline.jobs);
    weft_chan_free(pipeline.results);
    return count != JOBS;
}
