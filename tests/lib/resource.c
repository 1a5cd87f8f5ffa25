#include "support/actor.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { REFUSED = 7 };

typedef struct factory {
    weft_resource_pool *pool;
    gauge alive;
    atomic_int made, served;
    atomic_int broken_below; /* values with a lower serial number fail their check */
    weft_task *before_create;
    void *arg;
} factory;

static int create(weft_ctx *ctx, void **value, void *user)
{
    factory *source = user;
    int err = source->before_create ? source->before_create(ctx, source->arg) : 0;
    if (err)
        return err;
    gauge_enter(&source->alive);
    int *serial = *value = malloc(sizeof *serial);
    *serial = source->made++;
    return 0;
}

static void destroy(void *value, void *user)
{
    weft_yield();
    free(value);
    gauge_leave(&((factory *)user)->alive);
}

static int check(weft_ctx *ctx, void *value, weft_duration idle, void *user)
{
    (void)ctx;
    EXPECT_GE(idle, 0);
    return *(int *)value < ((factory *)user)->broken_below;
}

static void open_pool(factory *source, size_t limit, weft_duration idle_timeout)
{
    source->pool = weft_resource_pool_new(&(weft_resource_pool_options){.create = create,
                                                                        .destroy = destroy,
                                                                        .check = check,
                                                                        .user = source,
                                                                        .limit = limit,
                                                                        .idle_timeout = idle_timeout});
}

static void free_pool(factory *source)
{
    weft_resource_pool_free(source->pool);
    EXPECT_EQ(gauge_now(&source->alive), 0);
}

static weft_resource *acquire(factory *source)
{
    weft_resource *resource;
    EXPECT_OK(weft_resource_acquire(NULL, source->pool, &resource));
    return resource;
}

static int serial_of(const weft_resource *resource)
{
    return *(int *)weft_resource_value(resource);
}

static weft_resource_pool_counters counters_of(factory *source)
{
    weft_resource_pool_counters counters;
    weft_resource_pool_get_counters(source->pool, &counters);
    return counters;
}

/* Returns its place in the order of service, or the error. */
TASK(borrow)
{
    factory *source = arg;
    weft_resource *resource;
    int err = weft_resource_acquire(ctx, source->pool, &resource);
    EXPECT_EQ(resource == NULL, err != 0);
    int place = err ? err : source->served++;
    weft_resource_release(resource);
    return place;
}

TEST(the_value_used_last_is_reused)
{
    factory source = {0};
    open_pool(&source, 0, 0);
    weft_resource *first = acquire(&source), *second = acquire(&source);
    weft_resource_release(first);
    weft_resource_release(second);
    EXPECT_EQ(counters_of(&source).idle, 2);
    weft_resource *again = acquire(&source);
    EXPECT_EQ(serial_of(again), 1);
    weft_resource_release(again);
    weft_ctx *ctx = cancelled_ctx();
    EXPECT_EQ(borrow(ctx, &source), WEFT_ECANCELED);
    weft_ctx_free(ctx);
    free_pool(&source);
}

TEST(callers_are_served_in_order)
{
    factory source = {0};
    open_pool(&source, 1, 0);
    weft_resource *held = acquire(&source);
    weft_ctx *brief = brief_ctx();
    EXPECT_EQ(borrow(brief, &source), WEFT_EDEADLINE);
    weft_ctx_free(brief);
    actor *line[6];
    for (int i = 0; i < 6; i++) {
        line[i] = on_either(i, NULL, borrow, &source);
        EVENTUALLY(counters_of(&source).waiting == (size_t)i + 1);
    }
    weft_resource_discard(held);
    EXPECT_EQ(borrow(NULL, &source), 6);
    for (int i = 0; i < 6; i++)
        EXPECT_EQ(join(line[i]), i);
    EXPECT_EQ(source.made, 2);
    free_pool(&source);
}

TASK(churn)
{
    for (int i = 0; i < scaled(300); i++) {
        weft_resource *resource = acquire(arg);
        weft_yield();
        (i % 5 ? weft_resource_release : weft_resource_discard)(resource);
    }
    return 0;
}

