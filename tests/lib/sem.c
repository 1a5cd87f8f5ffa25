#include "support/actor.h"

#include <stdatomic.h>

static weft_sem *sem;

TASK(acquire)
{
    return weft_sem_acquire(ctx, sem, *(size_t *)arg);
}

/* The caller leaves one slot free, which a try can take only while nobody waits. */
static bool has_a_waiter(void)
{
    if (weft_sem_try_acquire(sem, 1) == WEFT_EAGAIN)
        return true;
    weft_sem_release(sem, 1);
    return false;
}

TEST(counts_weighted_slots)
{
    sem = weft_sem_new(5);
    EXPECT_EQ(weft_sem_acquire(NULL, sem, 6), -EINVAL);
    EXPECT_EQ(weft_sem_try_acquire(sem, SIZE_MAX), -EINVAL);
    EXPECT_OK(weft_sem_acquire(NULL, sem, 3));
    EXPECT_EQ(weft_sem_try_acquire(sem, 3), WEFT_EAGAIN);
    EXPECT_OK(weft_sem_try_acquire(sem, 2));
    EXPECT_OK(weft_sem_acquire(NULL, sem, 0));
    weft_sem_release(sem, 5);
    EXPECT_OK(weft_sem_try_acquire(sem, 5));
    weft_sem_free(sem);
    weft_sem_free(NULL);

    sem = weft_sem_new(SIZE_MAX);
    EXPECT_OK(weft_sem_acquire(NULL, sem, SIZE_MAX));
    EXPECT_EQ(weft_sem_try_acquire(sem, 1), WEFT_EAGAIN);
    weft_sem_free(sem);
}

TEST(failed_acquire_takes_nothing)
{
    sem = weft_sem_new(2);
    EXPECT_OK(weft_sem_acquire(NULL, sem, 1));
    weft_ctx *ctx = brief_ctx();
    EXPECT_EQ(weft_sem_acquire(ctx, sem, 2), WEFT_EDEADLINE);
    EXPECT_EQ(weft_sem_acquire(ctx, sem, 1), WEFT_EDEADLINE);
    EXPECT_OK(weft_sem_try_acquire(sem, 1));
    weft_ctx_free(ctx);
    weft_sem_free(sem);
}

TEST(large_request_is_not_overtaken)
{
    sem = weft_sem_new(4);
    EXPECT_OK(weft_sem_acquire(NULL, sem, 3));
    actor *large = on_fiber(NULL, acquire, &(size_t){4});
    EVENTUALLY(has_a_waiter());
    actor *small = on_thread(NULL, acquire, &(size_t){1});
    settle();
    weft_sem_release(sem, 3);
    EXPECT_OK(join(large));
    EXPECT(!has_ended(small));
    weft_sem_release(sem, 4);
    EXPECT_OK(join(small));
    weft_sem_free(sem);
}

TEST(cancelling_the_first_waiter_wakes_the_next)
{
    for (int i = 0; i < 2; i++) {
        sem = weft_sem_new(4);
        EXPECT_OK(weft_sem_acquire(NULL, sem, 2));
        weft_ctx *ctx = weft_ctx_new(NULL);
        actor *first = on_either(i, ctx, acquire, &(size_t){4});
        EVENTUALLY(has_a_waiter());
        actor *next[] = {on_fiber(NULL, acquire, &(size_t){1}), on_thread(NULL, acquire, &(size_t){1})};
        settle();
        weft_ctx_cancel(ctx, 0);
        EXPECT_EQ(join(first), WEFT_ECANCELED);
        EXPECT_OK(join(next[0]));
        EXPECT_OK(join(next[1]));
        weft_ctx_free(ctx);
        weft_sem_free(sem);
    }
}

TASK(line_up)
{
    sem = weft_sem_new(1);
    size_t one = 1;
    EXPECT_OK(acquire(NULL, &one));
    actor *waiters[6];
    for (int i = 0; i < 6; i++) {
        waiters[i] = on_fiber(NULL, acquire, &one);
        settle();
    }
    for (int i = 0; i < 6; i++) {
        weft_sem_release(sem, 1);
        EXPECT_OK(join(waiters[i]));
    }
    weft_sem_free(sem);
    return 0;
}

SINGLE_TEST(waiters_wake_in_order)
{
    run_alone(line_up);
}

TASK(take_and_give_impatiently)
{
    static atomic_int seeds;
    static atomic_size_t taken;
    uint64_t seed = (uint64_t)seeds++;
    for (int i = 0; i < scaled(500); i++) {
        size_t n = 1 + random_below(&seed, 5);
        weft_ctx *limit = i % 2 ? weft_ctx_with_timeout(NULL, random_below(&seed, 100 * WEFT_US)) : NULL;
        int err = weft_sem_acquire(limit, sem, n);
        weft_ctx_free(limit);
        if (err == WEFT_EDEADLINE)
            continue;
        EXPECT_OK(err);
        EXPECT_LE(atomic_fetch_add(&taken, n) + n, 5);
        weft_yield();
        taken -= n;
        weft_sem_release(sem, n);
    }
    return 0;
}

THREAD_TEST(time_outs_racing_releases_lose_no_slot)
{
    sem = weft_sem_new(5);
    run_crowd(10, take_and_give_impatiently, NULL);
    EXPECT_OK(weft_sem_try_acquire(sem, 5));
    weft_sem_free(sem);
}

DEATH_TEST(releasing_too_much_aborts, "released more than")
{
    weft_sem_release(weft_sem_new(1), 1);
}

DEATH_TEST(free_with_a_waiter_aborts, "freed while a call was waiting")
{
    sem = weft_sem_new(2);
    EXPECT_OK(weft_sem_acquire(NULL, sem, 1));
    on_fiber(NULL, acquire, &(size_t){2});
    EVENTUALLY(has_a_waiter());
    weft_sem_free(sem);
}
