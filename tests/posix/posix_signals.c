/* The program's signals, and the one that interrupts calls. */
#include "support.h"
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <sys/wait.h>

static ends pair;
static atomic_int reader;

static void handle(int number)
{
    (void)number;
}

TASK(read_byte)
{
    char byte;
    reader = thread_id();
    return read(pair.near, &byte, 1) == 1 ? 0 : errno;
}

TASK(read_byte_in_call)
{
    return weft_posix_call(ctx, read_byte, arg);
}

THREAD_TEST(a_handler_restarts_a_call_or_ends_it_as_its_flags_say)
{
    pair = open_unix();
    for (int i = 0; i < 4; i++) {
        bool restarts = i >= 2;
        sigaction(SIGUSR1, &(struct sigaction){.sa_handler = handle, .sa_flags = restarts ? SA_RESTART : 0}, NULL);
        reader = 0;
        actor *waiting = on_either(i, NULL, read_byte_in_call, NULL);
        EVENTUALLY(reader);
        for (int sent = 0; restarts ? sent < 20 : !has_ended(waiting); sent++) {
            tgkill(getpid(), reader, SIGUSR1);
            usleep(500);
        }
        if (restarts)
            EXPECT_EQ(write(pair.far, "x", 1), 1);
        EXPECT_EQ(join(waiting), restarts ? 0 : EINTR);
    }
}

static int read_briefly(void)
{
    weft_ctx *ctx = brief_ctx();
    int result = read_byte_in_call(ctx, NULL);
    weft_ctx_free(ctx);
    return result;
}

TASK(read_with_all_blocked)
{
    EXPECT_EQ(read_briefly(), ETIMEDOUT);
    sigset_t set;
    pthread_sigmask(SIG_BLOCK, NULL, &set);
    EXPECT(sigismember(&set, weft_interrupt_signal()));
    sigpending(&set);
    EXPECT(!sigismember(&set, weft_interrupt_signal()));
    return 0;
}

THREAD_TEST(a_program_may_block_all_signals)
{
    pair = open_pipe();
    sigset_t all;
    sigfillset(&all);
    sigdelset(&all, SIGALRM); /* the test's time-out */
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    read_with_all_blocked(NULL, NULL);
    EXPECT_OK(weft_run(NULL, read_with_all_blocked, NULL));
}

static void must_not_run(int number)
{
    _exit(number);
}

TEST(a_program_may_reset_or_take_the_signal)
{
    pair = open_pipe();
    int first = weft_interrupt_signal();
    signal(first, SIG_DFL);
    EXPECT_EQ(read_briefly(), ETIMEDOUT);
    signal(first, must_not_run);
    EXPECT_EQ(read_briefly(), ETIMEDOUT);
    EXPECT_LT(weft_interrupt_signal(), first);
}

TEST(no_interruption_outlasts_its_call)
{
    pair = open_pipe();
    for (int i = 0; i < scaled(50); i++) {
        weft_ctx *ctx = weft_ctx_with_timeout(NULL, i * 5 * WEFT_US);
        EXPECT_EQ(read_byte_in_call(ctx, NULL), ETIMEDOUT);
        weft_ctx_free(ctx);
        EXPECT_OK(usleep(1500));
    }
}

SINGLE_TEST(the_lack_of_a_timer_is_reported)
{
    pair = open_pipe();
    struct rlimit usual;
    EXPECT_OK(getrlimit(RLIMIT_SIGPENDING, &usual));
    EXPECT_OK(setrlimit(RLIMIT_SIGPENDING, &(struct rlimit){0, usual.rlim_max}));
    catch_errors();
    weft_ctx *ctx = cancelled_ctx();
    actor *waiting = on_thread(ctx, read_byte_in_call, NULL);
    EVENTUALLY(strstr(errors(), "will outlast their contexts"));
    EXPECT_EQ(write(pair.far, "x", 1), 1);
    EXPECT_OK(join(waiting));
    weft_ctx_free(ctx);
    release_errors();
}

static void *read_for_ever(void *ctx)
{
    read_byte_in_call(ctx, NULL);
    return NULL;
}

SINGLE_TEST(pthread_cancel_leaves_nothing_behind)
{
    if (scaled(10) < 10)
        skip_test("sanitizers lose track of a stack that is unwound like this");
    pair = open_pipe();
    weft_ctx *ctx = weft_ctx_new(NULL);
    pthread_t thread;
    EXPECT_OK(pthread_create(&thread, NULL, read_for_ever, ctx));
    dump_with("to read from descriptor");
    EXPECT_OK(pthread_cancel(thread));
    EXPECT_OK(pthread_join(thread, NULL));
    EXPECT_LACKS(dump(), "to read from descriptor");
    weft_ctx_free(ctx);
}

TASK(reap)
{
    return waitpid(*(pid_t *)arg, NULL, 0) < 0 ? errno : 0;
}

TEST(any_system_call_can_be_made_interruptible)
{
    pair = open_pipe();
    pid_t child = fork();
    if (!child) {
        close(pair.far);
        _exit(read_byte(NULL, NULL));
    }
    weft_ctx *ctx = brief_ctx();
    EXPECT_EQ(weft_interruptible(ctx, reap, &child, NULL), EINTR);
    weft_ctx_free(ctx);
    close_ends(pair);
    EXPECT_OK(weft_interruptible(NULL, reap, &child, NULL));
}
