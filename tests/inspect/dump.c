/* What a dump says of fibers and threads in each state, and the leak check. */
#include "output.h"
#include "waits.h"
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>

static weft_waitgroup gate;
static atomic_bool stop;

TEST(names_every_way_of_waiting)
{
    start_waits();
    for (int i = 0; i < 1000 && missing_wait(dump()); i++)
        settle();
    const char *text = dump();
    if (missing_wait(text))
        FAIL("expected \"%s\" in: %s", missing_wait(text), text);
    EXPECT_CONTAINS(text, "task wait_one_way(), started in start_waits()");
    EXPECT_CONTAINS(text, "task wait_at_gate(), started in start_waits()");
    end_waits();
}

TASK(sleep_long)
{
    return weft_sleep(ctx, 3600 * WEFT_SECOND);
}

TASK(wait_to_read)
{
    return weft_fd_wait(ctx, *(int *)arg, WEFT_READABLE);
}

TASK(wait_pinned)
{
    weft_pin();
    EXPECT_EQ(weft_ctx_wait(ctx), WEFT_ECANCELED);
    return 0;
}

TASK(wait_outside)
{
    EXPECT_EQ(weft_ctx_wait(ctx), WEFT_ECANCELED);
    return 0;
}

TEST(shows_sleeps_descriptors_pinned_fibers_and_threads)
{
    int ends[2];
    EXPECT_OK(pipe(ends));
    weft_ctx *ctx = weft_ctx_new(NULL);
    actor *all[] = {on_fiber(ctx, sleep_long, NULL), on_fiber(ctx, wait_to_read, ends),
                    on_fiber(ctx, wait_pinned, NULL), on_thread(ctx, wait_outside, NULL)};
    char reading[64];
    snprintf(reading, sizeof reading, "1 fiber waits to read from descriptor %d, for ", ends[0]);
    dump_with(reading);
    dump_with("1 fiber waits in weft_sleep()");
    expect_in_order(dump_with("1 fiber waits for a cancellation"), "fiber waits for a canc", "    wait_pinned (", NULL);
    expect_in_order(dump_with("1 thread waits for a cancellation"), "thread waits for a canc", "    wait_outside (",
                    NULL);
    weft_ctx_cancel(ctx, 0);
    for (size_t i = 0; i < COUNT_OF(all); i++)
        join(all[i]);
    weft_ctx_free(ctx);
}

TASK(poll_to_read)
{
    return weft_poll(ctx, &(struct pollfd){*(int *)arg, POLLIN, 0}, 1);
}

TASK(select_to_read)
{
    weft_chan *chan = weft_chan_new(0, 0);
    int result =
        weft_select(ctx, (weft_case[]){weft_case_fd(*(int *)arg, WEFT_READABLE), weft_case_recv(chan, NULL)}, 2);
    weft_chan_free(chan);
    return result;
}

TASK(receive_datagram)
{
    return weft_socket_receive_from(ctx, arg, &(char){0}, 1, &(size_t){0}, NULL);
}

TASK(dial_until_unanswered)
{
    weft_socket *socket;
    int err;
    while (!(err = weft_socket_dial(ctx, arg, &socket)))
        weft_socket_free(socket);
    return err;
}

TEST(shows_polls_selects_on_descriptors_datagrams_and_dials)
{
    weft_socket *listener, *udp;
    char address[WEFT_ADDRESS_SIZE], reading[64];
    EXPECT_OK(weft_socket_listen_with(NULL, "127.0.0.1:0", &(weft_socket_options){.backlog = 1}, &listener));
    EXPECT_OK(weft_socket_listen_with(NULL, "127.0.0.1:0", &(weft_socket_options){.datagram = true}, &udp));
    EXPECT_OK(weft_socket_local_address(listener, address));
    int fd = weft_socket_fd(udp);
    weft_ctx *ctx = weft_ctx_new(NULL);
    actor *all[] = {on_thread(ctx, poll_to_read, &fd), on_fiber(ctx, select_to_read, &fd),
                    on_fiber(ctx, receive_datagram, udp), on_fiber(ctx, dial_until_unanswered, address)};
    snprintf(reading, sizeof reading, "1 fiber waits to read from descriptor %d, for ", fd);
    dump_with(reading);
    dump_with("1 thread waits in weft_poll()");
    dump_with("1 fiber waits in a select on descriptors and channels made in select_to_read()");
    dump_with("1 fiber waits for a dialled peer to answer");
    weft_ctx_cancel(ctx, 0);
    for (size_t i = 0; i < COUNT_OF(all); i++)
        EXPECT_EQ(join(all[i]), WEFT_ECANCELED);
    weft_ctx_free(ctx);
    weft_socket_free(listener);
    weft_socket_free(udp);
}

