#include "support/actor.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

static void expect_state(const weft_ctx *ctx, int err, int cause)
{
    EXPECT_EQ(weft_ctx_err(ctx), err);
    EXPECT_EQ(weft_ctx_cause(ctx), cause);
}

TEST(null_is_never_cancelled)
{
    weft_ctx_cancel(NULL, 1);
    weft_ctx_free(NULL);
    expect_state(NULL, 0, 0);
    EXPECT_EQ(weft_ctx_deadline(NULL), WEFT_FOREVER);
    EXPECT(!weft_ctx_value(NULL, "key"));
}

TEST(cancellation_goes_down_and_the_first_cause_wins)
{
    weft_ctx *root = weft_ctx_new(NULL);
    weft_ctx *left = weft_ctx_new(root);
    weft_ctx *right = weft_ctx_with_timeout(root, 1000 * WEFT_SECOND);
    weft_ctx *leaf = weft_ctx_new(left);
    weft_ctx_cancel(left, 11);
    expect_state(leaf, WEFT_ECANCELED, 11);
    expect_state(root, 0, 0);
    expect_state(right, 0, 0);

    weft_ctx_cancel(root, 0);
    weft_ctx_cancel(root, 12);
    expect_state(right, WEFT_ECANCELED, WEFT_ECANCELED);
    expect_state(left, WEFT_ECANCELED, 11);
    weft_ctx *late = weft_ctx_new(leaf);
    expect_state(late, WEFT_ECANCELED, 11);

    weft_ctx *all[] = {root, left, right, leaf, late};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        weft_ctx_free(all[i]);
}

TEST(deadline_is_never_early_and_reaches_children)
{
    weft_time deadline = weft_now() + 5 * WEFT_MS;
    weft_ctx *parent = weft_ctx_with_deadline(NULL, deadline);
    weft_ctx *child = weft_ctx_with_timeout(parent, 1000 * WEFT_SECOND);
    EXPECT_EQ(weft_ctx_deadline(child), deadline);
    EXPECT_EQ(weft_ctx_wait(child), WEFT_EDEADLINE);
    EXPECT_GE(weft_now(), deadline);
    weft_ctx_cancel(parent, 3);
    expect_state(parent, WEFT_EDEADLINE, WEFT_EDEADLINE);
    expect_state(child, WEFT_EDEADLINE, WEFT_EDEADLINE);
    weft_ctx_free(child);
    weft_ctx_free(parent);
}

TEST(deadline_passes_without_a_waiter)
{
    weft_ctx *ctx = brief_ctx();
    EVENTUALLY(weft_ctx_err(ctx) == WEFT_EDEADLINE);
    weft_ctx_free(ctx);
}

TEST(extreme_time_outs_saturate)
{
    static const weft_duration past[] = {0, -1, INT64_MIN};
    for (size_t i = 0; i < COUNT_OF(past); i++) {
        weft_ctx *timed = weft_ctx_with_timeout(NULL, past[i]);
        weft_ctx *dated = weft_ctx_with_deadline(NULL, past[i]);
        expect_state(timed, WEFT_EDEADLINE, WEFT_EDEADLINE);
        expect_state(dated, WEFT_EDEADLINE, WEFT_EDEADLINE);
        weft_ctx_free(timed);
        weft_ctx_free(dated);
    }
    weft_ctx *ctx = weft_ctx_with_timeout(NULL, WEFT_FOREVER - 1);
    EXPECT_EQ(weft_ctx_deadline(ctx), WEFT_FOREVER);
    EXPECT_OK(weft_sleep(ctx, WEFT_MS));
    weft_ctx_free(ctx);
}

TEST(values_are_found_in_the_nearest_ancestor)
{
    static const char keys[2];
    int values[2];
    weft_ctx *outer = weft_ctx_with_value(NULL, &keys[0], &values[0]);
    weft_ctx *middle = weft_ctx_new(outer);
    weft_ctx *inner = weft_ctx_with_value(middle, &keys[0], &values[1]);
    EXPECT(weft_ctx_value(middle, &keys[0]) == &values[0]);
    EXPECT(weft_ctx_value(inner, &keys[0]) == &values[1]);
    EXPECT(!weft_ctx_value(inner, &keys[1]));
    EXPECT(!weft_ctx_value(inner, NULL));
    weft_ctx_free(outer);
    expect_state(inner, WEFT_ECANCELED, WEFT_ECANCELED);
    EXPECT(weft_ctx_value(middle, &keys[0]) == &values[0]);
    weft_ctx_free(middle);
    weft_ctx_free(inner);
}

