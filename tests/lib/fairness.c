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

static atomic_int starts, old_starts;
enum { OLD_TASKS = 10000 };

TASK(count_old_start)
{
    old_starts++;
    return 0;
}

TASK(respawn_slowly)
{
    for (weft_time until = weft_now() + 20 * WEFT_US; weft_now() < until;)
        continue;
    starts++;
    return old_starts < OLD_TASKS ? weft_go(NULL, respawn_slowly, NULL) : 0;
}

TASK(bury_tasks)
{
    for (int i = 0; i < OLD_TASKS; i++)
        EXPECT_OK(weft_go(NULL, count_old_start, NULL));
    return weft_go(NULL, respawn_slowly, NULL);
}

/* At most 500 new tasks fit into a round of 10 ms, and a slow machine only makes them fewer. */
SINGLE_TEST(old_tasks_overtake_a_chain_of_new_ones)
{
    EXPECT_OK(weft_configure(&(weft_config){.procs = 1}));
    EXPECT_OK(weft_go(NULL, bury_tasks, NULL));
    EVENTUALLY(weft_fiber_count() == 0);
    EXPECT_LT(starts, OLD_TASKS / 2);
}

static gauge open_nodes;

typedef struct node {
    int height;
    weft_waitgroup *siblings;
} node;

TASK(grow_slow_tree)
{
    node *own = arg;
    weft_waitgroup children = {0};
    node child = {own->height - 1, &children};
    gauge_enter(&open_nodes);
    for (int i = 0; i < 4 && own->height; i++) {
        weft_waitgroup_add(&children, 1);
        EXPECT_OK(weft_go(NULL, grow_slow_tree, &child));
    }
    EXPECT_OK(weft_waitgroup_wait(NULL, &children));
    for (weft_time until = weft_now() + 2 * WEFT_US; weft_now() < until;)
        continue;
    gauge_leave(&open_nodes);
    weft_waitgroup_done(own->siblings);
    return 0;
}

/* Its 21,845 inner nodes, or 5,461 in a slow build, would all be open at once if its old tasks simply went first. */
SINGLE_TEST(tree_that_outlasts_many_rounds_stays_on_few_stacks)
{
    EXPECT_OK(weft_configure(&(weft_config){.procs = 1}));
    weft_waitgroup whole = {0};
    weft_waitgroup_add(&whole, 1);
    EXPECT_OK(weft_go(NULL, grow_slow_tree, &(node){scaled(100) < 100 ? 7 : 8, &whole}));
    EXPECT_OK(weft_waitgroup_wait(NULL, &whole));
    EXPECT_LT(open_nodes.peak, 2000);
}

TASK(count_turns)
{
    for (; !stop; weft_yield())
        starts++;
    return 0;
}

TASK(return_count)
{
    return starts;
}

TASK(run_beside_yielding_fibers)
{
    for (int i = 0; i < 4; i++)
        EXPECT_OK(weft_go(NULL, count_turns, NULL));
    int overtaken = 0;
    for (int i = 0; i < 1000; i++) {
        int before = starts;
        overtaken += weft_run(NULL, return_count, NULL) != before;
    }
    EXPECT_LT(overtaken, 100); /* the monitor may take a page fault for a blocking call */
    EXPECT_GE(starts, 1000);
    stop = true;
    return 0;
}

SINGLE_TEST(awaited_task_starts_next_and_starves_nothing)
{
    EXPECT_OK(weft_configure(&(weft_config){.procs = 1, .no_preemption = true}));
    EXPECT_OK(weft_run(NULL, run_beside_yielding_fibers, NULL));
}

static atomic_bool child_started;

TASK(note_start)
{
    child_started = true;
    return 0;
}

TASK(idle_along_then_block)
{
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < 150; i++) {
            EXPECT_OK(weft_sleep(NULL, 300 * WEFT_US));
            EXPECT_OK(weft_go(NULL, do_nothing, NULL));
        }
        child_started = false;
        EXPECT_OK(weft_go(NULL, note_start, NULL));
        while (!child_started)
            usleep(100);
    }
    return 0;
}

/* After a light load the wake-up for a new task is put off, in the hope that its own thread gets to it. */
SINGLE_TEST(task_behind_a_blocked_fiber_starts_after_a_light_load)
{
    EXPECT_OK(weft_run(NULL, idle_along_then_block, NULL));
}
