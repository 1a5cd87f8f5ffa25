#include "support/actor.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { MISSING = 7 };

static weft_singleflight *group;
static weft_waitgroup gate;
static atomic_int loads, cancellations, values;

static int ask(weft_ctx *ctx, void *key)
{
    weft_flight *flight;
    int err = weft_singleflight_do(ctx, group, key, &flight);
    EXPECT_EQ(flight == NULL, err != 0);
    if (flight)
        EXPECT_STR(weft_flight_value(flight), key);
    weft_flight_free(flight);
    return err;
}

/* The value is a copy of the key. */
static int load(weft_ctx *ctx, const char *key, void **value, void *user)
{
    EXPECT(user == &values);
    loads++;
    /* "stubborn" takes no notice of a cancellation. */
    int err = weft_waitgroup_wait(strcmp(key, "stubborn") ? ctx : NULL, &gate);
    cancellations += weft_ctx_err(ctx) != 0;
    if (err || !strcmp(key, "missing"))
        return err ? err : MISSING;
    if (!strcmp(key, "panic"))
        weft_panic("on purpose");
    if (!strcmp(key, "itself"))
        return ask(ctx, "itself");
    if (!strcmp(key, "nested"))
        EXPECT_OK(ask(ctx, "inner"));
    *value = strdup(key);
    values++;
    return 0;
}

static void destroy(void *value, void *user)
{
    free(value);
    --*(atomic_int *)user;
}

static void open_group(void)
{
    loads = cancellations = 0;
    group =
        weft_singleflight_new(NULL, &(weft_singleflight_options){.load = load, .destroy = destroy, .user = &values});
    close_gate(&gate);
}

static void free_group(void)
{
    weft_singleflight_free(group);
    EXPECT_EQ(values, 0);
}

/* A joiner cannot be seen from outside, so these cases run where settle() is sure to let it reach its wait. */
TASK(share_calls)
{
    static char *const keys[] = {"a", "b", "missing", "panic"};
    static const int results[] = {0, 0, MISSING, WEFT_EPANIC};
    open_group();
    actor *callers[12];
    for (int i = 0; i < 12; i++)
        callers[i] = on_fiber(NULL, ask, keys[i % 4]);
    settle();
    weft_waitgroup_done(&gate);
    for (int i = 0; i < 12; i++)
        EXPECT_EQ(join(callers[i]), results[i % 4]);
    EXPECT_EQ(loads, 4);
    EXPECT_OK(ask(NULL, "a"));
    EXPECT_EQ(loads, 5);
    free_group();
    return 0;
}

SINGLE_TEST(callers_share_a_value_an_error_or_a_panic)
{
    run_alone(share_calls);
}

TASK(lose_the_first_caller)
{
    open_group();
    weft_ctx *own = weft_ctx_new(NULL);
    actor *first = on_fiber(own, ask, "a");
    EVENTUALLY(loads == 1);
    actor *second = on_fiber(NULL, ask, "a");
    settle();
    weft_ctx_cancel(own, 0);
    EXPECT_EQ(join(first), WEFT_ECANCELED);
    weft_ctx_free(own);
    weft_waitgroup_done(&gate);
    EXPECT_OK(join(second));
    EXPECT_EQ(loads, 1);
    EXPECT_EQ(cancellations, 0);
    free_group();
    return 0;
}

SINGLE_TEST(a_caller_that_gives_up_does_not_cancel_the_others)
{
    run_alone(lose_the_first_caller);
}

static void ask_and_give_up(char *key)
{
    weft_ctx *ctx = weft_ctx_new(NULL);
    actor *caller = on_thread(ctx, ask, key);
    EVENTUALLY(loads == 1);
    weft_ctx_cancel(ctx, 0);
    EXPECT_EQ(join(caller), WEFT_ECANCELED);
    EXPECT_EQ(ask(ctx, key), WEFT_ECANCELED);
    weft_ctx_free(ctx);
}

TEST(the_call_is_cancelled_when_the_last_caller_has_gone)
{
    open_group();
    ask_and_give_up("a");
    EVENTUALLY(cancellations == 1);
    weft_waitgroup_done(&gate);
    free_group();
}

TEST(nobody_joins_a_cancelled_call_and_its_late_value_is_destroyed)
{
    open_group();
    ask_and_give_up("stubborn");
    actor *later = on_fiber(NULL, ask, "stubborn");
    EVENTUALLY(loads == 2);
    weft_waitgroup_done(&gate);
    EXPECT_OK(join(later));
    free_group();
    EXPECT_EQ(cancellations, 1);
}

TEST(a_forgotten_call_goes_on_for_its_callers)
{
    open_group();
    actor *first = on_fiber(NULL, ask, "a");
    EVENTUALLY(loads == 1);
    weft_singleflight_forget(group, "a");
    weft_singleflight_forget(group, "unknown");
    actor *second = on_thread(NULL, ask, "a");
    EVENTUALLY(loads == 2);
    weft_waitgroup_done(&gate);
    EXPECT_OK(join(first));
    EXPECT_OK(join(second));
    free_group();
}

TEST(a_call_may_ask_for_another_key_but_not_its_own)
{
    open_group();
    weft_waitgroup_done(&gate);
    EXPECT_OK(ask(NULL, "nested"));
    EXPECT_EQ(values, 0);
    EXPECT_EQ(ask(NULL, "itself"), WEFT_EDEADLOCK);
    free_group();
}

TEST(freeing_cancels_calls_and_leaves_flights_valid)
{
    open_group();
    weft_waitgroup_done(&gate);
    weft_flight *kept;
    EXPECT_OK(weft_singleflight_do(NULL, group, "kept", &kept));
    close_gate(&gate);
    actor *caller = on_fiber(NULL, ask, "a");
    EVENTUALLY(loads == 2);
    weft_singleflight_free(group);
    EXPECT_EQ(join(caller), WEFT_ECANCELED);
    EXPECT_STR(weft_flight_value(kept), "kept");
    weft_flight_free(kept);
    EXPECT_EQ(values, 0);
    weft_waitgroup_done(&gate);
}
