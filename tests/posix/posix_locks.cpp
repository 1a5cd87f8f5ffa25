/* A fiber that holds a thread's lock keeps its thread. */
#include "support.h"
#include <chrono>
#include <cstdio>
#include <mutex>
#include <shared_mutex>
#include <stdexcept>

static void wait_and_stay()
{
    int thread = thread_id();
    weft_sleep(nullptr, 50 * WEFT_US);
    weft_yield();
    EXPECT_EQ(thread_id(), thread);
}

/* The lock is recursive, so a fiber that came to share the holder's thread would get in. */
static void wait_alone()
{
    static int inside;
    EXPECT_EQ(inside++, 0);
    wait_and_stay();
    inside--;
}

TASK(hold_a_librarys_lock)
{
    return foreign_call_locked(wait_alone);
}

TASK(hold_each_lock)
{
    static std::mutex plain;
    static std::recursive_timed_mutex recursive;
    static std::shared_timed_mutex shared;
    {
        std::lock_guard<std::mutex> guard(plain);
        wait_and_stay();
    }
    {
        std::lock_guard<std::recursive_timed_mutex> outer(recursive);
        EXPECT(recursive.try_lock());
        recursive.unlock();
        EXPECT(recursive.try_lock_until(std::chrono::system_clock::now()));
        recursive.unlock();
        wait_and_stay();
    }
    {
        std::shared_lock<std::shared_timed_mutex> guard(shared);
        wait_and_stay();
    }
    {
        std::unique_lock<std::shared_timed_mutex> guard(shared);
        wait_and_stay();
    }
    flockfile(stdin);
    wait_and_stay();
    funlockfile(stdin);
    return 0;
}

THREAD_TEST(locks_stay_valid_across_waits)
{
    run_crowd(24, hold_a_librarys_lock, nullptr);
    run_crowd(12, hold_each_lock, nullptr);
}

/* A wait that keeps its thread gives its processor away. */
static bool keeps_its_thread()
{
    uint64_t before = stats_now().handoffs;
    weft_sleep(nullptr, WEFT_MS);
    return stats_now().handoffs > before;
}

TASK(lock_for_good)
{
    EXPECT(!keeps_its_thread());
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    EXPECT_OK(pthread_mutex_lock(&mutex));
    EXPECT_EQ(pthread_mutex_trylock(&mutex), EBUSY);
    EXPECT(keeps_its_thread());
    EXPECT_OK(pthread_mutex_unlock(&mutex));
    weft_thread_lock_released();
    EXPECT(!keeps_its_thread());
    weft_thread_lock_taken();
    return 0;
}

SINGLE_TEST(the_thread_is_kept_no_longer_than_the_lock_or_the_task)
{
    for (int i = 0; i < 4; i++)
        EXPECT_OK(weft_run(nullptr, lock_for_good, nullptr));
}

TASK(meet_while_locked)
{
    std::mutex own;
    std::lock_guard<std::mutex> guard(own);
    weft_waitgroup_done(static_cast<weft_waitgroup *>(arg));
    return weft_waitgroup_wait(nullptr, static_cast<weft_waitgroup *>(arg));
}

SINGLE_TEST(holders_that_wait_do_not_count_against_max_threads)
{
    weft_config config = {};
    config.max_threads = 2;
    EXPECT_OK(weft_configure(&config));
    weft_waitgroup all = {};
    weft_waitgroup_add(&all, 16);
    run_crowd(16, meet_while_locked, &all);
}

TASK(throw_an_error)
{
    throw std::runtime_error("on purpose");
}

TEST(an_exception_ends_the_call)
{
    weft_ctx *ctx = cancelled_ctx();
    try {
        weft_posix_call(ctx, throw_an_error, nullptr);
        FAIL("nothing was thrown");
    } catch (const std::runtime_error &) {
        EXPECT_OK(usleep(100));
    }
    weft_ctx_free(ctx);
}
