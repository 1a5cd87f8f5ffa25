/* An object, or a call's context, is freed while that call is between two of its steps. The simulator makes sure that
 * it is waiting by then, and tries many orders; the sanitizers catch a step that comes too late. */
#include "support/actor.h"

#define HOURLY (1.0 / 3600)

static void simulate(weft_task *task)
{
    EXPECT_OK(weft_sim(task, NULL, &(weft_sim_options){.seed = 1, .runs = 100}));
}

TASK(wait_for_group)
{
    return weft_group_wait(arg);
}

TASK(free_group_under_waiter)
{
    weft_group *group = weft_group_new(NULL, 0);
    EXPECT_OK(weft_group_go(group, wait_for_cancel, NULL));
    actor *waiter = on_fiber(NULL, wait_for_group, group);
    settle();
    weft_group_free(group);
    EXPECT_EQ(join(waiter), WEFT_ECANCELED);
    return 0;
}

SINGLE_TEST(freeing_a_group_ends_the_wait_for_it)
{
    simulate(free_group_under_waiter);
}

TASK(take_token)
{
    return weft_limiter_acquire(ctx, arg, 1);
}

TASK(free_limiter_under_cancelled_waiters)
{
    weft_limiter *limiter = weft_limiter_new(HOURLY, 1);
    EXPECT_OK(take_token(NULL, limiter));
    weft_ctx *contexts[3];
    actor *waiters[COUNT_OF(contexts)];
    for (size_t i = 0; i < COUNT_OF(contexts); i++) {
        contexts[i] = weft_ctx_new(NULL);
        waiters[i] = on_fiber(contexts[i], take_token, limiter);
        settle();
    }
    for (size_t i = 0; i < COUNT_OF(contexts); i++)
        weft_ctx_free(contexts[i]);
    weft_limiter_free(limiter);
    for (size_t i = 0; i < COUNT_OF(contexts); i++)
        EXPECT_EQ(join(waiters[i]), WEFT_ECANCELED);
    return 0;
}

SINGLE_TEST(a_limiter_is_freed_as_soon_as_its_waiters_are_cancelled)
{
    simulate(free_limiter_under_cancelled_waiters);
}

static int sleep_a_second(weft_ctx *ctx, weft_item *item, void *user)
{
    (void)item;
    (void)user;
    return weft_sleep(ctx, WEFT_SECOND);
}

TASK(add_item)
{
    return weft_queue_add(ctx, arg, NULL, NULL);
}

TASK(wait_for_queue)
{
    return weft_queue_wait(ctx, arg);
}

TASK(free_context_of_woken_calls)
{
    weft_queue *queue = weft_queue_new(NULL, &(weft_queue_options){.handle = sleep_a_second, .capacity = 1});
    EXPECT_OK(add_item(NULL, queue));
    weft_ctx *shared = weft_ctx_new(NULL);
    actor *calls[] = {on_fiber(shared, add_item, queue), on_fiber(shared, wait_for_queue, queue)};
    EXPECT_OK(weft_sleep(NULL, WEFT_SECOND));
    EXPECT_OK(add_item(NULL, queue)); /* may take the place for which they were woken */
    weft_ctx_free(shared);
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        int err = join(calls[i]);
        EXPECT(err == 0 || err == WEFT_ECANCELED);
    }
    weft_queue_free(queue);
    return 0;
}

SINGLE_TEST(a_call_on_a_queue_keeps_its_context_between_waits)
{
    simulate(free_context_of_woken_calls);
}