TEST(the_limit_covers_values_that_are_being_destroyed)
{
    factory source = {0};
    open_pool(&source, 3, 1);
    run_crowd(8, churn, &source);
    free_pool(&source);
    EXPECT_LE(source.alive.peak, 3);
}

TEST(idle_values_expire_and_those_in_use_do_not)
{
    factory source = {0};
    open_pool(&source, 0, 5 * WEFT_MS);
    weft_resource *held = acquire(&source);
    for (int round = 0; round < 2; round++) {
        weft_resource *spare = acquire(&source);
        weft_time released = weft_now();
        weft_resource_release(spare);
        EVENTUALLY(counters_of(&source).open == 1);
        EXPECT_GE(weft_now() - released, 5 * WEFT_MS);
    }
    EXPECT_EQ(serial_of(held), 0);
    weft_resource_release(held);
    free_pool(&source);
}

TEST(values_that_fail_their_check_are_replaced)
{
    factory source = {0};
    open_pool(&source, 2, WEFT_FOREVER);
    weft_resource *first = acquire(&source), *second = acquire(&source);
    weft_resource_release(first);
    weft_resource_release(second);
    source.broken_below = 2;
    weft_resource *fresh = acquire(&source);
    EXPECT_EQ(serial_of(fresh), 2);
    EXPECT_EQ(counters_of(&source).open, 1);
    weft_resource_release(fresh);
    free_pool(&source);
}

TEST(a_create_that_fails_or_panics_gives_back_its_slot)
{
    factory source = {.before_create = return_int, .arg = &(int){REFUSED}};
    open_pool(&source, 1, 0);
    EXPECT_EQ(borrow(NULL, &source), REFUSED);
    source.before_create = panic_now;
    weft_ctx *ctx = weft_ctx_new(NULL);
    EXPECT_EQ(weft_run(ctx, borrow, &source), WEFT_EPANIC);
    weft_ctx_free(ctx);
    EXPECT_EQ(counters_of(&source).open, 0);
    free_pool(&source);
}

TASK(wait_if_cancellable)
{
    return ctx ? weft_ctx_wait(ctx) : 0;
}

TEST(after_a_cancelled_create_the_next_in_line_tries)
{
    factory source = {.before_create = wait_if_cancellable};
    open_pool(&source, 1, 0);
    weft_ctx *ctx = weft_ctx_new(NULL);
    actor *first = on_fiber(ctx, borrow, &source);
    EVENTUALLY(counters_of(&source).open == 1);
    actor *second = on_thread(NULL, borrow, &source);
    EVENTUALLY(counters_of(&source).waiting == 1);
    weft_ctx_cancel(ctx, 0);
    EXPECT_EQ(join(first), WEFT_ECANCELED);
    EXPECT_EQ(join(second), 0);
    weft_ctx_free(ctx);
    free_pool(&source);
}

TASK(free_the_pool)
{
    free_pool(arg);
    return 0;
}

TEST(closing_fails_waiters_and_freeing_waits_for_loans)
{
    weft_waitgroup gate = {0};
    factory source = {.before_create = wait_at_gate, .arg = &gate};
    open_pool(&source, 2, 0);
    weft_resource *held = acquire(&source);
    close_gate(&gate);
    actor *creator = on_fiber(NULL, borrow, &source);
    EVENTUALLY(counters_of(&source).open == 2);
    actor *waiter = on_thread(NULL, borrow, &source);
    EVENTUALLY(counters_of(&source).waiting == 1);
    weft_resource_pool_close(source.pool);
    EXPECT_EQ(join(waiter), WEFT_ECLOSED);
    EXPECT_EQ(borrow(NULL, &source), WEFT_ECLOSED);
    weft_waitgroup_done(&gate);
    EXPECT_EQ(join(creator), WEFT_ECLOSED);

    actor *freer = on_fiber(NULL, free_the_pool, &source);
    settle();
    EXPECT(!has_ended(freer));
    EXPECT_EQ(serial_of(held), 0);
    weft_resource_release(held);
    EXPECT_OK(join(freer));
}

DEATH_TEST(releasing_twice, "a resource was given back twice")
{
    static factory source;
    open_pool(&source, 0, 0);
    weft_resource *resource = acquire(&source);
    weft_resource_release(resource);
    weft_resource_release(resource);
}
