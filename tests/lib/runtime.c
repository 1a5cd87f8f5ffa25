/* Starting, sizing and stopping the runtime. */
#include "support/actor.h"

#include <dirent.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static int entries_in(const char *path)
{
    DIR *folder = opendir(path);
    EXPECT(folder);
    int count = 0;
    while (readdir(folder))
        count++;
    closedir(folder);
    return count;
}

SINGLE_TEST(configuration_is_checked_and_beats_the_environment)
{
    static const weft_config bad[] = {{.procs = -1},           {.procs = 1025},       {.stack_size = SIZE_MAX},
                                      {.max_threads = -1},     {.max_preempted = -1}, {.preempt_signal = SIGKILL},
                                      {.preempt_signal = 1000}};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        EXPECT_EQ(weft_configure(&bad[i]), -EINVAL);
    EXPECT_OK(weft_configure(&(weft_config){.procs = 3}));
    EXPECT_OK(weft_run(NULL, do_nothing, NULL));
    EXPECT_EQ(weft_procs(), 3);
    EXPECT_EQ(weft_configure(NULL), -EBUSY);
    EXPECT_OK(weft_shutdown(NULL));
    EXPECT_OK(setenv("WEFT_PROCS", "5", 1));
    EXPECT_OK(weft_configure(NULL));
    EXPECT_EQ(weft_procs(), 5);
}

static void expect_the_automatic_count(void)
{
    weft_stats stats = stats_now();
    EXPECT(!stats.procs_fixed);
    EXPECT_EQ(weft_procs(), stats.cpu.allowed_procs);
}

TEST(set_procs_overrides_the_container_and_zero_returns_to_it)
{
    EXPECT_EQ(weft_set_procs(-1), -EINVAL);
    EXPECT_EQ(weft_set_procs(1025), -EINVAL);
    EXPECT_OK(weft_set_procs(1024));
    EXPECT(weft_procs() == 1024 && stats_now().procs_fixed);
    EXPECT_OK(weft_run(NULL, do_nothing, NULL));
    EXPECT_OK(weft_set_procs(0));
    expect_the_automatic_count();
}

SINGLE_TEST(bad_environment_variable_gets_a_warning)
{
    static const char *const bad[] = {"many", "-2", "3x", "1.5", "1025", "99999999999999999999"};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        EXPECT_OK(setenv("WEFT_PROCS", bad[i], 1));
        struct ending ending = run_in_child(expect_the_automatic_count);
        EXPECT(ending.signal == 0 && ending.status == 0);
        EXPECT_CONTAINS(ending.errors, "WEFT_PROCS");
    }
}

SINGLE_TEST(count_follows_the_affinity_mask)
{
    EXPECT_OK(unsetenv("WEFT_PROCS"));
    EXPECT_OK(weft_run(NULL, do_nothing, NULL));
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    EXPECT_OK(sched_setaffinity(0, sizeof one, &one));
    EVENTUALLY(weft_procs() == 1);
    EXPECT_EQ(stats_now().cpu.cpus, 1);
}

static atomic_int arrived;

TASK(spin_until_all_arrive)
{
    arrived++;
    while (arrived < weft_procs())
        continue;
    return 0;
}

TASK(start_a_spinner_for_each_processor)
{
    for (int i = 1; i < weft_procs(); i++)
        EXPECT_OK(weft_go(NULL, spin_until_all_arrive, NULL));
    return spin_until_all_arrive(NULL, NULL);
}

THREAD_TEST(work_of_one_fiber_spreads_to_every_processor)
{
    EXPECT_OK(weft_configure(&(weft_config){.no_preemption = true}));
    EXPECT_OK(weft_run(NULL, start_a_spinner_for_each_processor, NULL));
    /* If the starter blocks, as it can on a page fault, its queue goes with its processor and need not be robbed. */
    weft_stats stats = stats_now();
    if (stats.procs > 1 && stats.handoffs == 0)
        EXPECT_GT(stats.steals, 0);
}

SINGLE_TEST(sleeping_threads_exit_when_their_processors_go)
{
    EXPECT_OK(weft_configure(&(weft_config){.procs = 6, .no_preemption = true}));
    EXPECT_OK(weft_run(NULL, start_a_spinner_for_each_processor, NULL));
    EVENTUALLY(stats_now().idle_threads >= 6);
    EXPECT_OK(weft_set_procs(1));
    EVENTUALLY(stats_now().threads == 1);
}

static atomic_bool stop;
static atomic_int started, finished;

TASK(make_load)
{
    uint64_t seed = (uint64_t)arrived++;
    while (!stop) {
        started++;
        EXPECT_OK(weft_go(NULL, count_call, &finished));
        EXPECT_OK(weft_sleep(NULL, random_below(&seed, 200 * WEFT_US)));
        weft_blocking_begin();
        weft_blocking_end();
        EXPECT_OK(weft_run(NULL, do_nothing, NULL));
    }
    return 0;
}

TEST(count_changes_under_load_and_no_fiber_is_lost)
{
    actor *load[20];
    for (int i = 0; i < 20; i++)
        load[i] = on_fiber(NULL, make_load, NULL);
    uint64_t seed = 1;
    for (int i = 0; i < 40; i++) {
        EXPECT_OK(weft_set_procs(1 + (int)random_below(&seed, 8)));
        EXPECT_OK(weft_sleep(NULL, random_below(&seed, WEFT_MS)));
    }
    EXPECT_OK(weft_set_procs(1));
    stop = true;
    for (int i = 0; i < 20; i++)
        EXPECT_OK(join(load[i]));
    EVENTUALLY(finished == started);
}

