#include "support/actor.h"

#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

TASK(expect_own_context)
{
    EXPECT(ctx == arg);
    return 0;
}

TEST(run_passes_on_the_context_and_the_result)
{
    static int results[] = {0, 1, INT_MAX, -ENOENT, WEFT_ECLOSED};
    for (size_t i = 0; i < COUNT_OF(results); i++)
        EXPECT_EQ(weft_run(NULL, return_int, &results[i]), results[i]);
    weft_ctx *ctx = weft_ctx_new(NULL);
    EXPECT_OK(weft_run(ctx, expect_own_context, ctx));
    EXPECT_OK(weft_go(ctx, expect_own_context, ctx));
    weft_ctx_free(ctx);
}

TASK(outlast_a_cancellation)
{
    weft_ctx_cancel(ctx, 0);
    settle();
    return 5;
}

TEST(run_waits_for_the_end_despite_a_cancellation)
{
    weft_ctx *ctx = weft_ctx_new(NULL);
    EXPECT_EQ(weft_run(ctx, outlast_a_cancellation, NULL), 5);
    weft_ctx_free(ctx);
}

TEST(accepted_tasks_run_and_refused_ones_do_not)
{
    static atomic_int calls;
    weft_ctx *ctx = weft_ctx_new(NULL);
    for (int i = 0; i < 1000; i++)
        EXPECT_OK(weft_go(ctx, count_call, &calls));
    weft_ctx_cancel(ctx, 0);
    EXPECT_EQ(weft_go(ctx, count_call, &calls), WEFT_ECANCELED);
    EXPECT_EQ(weft_run(ctx, count_call, &calls), WEFT_ECANCELED);
    weft_ctx_free(ctx);
    EVENTUALLY(calls >= 1000);
    settle();
    EXPECT_EQ(calls, 1000);
}

THREAD_TEST(fiber_count_follows_unfinished_tasks)
{
    static weft_waitgroup gate;
    close_gate(&gate);
    weft_ctx *signals = weft_ctx_with_signals(NULL);
    EXPECT_EQ(weft_fiber_count(), 0);
    for (int i = 0; i < 50; i++)
        EXPECT_OK(weft_go(NULL, wait_at_gate, &gate));
    EXPECT_EQ(weft_fiber_count(), 50);
    EXPECT_EQ(stats_now().fibers, 50);
    weft_waitgroup_done(&gate);
    weft_ctx_free(signals);
}

THREAD_TEST(fiber_count_is_zero_once_run_has_returned)
{
    for (int i = 0; i < scaled(1000); i++) {
        EXPECT_OK(weft_run(NULL, do_nothing, NULL));
        EXPECT_EQ(weft_fiber_count(), 0);
    }
}

static atomic_int leaves;

TASK(branch)
{
    const char *levels = arg;
    if (*levels == '\0')
        leaves++;
    for (int i = 0; *levels && i < 8; i++)
        EXPECT_OK(weft_go(NULL, branch, (char *)arg + 1));
    return 0;
}

THREAD_TEST(tree_of_tasks_loses_none)
{
    EXPECT_OK(weft_go(NULL, branch, "...."));
    EVENTUALLY(weft_fiber_count() == 0);
    EXPECT_EQ(leaves, 4096);
}

TASK(expect_name)
{
    weft_yield();
    EXPECT_STR(weft_task_name(), arg);
    return 0;
}

TEST(name_is_copied_and_cut)
{
    static char cut[64];
    char name[100] = {0};
    memset(name, 'n', sizeof name - 1);
    memset(cut, 'n', sizeof cut - 1);
    EXPECT_OK(weft_go_with(NULL, expect_name, cut, &(weft_task_options){.name = name}));
    memset(name, 'x', sizeof name - 1);
    EXPECT_OK(weft_run_with(NULL, expect_name, "short", &(weft_task_options){.name = "short"}));
    EXPECT_OK(weft_run_with(NULL, expect_name, "", NULL));
    EXPECT_STR(weft_task_name(), "");
}

TASK(fill_the_stack)
{
    size_t size = *(size_t *)arg;
    volatile char *bytes = __builtin_alloca(size);
    for (size_t i = 0; i < size; i += 512)
        bytes[i] = 1;
    weft_yield();
    return bytes[0] - 1;
}

TEST(stack_has_the_size_asked_for)
{
    static const size_t asked_and_used[][2] = {
        {0, 230 << 10}, {1, 4 << 10}, {33 << 10, 36 << 10}, {4 << 20, 4000 << 10}};
    for (size_t i = 0; i < COUNT_OF(asked_and_used); i++) {
        size_t used = asked_and_used[i][1];
        EXPECT_OK(weft_run_with(NULL, fill_the_stack, &used, &(weft_task_options){.stack_size = asked_and_used[i][0]}));
    }
    EXPECT_EQ(weft_run_with(NULL, do_nothing, NULL, &(weft_task_options){.stack_size = (1 << 30) + 1}), -EINVAL);
    EXPECT_EQ(weft_go_with(NULL, do_nothing, NULL, &(weft_task_options){.stack_size = SIZE_MAX}), -EINVAL);
}

SINGLE_TEST(default_stack_size_can_be_configured)
{
    EXPECT_OK(weft_configure(&(weft_config){.stack_size = 1 << 20}));
    EXPECT_OK(weft_run(NULL, fill_the_stack, &(size_t){900 << 10}));
}

/* Enough live values to fill the registers that a call must preserve. Printing a double needs an aligned stack. */
TASK(compute_across_yields)
{
    long n = ++*(atomic_int *)arg;
    long a = n, b = 2 * n, c = 3 * n, d = 4 * n, e = 5 * n, f = 6 * n;
    double x = (double)n, y = 2 * x, z = 3 * x;
    for (int i = 0; i < 10; i++) {
        weft_yield();
        f += e, e += d, d += c, c += b, b += a;
        z += y, y += x;
    }
    EXPECT_EQ(f, 1268 * n);
    char text[32];
    snprintf(text, sizeof text, "%.1f", z / x);
    EXPECT_STR(text, "68.0");
    return 0;
}

THREAD_TEST(registers_survive_a_switch)
{
    atomic_int numbers = 0;
    run_crowd(20, compute_across_yields, &numbers);
}

SINGLE_TEST(every_code_has_its_own_text)
{
    static const int codes[] = {0,           1,          -ENOENT,     WEFT_ECANCELED, WEFT_EDEADLINE, WEFT_ECLOSED,
                                WEFT_EAGAIN, WEFT_EFULL, WEFT_EPANIC, WEFT_EDEADLOCK, WEFT_ENOHOST,   INT_MIN};
    for (size_t i = 0; i < COUNT_OF(codes); i++) {
        EXPECT_GT(strlen(weft_strerror(codes[i])), 0);
        for (size_t j = 0; j < i; j++)
            EXPECT_NE(strcmp(weft_strerror(codes[i]), weft_strerror(codes[j])), 0);
    }
    EXPECT_STR(weft_strerror(-ENOENT), strerror(ENOENT));
    for (int code = -4000; code < 0; code++) {
        const char *text = weft_strerror(code);
        EXPECT_EQ(strncmp(text, "Unknown error ", strlen("Unknown error ")) == 0, false); /* libc's passing text */
    }
}
