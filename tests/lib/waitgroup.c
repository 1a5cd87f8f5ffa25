#include "support/actor.h"

struct part {
    weft_waitgroup *all;
    int result;
};

TASK(do_a_part)
{
    struct part *part = arg;
    part->result++;
    weft_waitgroup_done(part->all);
    return 0;
}

TEST(waits_for_every_part_and_can_be_used_again)
{
    weft_waitgroup all = {0};
    struct part parts[20] = {0};
    EXPECT_OK(weft_waitgroup_wait(NULL, &all));
    for (int round = 1; round <= scaled(300); round++) {
        for (int i = 0; i < 20; i++) {
            parts[i].all = &all;
            weft_waitgroup_add(&all, 1);
            EXPECT_OK(weft_go(NULL, do_a_part, &parts[i]));
        }
        EXPECT_OK(weft_waitgroup_wait(NULL, &all));
        for (int i = 0; i < 20; i++)
            EXPECT_EQ(parts[i].result, round);
    }
}

TEST(zero_wakes_every_waiter)
{
    weft_waitgroup wg = {0};
    weft_waitgroup_add(&wg, 5);
    actor *waiters[6];
    for (int i = 0; i < 6; i++)
        waiters[i] = on_either(i, NULL, wait_at_gate, &wg);
    weft_waitgroup_done(&wg);
    settle();
    for (int i = 0; i < 6; i++)
        EXPECT(!has_ended(waiters[i]));
    weft_waitgroup_add(&wg, -4);
    for (int i = 0; i < 6; i++)
        EXPECT_OK(join(waiters[i]));
}

TEST(wait_ends_with_its_context)
{
    weft_waitgroup wg;
    close_gate(&wg);
    weft_ctx *ctx = brief_ctx();
    EXPECT_EQ(weft_waitgroup_wait(ctx, &wg), WEFT_EDEADLINE);
    weft_waitgroup_done(&wg);
    EXPECT_EQ(weft_waitgroup_wait(ctx, &wg), WEFT_EDEADLINE);
    EXPECT_OK(weft_waitgroup_wait(NULL, &wg));
    weft_ctx_free(ctx);
}

DEATH_TEST(negative_count_aborts, "became negative")
{
    weft_waitgroup wg = {0};
    weft_waitgroup_done(&wg);
}