TASK(sleep_and_count)
{
    settle();
    return count_call(NULL, &finished);
}

static void start_and_shut_down(void)
{
    finished = 0;
    for (int i = 0; i < 20; i++)
        EXPECT_OK(weft_go(NULL, sleep_and_count, NULL));
    EXPECT_OK(weft_shutdown(NULL));
    EXPECT_EQ(finished, 20);
}

THREAD_TEST(shutdown_waits_for_tasks_and_leaves_nothing)
{
    /* A sanitizer or an emulator starts a thread of its own along with the first. */
    start_and_shut_down();
    int threads = entries_in("/proc/self/task");
    int descriptors = entries_in("/proc/self/fd");
    for (int round = 0; round < 5; round++)
        start_and_shut_down();
    EXPECT_EQ(entries_in("/proc/self/fd"), descriptors);
    EVENTUALLY(entries_in("/proc/self/task") <= threads);
    struct sigaction action;
    EXPECT_OK(sigaction(SIGURG, NULL, &action));
    EXPECT(action.sa_handler == SIG_DFL);
}

TASK(shut_down)
{
    return weft_shutdown(ctx);
}

THREAD_TEST(shutdown_says_what_is_in_its_way)
{
    EXPECT_EQ(weft_run(NULL, shut_down, NULL), WEFT_EDEADLOCK);

    weft_waitgroup gate;
    close_gate(&gate);
    actor *waiter = on_fiber(NULL, wait_at_gate, &gate);
    weft_ctx *ctx = brief_ctx();
    EXPECT_EQ(weft_shutdown(ctx), WEFT_EDEADLINE);
    weft_ctx_free(ctx);
    weft_waitgroup_done(&gate);
    EXPECT_OK(join(waiter));

    weft_timer *timer = weft_timer_new(1000 * WEFT_SECOND);
    EXPECT_EQ(weft_shutdown(NULL), -EBUSY);
    weft_timer_free(timer);
    ctx = weft_ctx_with_timeout(NULL, 1000 * WEFT_SECOND);
    EXPECT_EQ(weft_shutdown(NULL), -EBUSY);
    weft_ctx_free(ctx);
    ctx = weft_ctx_with_signals(NULL);
    EXPECT_EQ(weft_shutdown(NULL), -EBUSY);
    weft_ctx_free(ctx);
    weft_socket *listener;
    EXPECT_OK(weft_socket_listen(NULL, "127.0.0.1:0", &listener));
    char address[WEFT_ADDRESS_SIZE];
    EXPECT_OK(weft_socket_local_address(listener, address));
    weft_socket *client;
    EXPECT_OK(weft_socket_dial(NULL, address, &client));
    EXPECT_EQ(weft_shutdown(NULL), -EBUSY);
    weft_socket_free(client);
    weft_socket_free(listener);
}

THREAD_TEST(a_shutdown_with_a_time_limit_succeeds)
{
    weft_ctx *limit = weft_ctx_with_timeout(NULL, 1000 * WEFT_SECOND);
    EXPECT_OK(weft_go(NULL, do_nothing, NULL));
    EXPECT_OK(weft_shutdown(limit));
    EXPECT_OK(weft_configure(NULL));
    EXPECT_EQ(weft_ctx_err(limit), WEFT_ECANCELED);
    weft_ctx_free(limit);
    EXPECT_OK(weft_run(NULL, do_nothing, NULL));
}

THREAD_TEST(a_refused_shutdown_leaves_its_deadline_running)
{
    weft_timer *timer = weft_timer_new(1000 * WEFT_SECOND);
    weft_ctx *limit = weft_ctx_with_timeout(NULL, 100 * WEFT_MS);
    int err = weft_shutdown(limit);
    EXPECT(err == -EBUSY || err == WEFT_EDEADLINE);
    EXPECT_EQ(weft_ctx_wait(limit), WEFT_EDEADLINE);
    weft_ctx_free(limit);
    weft_timer_free(timer);
}

TASK(exit_now)
{
    exit(7);
}

static void exit_from_a_fiber(void)
{
    EXPECT_OK(weft_go(NULL, wait_for_cancel, NULL));
    weft_run(NULL, exit_now, NULL);
}

THREAD_TEST(exit_does_not_wait_for_fibers)
{
    EXPECT_EQ(run_in_child(exit_from_a_fiber).status, 7);
}

static void start_a_task(void)
{
    weft_go(NULL, do_nothing, NULL);
}

static void sleep_briefly(void)
{
    weft_sleep(NULL, WEFT_MS);
}

TEST(use_after_fork_aborts)
{
    EXPECT_OK(weft_run(NULL, do_nothing, NULL));
    expect_abort(start_a_task, "after fork");
    expect_abort(sleep_briefly, "after fork");
}

static void expect_exit_status(pid_t child, int expected)
{
    int status;
    EXPECT_EQ(waitpid(child, &status, 0), child);
    EXPECT(WIFEXITED(status) && WEXITSTATUS(status) == expected);
}

TEST(fork_with_exec_and_posix_spawn_work)
{
    EXPECT_OK(weft_run(NULL, do_nothing, NULL));
    /* The child must not inherit a mask that blocks signals. */
    char *command[] = {"/bin/sh", "-c", "trap 'exit 3' TERM; kill $$; exit 4", NULL};
    pid_t child = fork();
    if (child == 0) {
        execv(command[0], command);
        _exit(127);
    }
    expect_exit_status(child, 3);
    EXPECT_OK(posix_spawn(&child, command[0], NULL, NULL, command, environ));
    expect_exit_status(child, 3);
    EXPECT_OK(weft_run(NULL, do_nothing, NULL));
}
