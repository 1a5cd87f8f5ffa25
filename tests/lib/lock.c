#include "support/actor.h"

#include <stdatomic.h>
#include <sys/mman.h>

static weft_mutex mutex;
static weft_rwlock rwlock;
static weft_cond cond;
static int guarded;
static atomic_bool stop;

TASK(add_under_the_mutex)
{
    for (int i = 0; i < scaled(2000); i++) {
        weft_mutex_lock(&mutex);
        int seen = guarded;
        if (i % 64 == 0)
            weft_yield();
        guarded = seen + 1;
        weft_mutex_unlock(&mutex);
    }
    return 0;
}

THREAD_TEST(mutex_excludes_across_waits)
{
    run_crowd(12, add_under_the_mutex, NULL);
    EXPECT_EQ(guarded, 12 * scaled(2000));
}

TASK(unlock_the_mutex)
{
    settle();
    weft_mutex_unlock(&mutex);
    return 0;
}

TEST(anyone_may_unlock_a_mutex)
{
    EXPECT_OK(weft_mutex_try_lock(&mutex));
    EXPECT_EQ(weft_mutex_try_lock(&mutex), WEFT_EAGAIN);
    for (int i = 0; i < 2; i++) {
        actor *other = on_either(i, NULL, unlock_the_mutex, NULL);
        weft_mutex_lock(&mutex);
        EXPECT_OK(join(other));
    }
    weft_mutex_unlock(&mutex);
}

struct lock_calls {
    void (*lock)(void), (*unlock)(void);
};