static FRAME void spin(void)
{
    while (!atomic_load_explicit(&stop, memory_order_relaxed))
        for (volatile int i = 0; i < 1000; i++)
            continue;
}

TASK(hog)
{
    spin();
    EXPECT(stop);
    return 0;
}

SINGLE_TEST(shows_running_and_preempted_fibers_with_their_stacks)
{
    for (int i = 0; i < 4; i++)
        EXPECT_OK(weft_go(NULL, hog, NULL));
    dump_with(" running\n");
    dump_with(" preempted\n");
    EVENTUALLY(occurrences(dump(), "    spin (") && occurrences(dump(), "    hog ("));
    stop = true;
}

TASK(read_a_byte)
{
    char byte;
    EXPECT_EQ(read(*(int *)arg, &byte, 1), 1);
    return 0;
}

SINGLE_TEST(shows_a_system_call_without_interrupting_it)
{
    if (EMULATED)
        skip_test("the kernel knows only where the emulator is");
    int ends[2];
    EXPECT_OK(pipe(ends));
    actor *reader = on_fiber(NULL, read_a_byte, ends);
    dump_with("1 fiber is blocked in a system call");
#ifdef __GLIBC__ /* musl has no unwinding tables, so the stack ends within it */
    EVENTUALLY(occurrences(dump(), "read ("));
#endif
    EXPECT_EQ(write(ends[1], "x", 1), 1);
    EXPECT_OK(join(reader));
}

TASK(yield_until_stopped)
{
    while (!stop)
        weft_yield();
    return 0;
}

TASK(keep_a_thread)
{
    weft_blocking_begin();
    weft_waitgroup_done(arg);
    return weft_waitgroup_wait(NULL, &gate);
}

TASK(dump_before_others_run)
{
    EXPECT_OK(weft_set_procs(1));
    EXPECT_OK(weft_go(NULL, yield_until_stopped, NULL));
    settle();
    weft_pool *pool = weft_pool_new(&(weft_pool_options){.workers = 1, .queue = 5});
    for (int i = 0; i < 3; i++) {
        start_named(NULL, do_nothing, NULL);
        EXPECT_OK(weft_pool_submit(NULL, pool, do_nothing, NULL));
    }
    const char *text = dump();
    EXPECT_CONTAINS(text, "weft: 10 unfinished tasks\n");
    EXPECT_CONTAINS(text, "3 tasks are yet to start\n  task do_nothing(), started in start_named()");
    EXPECT_CONTAINS(text, "3 more yet to start");
    expect_in_order(text, "1 fiber is ready to run", "    yield_until_stopped (", NULL);
    expect_in_order(text, "1 fiber is running", "    dump_before_others_run (", NULL);
    stop = true;
    weft_pool_free(pool);
    return 0;
}

/* A dump can block, and so lose its processor. No thread is left to take that: with one processor and the dump's own
 * pin, the cap is the three that exist. */
SINGLE_TEST(shows_the_caller_and_those_that_wait_for_their_turn)
{
    EXPECT_OK(weft_configure(&(weft_config){.procs = 2, .max_threads = 1, .no_preemption = true}));
    close_gate(&gate);
    weft_waitgroup kept = {0};
    weft_waitgroup_add(&kept, 2);
    for (int i = 0; i < 2; i++)
        EXPECT_OK(weft_go(NULL, keep_a_thread, &kept));
    EXPECT_OK(weft_waitgroup_wait(NULL, &kept));
    EXPECT_OK(weft_run(NULL, dump_before_others_run, NULL));
    weft_waitgroup_done(&gate);
}