TEST(without_cancel_keeps_only_the_values)
{
    int value;
    weft_ctx *request = brief_ctx();
    weft_ctx *tagged = weft_ctx_with_value(request, &value, &value);
    weft_ctx *lasting = weft_ctx_without_cancel(tagged);
    EXPECT_EQ(weft_ctx_wait(tagged), WEFT_EDEADLINE);
    weft_ctx_free(request);
    weft_ctx_free(tagged);
    expect_state(lasting, 0, 0);
    EXPECT_EQ(weft_ctx_deadline(lasting), WEFT_FOREVER);
    EXPECT(weft_ctx_value(lasting, &value) == &value);
    weft_ctx_free(lasting);
}

TASK(outlive_the_context)
{
    EXPECT_OK(weft_waitgroup_wait(NULL, arg));
    weft_ctx *child = weft_ctx_new(ctx);
    expect_state(child, WEFT_ECANCELED, WEFT_ECANCELED);
    weft_ctx_free(child);
    return 0;
}

TEST(task_keeps_a_freed_context_alive)
{
    static weft_waitgroup gate;
    close_gate(&gate);
    weft_ctx *ctx = weft_ctx_new(NULL);
    EXPECT_OK(weft_go(ctx, outlive_the_context, &gate));
    weft_ctx_free(ctx);
    weft_waitgroup_done(&gate);
}

/* The stack is far too small for recursion, whether to cancel, to look up or to free. */
TASK(use_a_deep_chain)
{
    int depth = scaled(200000);
    weft_ctx **chain = calloc((size_t)depth, sizeof(weft_ctx *));
    EXPECT(chain);
    chain[0] = weft_ctx_with_value(NULL, chain, chain);
    for (int i = 1; i < depth; i++)
        chain[i] = weft_ctx_new(chain[i - 1]);
    EXPECT(weft_ctx_value(chain[depth - 1], chain) == chain);
    weft_ctx_cancel(chain[0], 9);
    expect_state(chain[depth - 1], WEFT_ECANCELED, 9);
    for (int i = 0; i < depth; i++)
        weft_ctx_free(chain[i]);
    free(chain);
    return 0;
}

SINGLE_TEST(deep_chain_needs_no_stack)
{
    EXPECT_OK(weft_run_with(NULL, use_a_deep_chain, NULL, &(weft_task_options){.stack_size = 64 << 10}));
}

TASK(cancel_and_look_below)
{
    weft_ctx *child = weft_ctx_new(arg);
    weft_ctx *grandchild = weft_ctx_with_timeout(child, 1000 * WEFT_SECOND);
    weft_yield();
    weft_ctx_cancel(child, 0);
    EXPECT_EQ(weft_ctx_wait(grandchild), WEFT_ECANCELED);
    weft_ctx_free(child);
    weft_ctx_free(grandchild);
    return 0;
}

TASK(make_children_until_cancelled)
{
    while (!weft_ctx_err(ctx))
        cancel_and_look_below(NULL, ctx);
    return 0;
}

TASK(wait_below)
{
    weft_ctx *child = weft_ctx_new(ctx);
    EXPECT_EQ(weft_ctx_wait(child), WEFT_ECANCELED);
    EXPECT_EQ(weft_ctx_cause(child), 4);
    weft_ctx_free(child);
    return 0;
}

THREAD_TEST(cancel_races_with_new_children_and_waiters)
{
    for (int round = 0; round < scaled(100); round++) {
        weft_ctx *root = weft_ctx_new(NULL);
        actor *actors[12];
        for (int i = 0; i < 12; i++)
            actors[i] = on_either(i == 11, root, i < 4 ? make_children_until_cancelled : wait_below, NULL);
        weft_ctx_cancel(root, 4);
        for (int i = 0; i < 12; i++)
            EXPECT_OK(join(actors[i]));
        weft_ctx_free(root);
    }
}

