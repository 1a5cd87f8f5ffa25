/* Fibers that keep a processor busy starve nothing else, even without preemption. Starvation shows as a time-out. */
#include "support/actor.h"

#include <stdatomic.h>
#include <sys/resource.h>
#include <unistd.h>

static atomic_bool stop;

TASK(ping)
{
    while (!stop)
        EXPECT_OK(weft_chan_send(NULL, arg, NULL));
    return weft_chan_close(arg);
}

TASK(ping_pong)
{
    weft_chan *chan = weft_chan_new(0, 0);
    EXPECT_OK(weft_go(NULL, ping, chan));
    while (weft_chan_recv(NULL, chan, NULL) == 0)
        continue;
    weft_chan_free(chan);
    return 0;
}

TASK(respawn)
{
    if (!stop)
        EXPECT_OK(weft_go(NULL, respawn, NULL));
    return 0;
}

TASK(keep_yielding)
{
    while (!stop)
        weft_yield();
    return 0;
}

TASK(keep_yielding_pinned)
{
    weft_pin();
    return keep_yielding(ctx, arg);
}

TASK(keep_announcing_calls)
{
    while (!stop) {
        weft_blocking_begin();
        weft_blocking_end();
    }
    return 0;
}

TASK(announce_calls_in_a_crowd)
{
    for (int i = 0; i < 3; i++)
        EXPECT_OK(weft_go(NULL, keep_announcing_calls, NULL));
    return 0;
}

static weft_task *load;

TASK(start_load)
{
    return weft_go(NULL, load, NULL);
}

/* The first task is older than the load in the same local queue. */
TASK(need_every_kind_of_turn)
{
    actor *buried = on_fiber(NULL, do_nothing, NULL);
    start_load(NULL, NULL);
    EXPECT_OK(join(buried));
    EXPECT_OK(weft_sleep(NULL, WEFT_MS));
    weft_yield();
    weft_blocking_begin();
    weft_blocking_end();
    return weft_fd_wait(NULL, *(int *)arg, WEFT_READABLE);
}

static void get_turns_beside(weft_task *task)
{
    EXPECT_OK(weft_configure(&(weft_config){.no_preemption = true}));
    load = task;
    for (int i = 0; i < weft_procs(); i++)
        EXPECT_OK(weft_run(NULL, start_load, NULL));
    int ends[2];
    EXPECT_OK(pipe(ends));
    actor *third = on_fiber(NULL, need_every_kind_of_turn, &ends[0]);
    weft_timer *timer = weft_timer_new(20 * WEFT_MS);
    EXPECT_OK(weft_chan_recv(NULL, weft_timer_chan(timer), NULL));
    weft_timer_free(timer);
    EXPECT_EQ(write(ends[1], "x", 1), 1);
    EXPECT_OK(join(third));
    stop = true;
}

THREAD_TEST(ping_pong_starves_nothing)
{
    get_turns_beside(ping_pong);
}

THREAD_TEST(chain_of_new_tasks_starves_nothing)
{
    get_turns_beside(respawn);
}

THREAD_TEST(yielding_starves_nothing)
{
    get_turns_beside(keep_yielding);
}

THREAD_TEST(yielding_while_pinned_starves_nothing)
{
    get_turns_beside(keep_yielding_pinned);
}

THREAD_TEST(short_blocking_calls_starve_nothing)
{
    get_turns_beside(announce_calls_in_a_crowd);
}

TASK(wait_for_input)
{
    return weft_fd_wait(ctx, *(int *)arg, WEFT_READABLE);
}

/* Whether, over a while, the process neither ran nor kept waking up. */
static bool is_at_rest(void)
{
    struct rusage before, after;
    weft_duration used = cpu_time();
    EXPECT_OK(getrusage(RUSAGE_SELF, &before));
    EXPECT_OK(usleep(100000));
    EXPECT_OK(getrusage(RUSAGE_SELF, &after));
    return cpu_time() - used < 2 * WEFT_MS && after.ru_nvcsw - before.ru_nvcsw <= 4;
}

static bool is_idle(void)
{
    weft_stats stats = stats_now();
    return stats.idle_procs == (size_t)stats.procs && stats.searching_threads == 0;
}

THREAD_TEST(idle_program_uses_no_cpu)
{
    int ends[2];
    EXPECT_OK(pipe(ends));
    weft_ctx *ctx = weft_ctx_with_timeout(NULL, 1000 * WEFT_SECOND);
    for (int i = 0; i < 20; i++)
        EXPECT_OK(weft_go(ctx, i % 2 ? wait_for_cancel : wait_for_input, &ends[0]));
    /* A thread that is kept off its CPU seems at rest too. */
    EVENTUALLY(is_idle() && is_at_rest() && is_idle());
    weft_ctx_free(ctx);
    EVENTUALLY(weft_fiber_count() == 0);
}
