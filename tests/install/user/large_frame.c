/* A frame that is larger than the stack and its guard together, and of which only the far end is written. */
#include <stdio.h>
#include <weft/weft.h>

static int neighbour(weft_ctx *ctx, void *started)
{
    weft_waitgroup_done(started);
    return weft_sleep(ctx, 60 * WEFT_SECOND);
}

static int step_over_the_guard(weft_ctx *ctx, void *arg)
{
    (void)ctx;
    (void)arg;
    char line[400 << 10];
    (void)snprintf(line, sizeof line, "in another stack, with %zu tasks", weft_fiber_count());
    return puts(line) < 0;
}

int main(void)
{
    weft_waitgroup started = {0};
    weft_waitgroup_add(&started, 4);
    for (int i = 0; i < 4; i++)
        weft_go(NULL, neighbour, &started);
    weft_waitgroup_wait(NULL, &started);
    return weft_run(NULL, step_over_the_guard, NULL);
}
