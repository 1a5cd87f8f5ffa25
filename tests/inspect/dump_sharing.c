/* How dumps show the waits for a resource pool, a single flight and a child. */
#include "output.h"

#include <signal.h>
#include <stdio.h>

static int create(weft_ctx *ctx, void **value, void *user)
{
    (void)ctx;
    *value = user;
    return 0;
}

TASK(borrow)
{
    weft_resource *resource;
    return weft_resource_acquire(ctx, arg, &resource);
}

TASK(free_pool)
{
    weft_resource_pool_free(arg);
    return 0;
}

SINGLE_TEST(resource_pool)
{
    weft_resource_pool *pool = weft_resource_pool_new(&(weft_resource_pool_options){.create = create, .limit = 1});
    weft_resource *held;
    EXPECT_OK(weft_resource_acquire(NULL, pool, &held));
    actor *borrower = on_fiber(NULL, borrow, pool);
    dump_with("1 fiber waits in line at the resource pool made in case_resource_pool()");
    actor *freer = on_fiber(NULL, free_pool, pool);
    dump_with("1 fiber waits to free the resource pool made in case_resource_pool()");
    weft_resource_release(held);
    EXPECT_EQ(join(borrower), WEFT_ECLOSED);
    EXPECT_OK(join(freer));
}

static int load(weft_ctx *ctx, const char *key, void **value, void *user)
{
    (void)key;
    *value = user;
    return weft_ctx_wait(ctx);
}

TASK(ask)
{
    weft_flight *flight;
    return weft_singleflight_do(ctx, arg, "key", &flight);
}

SINGLE_TEST(single_flight)
{
    weft_singleflight *group = weft_singleflight_new(NULL, &(weft_singleflight_options){.load = load});
    actor *asker = on_fiber(NULL, ask, group);
    dump_with("1 fiber waits for a call of the single flight made in case_single_flight()");
    weft_singleflight_free(group);
    EXPECT_EQ(join(asker), WEFT_ECANCELED);
}

TASK(wait_for_child)
{
    return weft_process_wait(ctx, arg, NULL);
}

SINGLE_TEST(child)
{
    weft_process *child;
    EXPECT_OK(weft_process_start(NULL, (const char *[]){"sleep", "100", NULL}, NULL, &child));
    actor *waiter = on_fiber(NULL, wait_for_child, child);
    char expected[64];
    snprintf(expected, sizeof expected, "1 fiber waits for process %d", weft_process_id(child));
    dump_with(expected);
    EXPECT_OK(weft_process_signal(child, SIGKILL));
    EXPECT_OK(join(waiter));
    weft_process_free(child);
}
