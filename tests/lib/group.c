#include "support/actor.h"

#include <stdatomic.h>

static weft_group *group;
static weft_waitgroup gate;
static gauge running;
static atomic_int calls;

TASK(run_a_moment)
{
    EXPECT(ctx == weft_group_ctx(group));
    gauge_enter(&running);
    weft_yield();
    gauge_leave(&running);
    return 0;
}

TEST(limit_holds_and_the_group_can_be_used_on)
{
    group = weft_group_new(NULL, 3);
    EXPECT_OK(weft_group_wait(group));
    for (int round = 1; round <= 3; round++) {
        for (int i = 0; i < scaled(500); i++)
            EXPECT_OK(weft_group_go(group, run_a_moment, NULL));
        EXPECT_OK(weft_group_wait(group));
        EXPECT_EQ(running.total, round * scaled(500));
    }
    EXPECT_LE(running.peak, 3);
    weft_group_free(group);
    weft_group_free(NULL);
}

TASK(meet_the_others)
{
    weft_waitgroup_done(&gate);
    return weft_waitgroup_wait(NULL, &gate);
}

TEST(every_slot_is_used)
{
    for (size_t limit = 0; limit <= 50; limit += 50) {
        group = weft_group_new(NULL, limit);
        weft_waitgroup_add(&gate, 50);
        for (int i = 0; i < 50; i++)
            EXPECT_OK(weft_group_go(group, meet_the_others, NULL));
        EXPECT_OK(weft_group_wait(group));
        weft_group_free(group);
    }
}

TEST(first_real_error_wins_and_nothing_is_accepted_after_it)
{
    int error = 17;
    group = weft_group_new(NULL, 0);
    for (int i = 0; i < 10; i++)
        EXPECT_OK(weft_group_go(group, wait_for_cancel, NULL));
    EXPECT_OK(weft_group_go(group, return_int, &error));
    EXPECT_EQ(weft_ctx_wait(weft_group_ctx(group)), WEFT_ECANCELED);
    EXPECT_EQ(weft_ctx_cause(weft_group_ctx(group)), 17);
    EXPECT_EQ(weft_group_go(group, count_call, &calls), WEFT_ECANCELED);
    EXPECT_EQ(weft_group_try_go(group, count_call, &calls), WEFT_ECANCELED);
    EXPECT_EQ(weft_group_wait(group), 17);
    EXPECT_EQ(weft_group_wait(group), 17);
    weft_group_free(group);
    EXPECT_EQ(calls, 0);
}

TEST(slot_of_a_failed_task_goes_to_no_one)
{
    int error = 3;
    for (int round = 0; round < scaled(300); round++) {
        group = weft_group_new(NULL, 1);
        EXPECT_OK(weft_group_go(group, return_int, &error));
        EXPECT_EQ(weft_group_go(group, count_call, &calls), WEFT_ECANCELED);
        EXPECT_EQ(weft_group_wait(group), 3);
        weft_group_free(group);
    }
    EXPECT_EQ(calls, 0);
}

TEST(panic_is_an_error)
{
    group = weft_group_new(NULL, 2);
    EXPECT_OK(weft_group_go(group, wait_for_cancel, NULL));
    EXPECT_OK(weft_group_go(group, panic_now, NULL));
    EXPECT_EQ(weft_group_wait(group), WEFT_EPANIC);
    weft_group_free(group);
}

TASK(submit_a_count)
{
    return weft_group_go(group, count_call, &calls);
}

TEST(parent_cancels_blocked_submitters_and_wait_reports_the_refusal)
{
    close_gate(&gate);
    weft_ctx *parent = weft_ctx_new(NULL);
    group = weft_group_new(parent, 1);
    EXPECT_OK(weft_group_go(group, wait_at_gate, &gate));
    actor *blocked[] = {on_fiber(NULL, submit_a_count, NULL), on_thread(NULL, submit_a_count, NULL)};
    settle();
    weft_ctx_free(parent);
    EXPECT_EQ(join(blocked[0]), WEFT_ECANCELED);
    EXPECT_EQ(join(blocked[1]), WEFT_ECANCELED);
    weft_waitgroup_done(&gate);
    EXPECT_EQ(weft_group_wait(group), WEFT_ECANCELED);
    weft_group_free(group);
    EXPECT_EQ(calls, 0);
}