#define LOCK_CALLS(name, lock_call, unlock_call) \
    static void name##_lock(void)                \
    {                                            \
        lock_call;                               \
    }                                            \
    static void name##_unlock(void)              \
    {                                            \
        unlock_call;                             \
    }                                            \
    static struct lock_calls name = {name##_lock, name##_unlock}

LOCK_CALLS(locking, weft_mutex_lock(&mutex), weft_mutex_unlock(&mutex));
LOCK_CALLS(reading, weft_rwlock_read_lock(&rwlock), weft_rwlock_read_unlock(&rwlock));
LOCK_CALLS(writing, weft_rwlock_write_lock(&rwlock), weft_rwlock_write_unlock(&rwlock));

TASK(hog_the_lock)
{
    const struct lock_calls *calls = arg;
    while (!stop) {
        calls->lock();
        EXPECT_OK(weft_sleep(NULL, 100 * WEFT_US));
        calls->unlock();
    }
    return 0;
}

/* Starvation shows as a time-out. */
static void get_past(struct lock_calls *hogs, const struct lock_calls *mine)
{
    stop = false;
    actor *actors[3];
    for (int i = 0; i < 3; i++)
        actors[i] = on_either(i, NULL, hog_the_lock, hogs);
    for (int i = 0; i < 3; i++) {
        settle();
        mine->lock();
        mine->unlock();
    }
    stop = true;
    for (int i = 0; i < 3; i++)
        EXPECT_OK(join(actors[i]));
}

TEST(no_lock_starves_a_waiter)
{
    get_past(&locking, &locking);
    get_past(&reading, &writing);
    get_past(&writing, &reading);
}

TASK(write_once)
{
    weft_rwlock_write_lock(&rwlock);
    weft_rwlock_write_unlock(&rwlock);
    return 0;
}

static bool admits_a_reader(void)
{
    if (weft_rwlock_try_read_lock(&rwlock) == WEFT_EAGAIN)
        return false;
    weft_rwlock_read_unlock(&rwlock);
    return true;
}

TEST(waiting_writer_keeps_new_readers_out)
{
    weft_rwlock_read_lock(&rwlock);
    EXPECT(admits_a_reader());
    EXPECT_EQ(weft_rwlock_try_write_lock(&rwlock), WEFT_EAGAIN);
    actor *writer = on_fiber(NULL, write_once, NULL);
    EVENTUALLY(!admits_a_reader());
    EXPECT(!has_ended(writer));
    weft_rwlock_read_unlock(&rwlock);
    EXPECT_OK(join(writer));
    EXPECT_OK(weft_rwlock_try_write_lock(&rwlock));
    EXPECT(!admits_a_reader());
    weft_rwlock_write_unlock(&rwlock);
}

TASK(read_and_write)
{
    for (int i = 0; i < scaled(1000); i++) {
        const struct lock_calls *calls = i % 5 ? &reading : &writing;
        calls->lock();
        int seen = guarded;
        if (i % 16 == 0)
            weft_yield();
        EXPECT_EQ(guarded, seen);
        if (calls == &writing)
            guarded++;
        calls->unlock();
    }
    return 0;
}

THREAD_TEST(writers_exclude_everyone)
{
    run_crowd(10, read_and_write, NULL);
    EXPECT_EQ(guarded, 10 * scaled(1000) / 5);
}

/* Counts itself in `guarded` while it waits. */
TASK(wait_for_a_signal)
{
    weft_mutex_lock(&mutex);
    guarded++;
    int err = weft_cond_wait(ctx, &cond, &mutex);
    EXPECT_EQ(weft_mutex_try_lock(&mutex), WEFT_EAGAIN);
    guarded--;
    weft_mutex_unlock(&mutex);
    return err;
}

static int cond_waiters(void)
{
    weft_mutex_lock(&mutex);
    int count = guarded;
    weft_mutex_unlock(&mutex);
    return count;
}

TEST(signal_wakes_one_and_broadcast_all)
{
    weft_cond_signal(&cond);
    actor *waiters[5];
    for (int i = 0; i < 5; i++)
        waiters[i] = on_either(i, NULL, wait_for_a_signal, NULL);
    EVENTUALLY(cond_waiters() == 5);
    weft_cond_signal(&cond);
    EVENTUALLY(cond_waiters() == 4);
    settle();
    EXPECT_EQ(cond_waiters(), 4);
    weft_cond_broadcast(&cond);
    for (int i = 0; i < 5; i++)
        EXPECT_OK(join(waiters[i]));
}

TEST(failed_cond_wait_holds_the_mutex)
{
    weft_ctx *ctx = brief_ctx();
    EXPECT_EQ(wait_for_a_signal(ctx, NULL), WEFT_EDEADLINE);
    EXPECT_EQ(wait_for_a_signal(ctx, NULL), WEFT_EDEADLINE);
    weft_ctx_free(ctx);
}

TASK(signal_once)
{
    weft_cond_signal(&cond);
    return 0;
}

THREAD_TEST(cancelled_cond_wait_uses_up_no_signal)
{
    for (int round = 0; round < scaled(60); round++) {
        weft_ctx *ctx = weft_ctx_new(NULL);
        actor *first = on_fiber(ctx, wait_for_a_signal, NULL);
        EVENTUALLY(cond_waiters() == 1);
        actor *second = on_fiber(NULL, wait_for_a_signal, NULL);
        EVENTUALLY(cond_waiters() == 2);
        actor *signaller = on_either(round, NULL, signal_once, NULL);
        if (round % 3)
            weft_yield();
        weft_ctx_cancel(ctx, 0);
        if (join(first) == 0)
            weft_cond_signal(&cond);
        EXPECT_OK(join(second));
        EXPECT_OK(join(signaller));
        weft_ctx_free(ctx);
    }
}

static void initialise_slowly(void *arg)
{
    settle();
    guarded++;
    if (arg)
        weft_panic("in the initialiser");
}

TASK(call_once)
{
    static weft_once once;
    weft_once_call(&once, initialise_slowly, arg);
    EXPECT_EQ(guarded, 1);
    return 0;
}

THREAD_TEST(once_makes_the_others_wait)
{
    run_crowd(10, call_once, NULL);
}

TASK(call_once_and_again_read_only)
{
    static _Atomic int returned;
    weft_once_call(arg, initialise_slowly, NULL);
    if (++returned == 1)
        return 0;
    EXPECT_OK(mprotect(arg, sizeof(weft_once), PROT_READ));
    weft_once_call(arg, initialise_slowly, NULL);
    return mprotect(arg, sizeof(weft_once), PROT_READ | PROT_WRITE);
}

TASK(crowd_a_once)
{
    weft_once *once = mmap(NULL, sizeof *once, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    EXPECT(once != MAP_FAILED);
    actor *callers[4];
    for (size_t i = 0; i < COUNT_OF(callers); i++)
        callers[i] = on_fiber(NULL, call_once_and_again_read_only, once);
    for (size_t i = 0; i < COUNT_OF(callers); i++)
        EXPECT_OK(join(callers[i]));
    return munmap(once, sizeof *once);
}

/* Otherwise a steady stream of callers would keep its queue alive for ever. */
SINGLE_TEST(finished_once_is_only_read_while_its_waiters_leave)
{
    run_alone(crowd_a_once);
}

THREAD_TEST(panic_ends_a_once)
{
    EXPECT_EQ(weft_run(NULL, call_once, "panic"), WEFT_EPANIC);
    run_crowd(2, call_once, NULL);
}

DEATH_TEST(unlocking_a_free_mutex_aborts, "mutex that is not locked")
{
    weft_mutex_unlock(&mutex);
}

DEATH_TEST(read_unlock_of_a_write_lock_aborts, "not locked for reading")
{
    weft_rwlock_write_lock(&rwlock);
    weft_rwlock_read_unlock(&rwlock);
}

DEATH_TEST(write_unlock_of_a_read_lock_aborts, "not locked for writing")
{
    weft_rwlock_read_lock(&rwlock);
    weft_rwlock_write_unlock(&rwlock);
}
