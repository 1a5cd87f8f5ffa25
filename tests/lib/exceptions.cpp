/* The C++ runtime keeps the exceptions in flight for each thread, and a fiber takes its own along. */
#include "support/actor.h"

#include <atomic>
#include <exception>

static std::atomic<int> numbers;

static void wait_and_mingle()
{
    weft_yield();
    EXPECT_OK(weft_sleep(nullptr, 50 * WEFT_US));
}

TASK(throw_after_a_wait)
{
    int mine = ++numbers;
    try {
        wait_and_mingle();
        throw int{mine};
    } catch (int caught) {
        return caught - mine;
    }
}

THREAD_TEST(try_block_spans_a_wait)
{
    run_crowd(30, throw_after_a_wait, nullptr);
}

TASK(wait_while_handling)
{
    int mine = ++numbers;
    EXPECT(!std::current_exception());
    try {
        try {
            throw int{mine};
        } catch (const int &caught) {
            wait_and_mingle();
            EXPECT_EQ(caught, mine);
            throw;
        }
    } catch (const int &again) {
        wait_and_mingle();
        EXPECT_EQ(again, mine);
    }
    EXPECT(!std::current_exception());
    return 0;
}

THREAD_TEST(catch_block_spans_a_wait)
{
    run_crowd(30, wait_while_handling, nullptr);
}

struct waits_when_destroyed {
    ~waits_when_destroyed()
    {
        wait_and_mingle();
        EXPECT_EQ(std::uncaught_exceptions(), 1);
    }
};

TASK(wait_while_unwinding)
{
    int mine = ++numbers;
    EXPECT_EQ(std::uncaught_exceptions(), 0);
    try {
        waits_when_destroyed guard;
        throw int{mine};
    } catch (int caught) {
        EXPECT_EQ(std::uncaught_exceptions(), 0);
        return caught - mine;
    }
}

THREAD_TEST(destructor_waits_during_unwinding)
{
    run_crowd(30, wait_while_unwinding, nullptr);
}

TASK(throw_and_never_catch)
{
    throw 1;
}

DEATH_TEST(exception_that_leaves_a_task_terminates, "terminate")
{
    weft_run(nullptr, throw_and_never_catch, nullptr);
}
