/* How a pool's workers run tasks: their state, panics and time limits. */
#include "support/actor.h"

#include <stdatomic.h>
#include <stdlib.h>

static weft_waitgroup gate;
static atomic_int made, destroyed;

static void *make_state(void *user)
{
    EXPECT(user == &made);
    weft_yield();
    made++;
    return calloc(1, sizeof(bool));
}

static void destroy_state(void *state, void *user)
{
    EXPECT(user == &made && !*(bool *)state);
    weft_yield();
    free(state);
    destroyed++;
}

TASK(use_the_state)
{
    bool *in_use = weft_pool_worker_state();
    EXPECT(in_use && !*in_use);
    *in_use = true;
    weft_yield();
    EXPECT_OK(weft_waitgroup_wait(NULL, &gate));
    EXPECT(weft_pool_worker_state() == in_use);
    *in_use = false;
    return 0;
}

/* Returns a pool in which three workers have state and are idle. */
static weft_pool *warm_pool(weft_duration idle_timeout)
{
    weft_pool *pool = weft_pool_new(&(weft_pool_options){.workers = 3,
                                                         .idle_timeout = idle_timeout,
                                                         .worker_init = make_state,
                                                         .worker_destroy = destroy_state,
                                                         .user = &made});
    close_gate(&gate);
    for (int i = 0; i < 3; i++)
        EXPECT_OK(weft_pool_submit(NULL, pool, use_the_state, NULL));
    EVENTUALLY(made == 3);
    weft_waitgroup_done(&gate);
    EXPECT_OK(weft_pool_wait(NULL, pool));
    return pool;
}

TEST(state_is_made_once_for_each_worker)
{
    weft_pool *pool = warm_pool(WEFT_FOREVER);
    EXPECT(!weft_pool_worker_state());
    for (int i = 0; i < 200; i++)
        EXPECT_OK(weft_pool_submit(NULL, pool, use_the_state, NULL));
    weft_pool_free(pool);
    EXPECT(made == 3 && destroyed == 3);
}

TEST(idle_workers_expire_and_new_ones_come)
{
    weft_pool *pool = warm_pool(2 * WEFT_MS);
    EVENTUALLY(destroyed == 3);
    weft_pool_counters counters;
    EVENTUALLY((weft_pool_get_counters(pool, &counters), counters.workers == 0));
    EXPECT_OK(weft_pool_submit(NULL, pool, use_the_state, NULL));
    weft_pool_free(pool);
    EXPECT(made == 4 && destroyed == 4);
}

TEST(shrinking_and_closing_destroy_idle_state)
{
    weft_pool *pool = warm_pool(WEFT_FOREVER);
    EXPECT_OK(weft_pool_resize(pool, 1));
    EVENTUALLY(destroyed == 2);
    weft_pool_close(pool);
    EVENTUALLY(destroyed == 3);
    weft_pool_free(pool);
}

THREAD_TEST(expiry_races_with_submit)
{
    weft_pool *pool = warm_pool(50 * WEFT_US);
    uint64_t seed = 1;
    for (int i = 0; i < scaled(500); i++) {
        EXPECT_OK(weft_pool_submit(NULL, pool, use_the_state, NULL));
        EXPECT_OK(weft_pool_wait(NULL, pool));
        EXPECT_OK(weft_sleep(NULL, random_below(&seed, 100 * WEFT_US)));
    }
    weft_pool_free(pool);
    EXPECT_EQ(made, destroyed);
}

enum stage { STARTED, CLEANED_UP, REPORTED };

static void mark_cleaned_up(void *stage)
{
    *(enum stage *)stage = CLEANED_UP;
}

TASK(defer_and_panic)
{
    EXPECT_OK(weft_defer(mark_cleaned_up, arg));
    return panic_now(ctx, NULL);
}

static void mark_reported(const char *message, void *stage, void *user)
{
    weft_yield();
    EXPECT_STR(message, "on purpose 42");
    EXPECT(user == &made && *(enum stage *)stage == CLEANED_UP);
    *(enum stage *)stage = REPORTED;
}

TEST(panic_is_reported_and_costs_no_worker)
{
    weft_pool *pool = weft_pool_new(&(weft_pool_options){.workers = 1,
                                                         .on_panic = mark_reported,
                                                         .worker_init = make_state,
                                                         .worker_destroy = destroy_state,
                                                         .user = &made});
    enum stage stages[20] = {STARTED};
    for (int i = 0; i < 20; i++) {
        EXPECT_OK(weft_pool_submit(NULL, pool, defer_and_panic, &stages[i]));
        EXPECT_OK(weft_pool_submit(NULL, pool, use_the_state, NULL));
    }
    EXPECT_OK(weft_pool_wait(NULL, pool));
    for (int i = 0; i < 20; i++)
        EXPECT_EQ(stages[i], REPORTED);
    weft_pool_counters counters;
    weft_pool_get_counters(pool, &counters);
    EXPECT(counters.completed == 40 && counters.failed == 20 && counters.panicked == 20 && made == 1);
    weft_pool_free(pool);
}

static void panic_in_a_pool(void)
{
    weft_pool *pool = weft_pool_new(NULL);
    EXPECT_OK(weft_pool_submit(NULL, pool, panic_now, NULL));
    weft_pool_free(pool);
}

SINGLE_TEST(panic_goes_to_standard_error_by_default)
{
    struct ending ending = run_in_child(panic_in_a_pool);
    EXPECT(ending.signal == 0 && ending.status == 0);
    EXPECT_CONTAINS(ending.errors, "on purpose 42");
}

TASK(run_out_of_time)
{
    weft_time *previous_end = arg;
    EXPECT_GE(weft_ctx_deadline(ctx), *previous_end + 3 * WEFT_MS);
    EXPECT(weft_ctx_value(ctx, &gate) == &gate);
    EXPECT_EQ(weft_ctx_wait(ctx), WEFT_EDEADLINE);
    *previous_end = weft_now();
    return 0;
}

TEST(task_timeout_counts_from_the_start)
{
    weft_pool *pool = weft_pool_new(&(weft_pool_options){.workers = 1, .queue = 3, .task_timeout = 3 * WEFT_MS});
    weft_ctx *ctx = weft_ctx_with_value(NULL, &gate, &gate);
    weft_time previous_end = weft_now();
    for (int i = 0; i < 3; i++)
        EXPECT_OK(weft_pool_submit(ctx, pool, run_out_of_time, &previous_end));
    weft_pool_free(pool);
    EXPECT_OK(weft_ctx_err(ctx));
    weft_ctx_free(ctx);
}

TASK(check_name_and_stack)
{
    volatile char large[900 << 10];
    for (size_t i = 0; i < sizeof large; i += 1024)
        large[i] = 1;
    EXPECT_STR(weft_task_name(), "resizer");
    return 0;
}

TEST(workers_have_the_name_and_the_stack_asked_for)
{
    char name[] = "resizer";
    weft_pool *pool = weft_pool_new(&(weft_pool_options){.name = name, .stack_size = 1 << 20});
    name[0] = 'X';
    EXPECT_OK(weft_pool_submit(NULL, pool, check_name_and_stack, NULL));
    weft_pool_free(pool);
}
