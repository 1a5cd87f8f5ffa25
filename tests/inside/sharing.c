/* What keeps many processors off each other's cache lines. */
#include "sched/mask.h"
#include "sched/poller.h"
#include "support/actor.h"
#include "sync/context.h"
#include <unistd.h>

SINGLE_TEST(mask_agrees_with_an_array)
{
    uint64_t seed = 1;
    static weft__mask mask, except;
    static bool in_mask[WEFT__MAX_PROCS], in_except[WEFT__MAX_PROCS];
    for (int step = 0; step < 4000; step++) {
        unsigned index = random_below(&seed, WEFT__MAX_PROCS);
        bool *member = step % 2 ? &in_mask[index] : &in_except[index];
        *member = !*member;
        (*member ? weft__mask_add : weft__mask_remove)(step % 2 ? &mask : &except, index);

        unsigned end = random_below(&seed, WEFT__MAX_PROCS + 1);
        unsigned from = random_below(&seed, end + 1), expected = from;
        while (expected < end && (!in_mask[expected] || in_except[expected]))
            expected++;
        EXPECT_EQ(weft__mask_next(&mask, &except, from, end), expected);
    }
}

SINGLE_TEST(context_that_tasks_only_hold_gets_shards)
{
    weft_ctx *ctx = weft_ctx_new(NULL);
    for (int i = 0; i < 2 * WEFT__CTX_CONTENDED_AT; i++)
        EXPECT_OK(weft_run(ctx, do_nothing, NULL));
    EXPECT(ctx->more != NULL);
    weft_ctx_free(ctx);
}

TASK(wait_for_input)
{
    return weft_fd_wait(ctx, *(int *)arg, WEFT_READABLE);
}

SINGLE_TEST(polling_ends_after_the_last_waiter_and_resumes_for_the_next)
{
    int ends[2];
    EXPECT_OK(pipe(ends));
    for (int round = 0; round < 2; round++) {
        EVENTUALLY(!weft__poller_in_use());
        actor *reader = on_fiber(NULL, wait_for_input, &ends[0]);
        EVENTUALLY(weft__poller_in_use());
        char byte = 0;
        EXPECT_EQ(write(ends[1], &byte, 1), 1);
        EXPECT_OK(join(reader));
        EXPECT_EQ(read(ends[0], &byte, 1), 1);
    }
}