TEST(try_go_without_a_slot_is_not_an_error_of_the_group)
{
    close_gate(&gate);
    group = weft_group_new(NULL, 1);
    EXPECT_OK(weft_group_try_go(group, wait_at_gate, &gate));
    EXPECT_EQ(weft_group_try_go(group, count_call, &calls), WEFT_EAGAIN);
    weft_waitgroup_done(&gate);
    EXPECT_OK(weft_group_wait(group));
    weft_group_free(group);
    EXPECT_EQ(calls, 0);
}

TASK(branch)
{
    gauge_enter(&running);
    for (int i = 0; *(char *)arg && i < 2; i++)
        EXPECT_OK(weft_group_go(group, branch, (char *)arg + 1));
    weft_yield();
    gauge_leave(&running);
    return 0;
}

TEST(tasks_submit_to_their_own_full_group)
{
    group = weft_group_new(NULL, 2);
    EXPECT_OK(weft_group_go(group, branch, "........."));
    EXPECT_OK(weft_group_wait(group));
    EXPECT_EQ(running.total, 1023);
    EXPECT_LE(running.peak, 2);
    weft_group_free(group);
}

TASK(submit_through_an_inner_group)
{
    weft_group *inner = weft_group_new(ctx, 1);
    EXPECT_OK(weft_group_go(inner, submit_a_count, NULL));
    int err = weft_group_wait(inner);
    weft_group_free(inner);
    return err;
}

TEST(task_of_an_inner_group_does_not_wait_either)
{
    group = weft_group_new(NULL, 1);
    EXPECT_OK(weft_group_go(group, submit_through_an_inner_group, NULL));
    EXPECT_OK(weft_group_wait(group));
    EXPECT_EQ(calls, 1);
    weft_group_free(group);
}

static int turns[100];

TASK(take_turn)
{
    EXPECT_EQ(weft_ctx_err(ctx), WEFT_ECANCELED);
    EXPECT_EQ((int *)arg - turns, calls++);
    return WEFT_ECANCELED;
}

TASK(queue_turns_and_fail)
{
    for (size_t i = 0; i < COUNT_OF(turns); i++)
        EXPECT_OK(weft_group_go(group, take_turn, &turns[i]));
    return 8;
}

TEST(queued_tasks_run_in_order_after_a_cancellation)
{
    group = weft_group_new(NULL, 1);
    EXPECT_OK(weft_group_go(group, queue_turns_and_fail, NULL));
    EXPECT_EQ(weft_group_wait(group), 8);
    EXPECT_EQ(calls, COUNT_OF(turns));
    weft_group_free(group);
}

TASK(wait_for_own_group)
{
    EXPECT_EQ(weft_group_wait(group), WEFT_EDEADLOCK);
    return 0;
}

TEST(waiting_for_ones_own_group_is_refused)
{
    group = weft_group_new(NULL, 0);
    EXPECT_OK(weft_group_go(group, wait_for_own_group, NULL));
    EXPECT_OK(weft_group_wait(group));
    weft_group_free(group);
}

TASK(count_once_cancelled)
{
    EXPECT_EQ(weft_ctx_wait(ctx), WEFT_ECANCELED);
    settle();
    return count_call(ctx, &calls);
}

TEST(free_cancels_and_waits)
{
    group = weft_group_new(NULL, 0);
    for (int i = 0; i < 5; i++)
        EXPECT_OK(weft_group_go(group, count_once_cancelled, NULL));
    weft_group_free(group);
    EXPECT_EQ(calls, 5);
}

TASK(submit_many)
{
    for (int i = 0; i < scaled(500); i++)
        EXPECT_OK(weft_group_go(group, run_a_moment, NULL));
    return weft_group_wait(group);
}

THREAD_TEST(many_submitters_and_waiters)
{
    group = weft_group_new(NULL, 4);
    run_crowd(8, submit_many, NULL);
    EXPECT_EQ(running.total, 8 * scaled(500));
    EXPECT_LE(running.peak, 4);
    weft_group_free(group);
}

TASK(free_own_group)
{
    weft_group_free(group);
    return 0;
}

DEATH_TEST(freeing_ones_own_group_aborts, "freed by one of its own tasks")
{
    group = weft_group_new(NULL, 0);
    EXPECT_OK(weft_group_go(group, free_own_group, NULL));
    weft_sleep(NULL, 30 * WEFT_SECOND);
}
