/* A pool that sheds load when it is full, grows, and survives a panic. */
#include <inttypes.h>
#include <stdio.h>
#include <weft/weft.h>

static int serve(weft_ctx *ctx, void *backend)
{
    return weft_waitgroup_wait(ctx, backend);
}

static int crash(weft_ctx *ctx, void *request)
{
    (void)ctx;
    weft_panic("cannot parse %s", (const char *)request);
}

static void log_panic(const char *message, void *arg, void *user)
{
    (void)arg, (void)user;
    printf("panic: %s\n", message);
}

static void offer(weft_pool *pool, weft_waitgroup *backend, int requests)
{
    int shed = 0;
    for (int i = 0; i < requests; i++)
        shed += weft_pool_submit(NULL, pool, serve, backend) == WEFT_EFULL;
    printf("offered %d, shed %d\n", requests, shed);
}

int main(void)
{
    weft_pool *pool = weft_pool_new(
        &(weft_pool_options){.workers = 2, .queue = 2, .submit_timeout = 5 * WEFT_MS, .on_panic = log_panic});
    if (!pool)
        return 1;

    /* While the backend stalls, two requests run and two wait; four more workers take four more. */
    weft_waitgroup backend = {0};
    weft_waitgroup_add(&backend, 1);
    offer(pool, &backend, 6);
    weft_pool_resize(pool, 6);
    offer(pool, &backend, 4);
    weft_waitgroup_done(&backend);
    weft_pool_wait(NULL, pool);

    char request[] = "request 9";
    weft_pool_submit(NULL, pool, crash, request);
    weft_pool_wait(NULL, pool);

    weft_pool_counters counters;
    weft_pool_get_counters(pool, &counters);
    printf("completed %" PRIu64 ", panicked %" PRIu64 "\n", counters.completed, counters.panicked);
    weft_pool_free(pool);
    return 0;
}
