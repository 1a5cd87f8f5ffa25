/* The stacks in dumps, panics and overflows. This program is not linked with -rdynamic. */
#include "callers.h"
#include <signal.h>
#include <sys/auxv.h>

/* The smallest there is, but for sanitizers, which pad every frame, and emulators. */
#define SMALL_STACK (SLOWDOWN > 1 ? 64 << 10 : 16 << 10)

static weft_waitgroup gate;
static volatile size_t array_size = 100;

static FRAME void with_variable_frame(void)
{
    volatile char array[array_size];
    array[0] = 0;
    EXPECT_OK(weft_waitgroup_wait(NULL, &gate));
    EXPECT_OK(array[0]);
}

static FRAME void with_large_frame(void)
{
    volatile char array[70000];
    array[array_size] = 0;
    with_variable_frame();
    EXPECT_OK(array[array_size]);
}

TASK(static_task)
{
    with_large_frame();
    return 0;
}

static const char *dump_of(weft_task *task)
{
    close_gate(&gate);
    EXPECT_OK(weft_go(NULL, task, &gate));
    const char *text = dump_with("1 fiber waits on the wait group gate");
    weft_waitgroup_done(&gate);
    return text;
}

SINGLE_TEST(static_functions_are_named_from_the_call_of_weft_down_to_the_task)
{
    const char *text = dump_of(static_task);
    expect_in_order(text, "    weft_waitgroup_wait (", "    with_variable_frame (test_backtrace+0x",
                    "    with_large_frame (", "    static_task (", NULL);
    EXPECT_EQ(occurrences(text, "\n    "), 4);
}

TASK(send_once)
{
    EXPECT_OK(weft_chan_send(ctx, arg, &(int64_t){0}));
    return 0;
}

TASK(receive_once)
{
    EXPECT_OK(weft_chan_recv(ctx, arg, NULL));
    return 0;
}

/* A channel's wait takes another way through the library when it has no context. */
SINGLE_TEST(a_call_on_a_channel_is_one_frame)
{
    weft_chan *chan = weft_chan_new(sizeof(int64_t), 0);
    weft_ctx *contexts[] = {NULL, weft_ctx_new(NULL)};
    for (int i = 0; i < 4; i++) {
        bool sends = i % 2;
        EXPECT_OK(weft_go(contexts[i / 2], sends ? send_once : receive_once, chan));
        const char *text = dump_with(sends ? "1 fiber waits to send" : "1 fiber waits to receive");
        expect_in_order(text, sends ? "    weft_chan_send (" : "    weft_chan_recv (",
                        sends ? "    send_once (" : "    receive_once (", NULL);
        EXPECT_EQ(occurrences(text, "\n    "), 2);
        EXPECT_OK((sends ? receive_once : send_once)(NULL, chan));
        EVENTUALLY(weft_fiber_count() == 0);
    }
    weft_ctx_free(contexts[1]);
    weft_chan_free(chan);
}

SINGLE_TEST(unoptimised_code_is_unwound)
{
    expect_in_order(dump_of(unoptimised_task), "    unoptimised_inner (", "    unoptimised_outer (",
                    "    unoptimised_task (", NULL);
}

/* As after chdir() in a program that was started by a relative path. */
SINGLE_TEST(names_do_not_depend_on_the_path_that_started_the_program)
{
    char *path = (char *)getauxval(AT_EXECFN); /* NOLINT(performance-no-int-to-ptr) */
    path[0] = '?';
    EXPECT_CONTAINS(dump_of(static_task), "    static_task (");
}

SINGLE_TEST(cpp_names_are_demangled)
{
#ifdef WITH_CXX
    expect_in_order(dump_of(cpp_task), "    shop::till<int>::queue_up(weft_waitgroup*)", "    cpp_task (", NULL);
#else
    skip_test("there is no C++ compiler");
#endif
}

TASK(inspect_everything)
{
    int fd = new_file();
    EXPECT_OK(weft_trace_start());
    EXPECT_OK(weft_write_profile(fd));
    EXPECT_OK(weft_trace_stop(fd));
    free(weft_metrics_text());
#ifdef WITH_CXX
    EXPECT_CONTAINS(dump_of(cpp_task), "    inspect_everything (");
#else
    EXPECT_CONTAINS(dump_of(unoptimised_task), "    inspect_everything (");
#endif
    return 0;
}

SINGLE_TEST(the_smallest_stack_is_enough)
{
    EXPECT_OK(weft_run_with(NULL, inspect_everything, NULL, &(weft_task_options){.stack_size = SMALL_STACK}));
}

static FRAME void give_up(void)
{
    if (array_size)
        weft_panic("no luck");
}

TASK(panicking_task)
{
    give_up();
    return 0;
}

SINGLE_TEST(a_panic_prints_its_stack)
{
    catch_errors();
    int result =
        weft_run_with(NULL, panicking_task, NULL, &(weft_task_options){.name = "loser", .stack_size = SMALL_STACK});
    const char *text = release_errors();
    EXPECT_EQ(result, WEFT_EPANIC);
    expect_in_order(text, "panic in loser: no luck\n", "    give_up", "    panicking_task", NULL);
    EXPECT_LACKS(text, "weft__");
}

static void overflow(void)
{
    weft_run(NULL, overflow_stack, NULL);
}

SINGLE_TEST(an_overflow_prints_its_stack)
{
    struct ending ending = run_in_child(overflow);
    EXPECT_EQ(ending.signal, SIGSEGV);
    expect_in_order(ending.errors, "stack overflow in fiber 1", "    overflow_stack (", ", calling itself\n", NULL);
}