static void count_slowly(void *arg)
{
    EXPECT_OK(weft_sleep(NULL, 100 * WEFT_US));
    ++*(int *)arg;
}

TEST(hook_runs_once_or_not_at_all)
{
    int calls = 0;
    weft_ctx *ctx = weft_ctx_new(NULL);
    EXPECT(weft_hook_free(weft_ctx_on_cancel(ctx, count_slowly, &calls)));
    EXPECT(weft_hook_free(weft_ctx_on_cancel(NULL, count_slowly, &calls)));
    weft_hook *hook = weft_ctx_on_cancel(ctx, count_slowly, &calls);
    weft_ctx_cancel(ctx, 0);
    weft_ctx_free(ctx);
    bool prevented = weft_hook_free(hook);
    EXPECT_EQ(calls, !prevented);
    weft_hook_free(NULL);
}

TASK(cancel_now)
{
    weft_ctx_cancel(ctx, 0);
    return 0;
}

TEST(hook_free_races_with_the_cancellation)
{
    for (int round = 0; round < scaled(200); round++) {
        int calls = 0;
        weft_ctx *ctx = weft_ctx_new(NULL);
        weft_hook *hook = weft_ctx_on_cancel(ctx, count_slowly, &calls);
        actor *canceller = on_either(round, ctx, cancel_now, NULL);
        if (round % 3 == 0)
            weft_yield();
        bool prevented = weft_hook_free(hook);
        EXPECT_EQ(calls, !prevented);
        EXPECT_OK(join(canceller));
        weft_ctx_free(ctx);
    }
}

static void free_own_hook(void *arg)
{
    weft_hook *hook;
    EXPECT_OK(weft_chan_recv(NULL, arg, &hook));
    EXPECT(!weft_hook_free(hook));
    EXPECT_OK(weft_chan_close(arg));
}

TEST(hook_on_a_cancelled_context_runs_and_may_free_itself)
{
    weft_chan *chan = weft_chan_new(sizeof(weft_hook *), 0);
    weft_ctx *ctx = cancelled_ctx();
    weft_hook *hook = weft_ctx_on_cancel(ctx, free_own_hook, chan);
    EXPECT_OK(weft_chan_send(NULL, chan, &hook));
    EXPECT_EQ(weft_chan_recv(NULL, chan, NULL), WEFT_ECLOSED);
    weft_chan_free(chan);
    weft_ctx_free(ctx);
}

static atomic_int host_signals;

static void count_signal(int number)
{
    (void)number;
    host_signals++;
}

TEST(signal_cancels_and_then_the_earlier_handler_returns)
{
    static const int numbers[] = {SIGINT, SIGTERM};
    for (int i = 0; i < 2; i++) {
        EXPECT_OK(sigaction(numbers[i], &(struct sigaction){.sa_handler = count_signal}, NULL));
        weft_ctx *first = weft_ctx_with_signals(NULL);
        weft_ctx *second = weft_ctx_with_signals(NULL);
        weft_ctx_free(weft_ctx_with_signals(NULL));
        EXPECT_OK(kill(getpid(), numbers[i]));
        EXPECT_EQ(weft_ctx_wait(first), WEFT_ECANCELED);
        EXPECT_EQ(weft_ctx_wait(second), WEFT_ECANCELED);
        EXPECT_EQ(weft_ctx_cause(second), numbers[i]);
        EXPECT_EQ(host_signals, i);
        EXPECT_OK(raise(numbers[i]));
        EVENTUALLY(host_signals == i + 1);
        weft_ctx_free(first);
        weft_ctx_free(second);
    }
}

TEST(freeing_the_last_signal_context_restores_the_handler)
{
    EXPECT_OK(sigaction(SIGINT, &(struct sigaction){.sa_handler = count_signal}, NULL));
    weft_ctx_free(weft_ctx_with_signals(NULL));
    EXPECT_OK(raise(SIGINT));
    EVENTUALLY(host_signals == 1);
}
