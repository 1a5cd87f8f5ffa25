/* Whose calls a context applies to, and how they look from outside. */
#include "support.h"
#include <poll.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/wait.h>

TASK(nap)
{
    return usleep(100) == 0 ? 0 : errno;
}

TEST(the_task_runs_on_the_caller_whatever_the_context)
{
    weft_ctx *ctx = cancelled_ctx();
    EXPECT_EQ(weft_posix_call(ctx, return_int, &(int){7}), 7);
    EXPECT_EQ(weft_posix_call(ctx, nap, NULL), ECANCELED);
    EXPECT_EQ(errno, ECANCELED);
    EXPECT_OK(nap(NULL, NULL));
    EXPECT_OK(weft_posix_call(NULL, nap, NULL));
    weft_ctx_free(ctx);
}

TASK(nap_in_other_calls)
{
    EXPECT_OK(weft_posix_call(NULL, nap, NULL));
    EXPECT_OK(weft_run(NULL, nap, NULL));
    EXPECT_OK(join(on_thread(NULL, nap, NULL)));
    for (int i = 0; i < 20; i++)
        EXPECT_OK(weft_sleep(NULL, WEFT_US));
    EXPECT_EQ(nap(NULL, NULL), ECANCELED);
    return 0;
}

TASK(nap_in_a_cancelled_call)
{
    call_cancelled(nap_in_other_calls, NULL);
    return nap(NULL, NULL);
}

TEST(the_innermost_context_applies_and_follows_the_fiber)
{
    call_live(nap_in_a_cancelled_call, NULL);
}

TASK(free_the_context_and_nap)
{
    weft_ctx_free(ctx);
    return nap(NULL, NULL);
}

TEST(the_owner_may_free_the_context_meanwhile)
{
    EXPECT_EQ(weft_posix_call(weft_ctx_new(NULL), free_the_context_and_nap, NULL), ECANCELED);
}

TASK(panic_in_a_call)
{
    return weft_posix_call(arg, panic_now, NULL);
}

TASK(panic_in_two_calls)
{
    return weft_posix_call(arg, panic_in_a_call, arg);
}

TEST(a_panic_ends_the_calls)
{
    weft_ctx *ctx = cancelled_ctx();
    catch_errors();
    EXPECT_EQ(weft_run(NULL, panic_in_two_calls, ctx), WEFT_EPANIC);
    release_errors();
    weft_ctx_free(ctx);
    EXPECT_OK(weft_run(NULL, nap, NULL));
}

TASK(nap_in_a_child)
{
    pid_t child = fork();
    if (!child)
        _exit(nap(NULL, NULL));
    int status;
    EXPECT_EQ(waitpid(child, &status, 0), child);
    return status;
}

TEST(a_forked_child_has_only_libc)
{
    call_cancelled(nap_in_a_child, NULL);
}

TASK(nap_in_a_simulation)
{
    call_cancelled(nap, NULL);
    return 0;
}

SINGLE_TEST(a_simulation_has_only_libc)
{
    EXPECT_OK(weft_sim(nap_in_a_simulation, NULL, NULL));
}

TASK(accept_until_cancelled)
{
    for (int fd; (fd = accept(*(int *)arg, NULL, NULL)) >= 0;)
        close(fd);
    return errno;
}

TASK(accept_in_call)
{
    return weft_posix_call(ctx, accept_until_cancelled, arg);
}

/* The cap on threads is reached, so no fiber can run to deliver the cancellation. */
SINGLE_TEST(a_deadline_ends_all_who_share_a_listener_and_needs_no_thread)
{
    EXPECT_OK(weft_configure(&(weft_config){.procs = 1, .max_threads = 3}));
    struct sockaddr address = {.sa_family = AF_UNIX};
    socklen_t size = sizeof address;
    int listener = socket(AF_UNIX, SOCK_STREAM, 0);
    EXPECT_OK(bind(listener, &address, sizeof(sa_family_t)));
    EXPECT_OK(listen(listener, 8));
    EXPECT_OK(getsockname(listener, &address, &size));
    weft_ctx *ctx = weft_ctx_with_timeout(NULL, 100 * WEFT_MS);
    actor *acceptors[4];
    for (size_t i = 0; i < COUNT_OF(acceptors); i++)
        acceptors[i] = on_fiber(ctx, accept_in_call, &listener);
    for (int i = 0; i < 8; i++) {
        int client = socket(AF_UNIX, SOCK_STREAM, 0);
        EXPECT_OK(connect(client, &address, size));
        close(client);
    }
    for (size_t i = 0; i < COUNT_OF(acceptors); i++)
        EXPECT_EQ(join(acceptors[i]), ETIMEDOUT);
    weft_ctx_free(ctx);
}

FRAME TASK(read_a_reply)
{
    return foreign_read(*(int *)arg, 1) < 0;
}

FRAME TASK(poll_two)
{
    return poll((struct pollfd[]){{*(int *)arg, POLLIN, 0}, {-1, 0, 0}}, 2, -1) < 0;
}

FRAME TASK(doze)
{
    return sleep(1000) > 0;
}

static weft_task *waiting_task;

TASK(wait_in_call)
{
    return weft_posix_call(ctx, waiting_task, arg);
}

THREAD_TEST(waits_show_in_dumps)
{
    ends pair = open_unix();
    char reading[64];
    snprintf(reading, sizeof reading, "waits to read from descriptor %d", pair.near);
    const struct {
        weft_task *task;
        const char *words, *frame;
    } waits[] = {{read_a_reply, reading, "read_a_reply"},
                 {poll_two, "waits in a system call", "poll_two"},
                 {doze, "waits in a sleep", "doze"}};
    for (int i = 0; i < 2 * (int)COUNT_OF(waits); i++) {
        weft_ctx *ctx = weft_ctx_new(NULL);
        waiting_task = waits[i / 2].task;
        actor *waiting = on_either(i, ctx, wait_in_call, &pair.near);
        expect_in_order(dump_with(waits[i / 2].words), i % 2 ? "1 thread " : "1 fiber ", waits[i / 2].words,
                        waits[i / 2].frame, NULL);
        weft_ctx_cancel(ctx, 0);
        EXPECT_EQ(join(waiting), 1);
        weft_ctx_free(ctx);
    }
}

/* The keeper looks for a deadlock every second. */
SINGLE_TEST(a_wait_for_the_kernel_is_no_deadlock)
{
    ends pair = open_pipe();
    if (!fork()) {
        usleep(2300 * 1000);
        _exit(0);
    }
    close(pair.far);
    EXPECT_OK(weft_run(NULL, read_a_reply, &pair.near));
}