SINGLE_TEST(a_hundred_thousand_fibers_fit_on_a_screen)
{
    int count = scaled(scaled(100000));
    close_gate(&gate);
    for (int i = 0; i < count; i++)
        EXPECT_OK(weft_go(NULL, wait_at_gate, &gate));
    char heading[64];
    snprintf(heading, sizeof heading, "%d fibers wait on the wait group gate, for up to ", count);
    EXPECT_LT(occurrences(dump_with(heading), "\n"), 24);
    weft_waitgroup_done(&gate);
}

TEST(names_are_harmless_in_a_terminal)
{
    close_gate(&gate);
    start_named("a\x1b[2J\"\n\xc2\x9b\xc3\xa9\xff", wait_at_gate, &gate);
    dump_with("\"a\\u001b[2J\\\"\\u000a\\u009b\xc3\xa9\\ufffd\"");
    weft_waitgroup_done(&gate);
}

TEST(a_bad_descriptor_is_an_error)
{
    EXPECT_EQ(weft_dump(-1), -EBADF);
    EXPECT_EQ(weft_write_profile(-1), -EBADF);
}

/* Waits of many kinds, on objects and stacks that come and go. */
TASK(use_and_free_objects)
{
    weft_mutex *mutex = arg;
    weft_chan *chan = weft_chan_new(0, 0);
    weft_ctx *brief = weft_ctx_with_timeout(NULL, 20 * WEFT_US);
    weft_mutex_lock(mutex);
    EXPECT_OK(weft_waitgroup_wait(NULL, &gate));
    weft_select(brief, (weft_case[]){weft_case_recv(chan, NULL)}, 1);
    weft_mutex_unlock(mutex);
    weft_ctx_free(brief);
    weft_chan_free(chan);
    return weft_run_with(NULL, do_nothing, NULL, &(weft_task_options){.name = "brief", .stack_size = 64 << 10});
}

TASK(churn)
{
    while (!stop) {
        weft_mutex *mutex = calloc(1, sizeof *mutex);
        run_crowd(8, use_and_free_objects, mutex);
        free(mutex);
    }
    return 0;
}

TEST(a_busy_program_runs_on)
{
    close_gate(&gate);
    actor *all[] = {on_fiber(NULL, churn, NULL), on_fiber(NULL, churn, NULL)};
    dump_with(" to lock ");
    weft_waitgroup_done(&gate);
    for (weft_time end = weft_now() + 150 * WEFT_MS; weft_now() < end;)
        EXPECT_CONTAINS(dump(), " unfinished tasks\n");
    stop = true;
    for (size_t i = 0; i < COUNT_OF(all); i++)
        EXPECT_OK(join(all[i]));
}

SINGLE_TEST(a_signal_writes_it_to_standard_error)
{
    EXPECT_EQ(weft_dump_on_signal(SIGKILL), -EINVAL);
    EXPECT_EQ(weft_dump_on_signal(SIGURG), -EINVAL);
    EXPECT_OK(weft_dump_on_signal(SIGUSR1));
    catch_errors();
    for (int i = 1; i <= 2; i++) {
        EXPECT_OK(raise(SIGUSR1));
        EVENTUALLY(occurrences(errors(), "weft: 0 unfinished tasks\n") == i);
    }
    release_errors();
    EXPECT_OK(weft_dump_on_signal(0));
    EXPECT(signal(SIGUSR1, SIG_DFL) == SIG_DFL);
}

TEST(the_leak_check_lists_what_is_left_and_where_it_started)
{
    int fd = new_file();
    close_gate(&gate);
    start_named("forgotten", wait_at_gate, &gate);
    dump_with("1 fiber waits on the wait group gate");
    weft_time start = weft_now();
    EXPECT_EQ(weft_check_leaks(fd, 5 * WEFT_MS), 1);
    EXPECT_GE(weft_now() - start, 5 * WEFT_MS);
    const char *text = contents(fd);
    expect_in_order(text, "leak: 1 task is left over", "\"forgotten\"", "wait_at_gate(), started in start_named()",
                    NULL);
    EXPECT_LACKS(text, "running");

    weft_waitgroup_done(&gate);
    fd = new_file();
    EXPECT_EQ(weft_check_leaks(fd, WEFT_FOREVER), 0);
    EXPECT_STR(contents(fd), "");
}
