/* How a task ends: panics, clean-ups and fiber-local values. */
#include "support/actor.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static char trail[128];

static void note(void *text)
{
    weft_yield();
    strncat(trail, text, sizeof trail - strlen(trail) - 1);
}

TASK(defer_three)
{
    EXPECT_OK(weft_defer(note, "1"));
    EXPECT_OK(weft_defer(note, "2"));
    EXPECT_OK(weft_defer(note, "3"));
    return arg ? panic_now(ctx, NULL) : 6;
}

TEST(clean_ups_run_latest_first)
{
    EXPECT_EQ(weft_run(NULL, defer_three, NULL), 6);
    EXPECT_STR(trail, "321");
    EXPECT_EQ(weft_run(NULL, defer_three, "panic"), WEFT_EPANIC);
    EXPECT_STR(trail, "321321");
}

THREAD_TEST(clean_ups_of_a_thread_run_at_its_exit)
{
    EXPECT_EQ(join(on_thread(NULL, defer_three, NULL)), 6);
    EXPECT_STR(trail, "321");
}

TASK(panic_with_a_local_clean_up)
{
    char local[] = "still here";
    EXPECT_OK(weft_defer(note, local));
    weft_panic("with a local");
}

TEST(panic_runs_clean_ups_before_it_leaves_the_frame)
{
    EXPECT_EQ(weft_run(NULL, panic_with_a_local_clean_up, NULL), WEFT_EPANIC);
    EXPECT_STR(trail, "still here");
}

static void defer_more_and_panic(void *arg)
{
    EXPECT_OK(weft_defer(note, "b"));
    panic_now(NULL, arg);
}

TASK(panic_in_a_clean_up)
{
    EXPECT_OK(weft_defer(note, "a"));
    EXPECT_OK(weft_defer(defer_more_and_panic, NULL));
    return arg ? panic_now(ctx, NULL) : 0;
}

TEST(panic_in_a_clean_up_skips_no_other)
{
    EXPECT_EQ(weft_run(NULL, panic_in_a_clean_up, NULL), WEFT_EPANIC);
    EXPECT_EQ(weft_run(NULL, panic_in_a_clean_up, "twice"), WEFT_EPANIC);
    EXPECT_STR(trail, "baba");
}

TASK(panic_pinned_and_blocking)
{
    weft_pin();
    weft_blocking_begin();
    weft_panic("inside sections");
}

TEST(panic_ends_blocking_sections_and_pins)
{
    for (int i = 0; i < 3; i++)
        EXPECT_EQ(weft_run(NULL, panic_pinned_and_blocking, NULL), WEFT_EPANIC);
    EVENTUALLY(stats_now().blocked_threads == 0);
}

static void run_a_panic(void)
{
    EXPECT_EQ(weft_run_with(NULL, panic_now, NULL, &(weft_task_options){.name = "the culprit"}), WEFT_EPANIC);
}

SINGLE_TEST(message_goes_to_standard_error)
{
    struct ending ending = run_in_child(run_a_panic);
    EXPECT(ending.signal == 0 && ending.status == 0);
    EXPECT_CONTAINS(ending.errors, "on purpose 42");
    EXPECT_CONTAINS(ending.errors, "the culprit");
}

DEATH_TEST(panic_in_a_detached_task_aborts, "on purpose 42")
{
    EXPECT_OK(weft_go(NULL, panic_now, NULL));
    weft_sleep(NULL, 30 * WEFT_SECOND);
}

DEATH_TEST(panic_on_a_plain_thread_aborts, "on purpose 42")
{
    panic_now(NULL, NULL);
}

static atomic_int destroyed;

static void destroy_value(void *value)
{
    free(value);
    destroyed++;
}

static const weft_local owned = {.destroy = destroy_value};
static const weft_local plain;

TASK(use_locals)
{
    EXPECT(!weft_local_get(&owned) && !weft_local_get(&plain));
    void *value = malloc(1);
    EXPECT_OK(weft_local_set(&owned, &value));
    EXPECT_OK(weft_local_set(&plain, &value));
    EXPECT_OK(weft_local_set(&owned, value));
    settle();
    EXPECT(weft_local_get(&owned) == value && weft_local_get(&plain) == &value);
    return arg ? panic_now(ctx, NULL) : 0;
}

TASK(clear_a_local)
{
    EXPECT_OK(weft_local_set(&owned, &arg));
    return weft_local_set(&owned, NULL);
}

TEST(locals_are_private_and_destroyed_once)
{
    run_crowd(10, use_locals, NULL);
    EVENTUALLY(destroyed == 10);
    EXPECT_EQ(weft_run(NULL, use_locals, "panic"), WEFT_EPANIC);
    EXPECT_OK(weft_run(NULL, clear_a_local, NULL));
    EXPECT_EQ(destroyed, 11);
}

TEST(pool_tasks_share_neither_locals_nor_clean_ups)
{
    weft_pool *pool = weft_pool_new(&(weft_pool_options){.workers = 1});
    for (int i = 0; i < 2; i++) {
        EXPECT_OK(weft_pool_submit(NULL, pool, use_locals, NULL));
        EXPECT_OK(weft_pool_submit(NULL, pool, defer_three, NULL));
    }
    EXPECT_OK(weft_pool_wait(NULL, pool));
    EXPECT_EQ(destroyed, 2);
    EXPECT_STR(trail, "321321");
    weft_pool_free(pool);
}
