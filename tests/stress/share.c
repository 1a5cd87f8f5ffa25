/* Scenes for resource pools and single flights. */
#include "stress.h"

#include <stdlib.h>

enum { TURNS = 30, REFUSED = 1 };

typedef struct depot {
    weft_resource_pool *pool;
    weft_singleflight *flights;
    int limit;
    atomic_int alive;
    _Atomic uint64_t seed;
} depot;

static player stand_in(depot *shared)
{
    return (player){.seed = atomic_fetch_add(&shared->seed, UINT64_C(0x9e3779b97f4a7c15))};
}

static int create(weft_ctx *ctx, void **value, void *user)
{
    depot *shared = user;
    player self = stand_in(shared);
    misbehave(&self);
    int err = roll(&self, 8) ? weft_sleep(ctx, roll(&self, 50) * WEFT_US) : REFUSED;
    if (!err) {
        *value = calloc(1, sizeof(int));
        EXPECT_LE(++shared->alive, shared->limit);
    }
    return err;
}

static void destroy(void *value, void *user)
{
    depot *shared = user;
    player self = stand_in(shared);
    misbehave(&self);
    free(value);
    shared->alive--;
}

static int check(weft_ctx *ctx, void *value, weft_duration idle, void *user)
{
    (void)ctx, (void)value, (void)idle;
    player self = stand_in(user);
    return roll(&self, 8) == 0;
}

static void borrow(player *self)
{
    depot *shared = self->shared;
    for (int turn = 0; turn < TURNS; turn++, misbehave(self)) {
        weft_resource *resource;
        weft_ctx *ctx = fickle_ctx(self);
        int err = weft_resource_acquire(ctx, shared->pool, &resource);
        succeeded(err == REFUSED || err == WEFT_ECLOSED ? 0 : err, ctx);
        if (roll(self, 200) == 0)
            weft_resource_pool_close(shared->pool);
        if (err)
            continue;
        int *users = weft_resource_value(resource);
        EXPECT_EQ(++*users, 1);
        misbehave(self);
        --*users;
        (roll(self, 6) ? weft_resource_release : weft_resource_discard)(resource);
    }
}

void lend_resources(player *self)
{
    depot shared = {.limit = 1 + roll(self, 4), .seed = self->seed};
    weft_resource_pool_options options = {.create = create, .destroy = destroy, .check = check, .user = &shared};
    options.limit = (size_t)shared.limit;
    options.idle_timeout = roll(self, 200) * WEFT_US;
    shared.pool = weft_resource_pool_new(&options);
    play(self, 1 + roll(self, 8), borrow, &shared);
    weft_resource_pool_free(shared.pool);
    EXPECT_EQ(shared.alive, 0);
}

static int load(weft_ctx *ctx, const char *key, void **value, void *user)
{
    int err = create(ctx, value, user);
    if (!err)
        **(int **)value = (unsigned char)*key;
    return err;
}

static void ask(player *self)
{
    depot *shared = self->shared;
    for (int turn = 0; turn < TURNS; turn++, misbehave(self)) {
        char key[] = {(char)('a' + roll(self, 2)), '\0'};
        weft_flight *flight;
        weft_ctx *ctx = fickle_ctx(self);
        int err = weft_singleflight_do(ctx, shared->flights, key, &flight);
        /* This also checks that nobody gets another's cancellation. */
        succeeded(err == REFUSED ? 0 : err, ctx);
        if (roll(self, 8) == 0)
            weft_singleflight_forget(shared->flights, key);
        if (flight)
            EXPECT_EQ(*(int *)weft_flight_value(flight), *key);
        weft_flight_free(flight);
    }
}

void share_flights(player *self)
{
    depot shared = {.limit = INT32_MAX, .seed = self->seed};
    weft_singleflight_options options = {.load = load, .destroy = destroy, .user = &shared};
    shared.flights = weft_singleflight_new(NULL, &options);
    play(self, 1 + roll(self, 8), ask, &shared);
    weft_singleflight_free(shared.flights);
    EXPECT_EQ(shared.alive, 0);
}
