/* Reports give C++ functions the names that their authors wrote. */
#include "support/actor.h"

#include <csignal>
#include <cstdlib>

namespace shop
{

static volatile bool goes_on = true;

/* The deepest frames are malloc's, so the overflow comes while that holds its lock. */
template <class T> __attribute__((noinline)) T descend(T depth)
{
    void *volatile block = std::malloc(2000);
    std::free(block);
    volatile T below = goes_on ? descend(depth + 1) : 0;
    return below;
}

__attribute__((noinline)) static int refuse(const char *reason)
{
    if (goes_on)
        weft_panic("%s", reason);
    return 0;
}

} // namespace shop

TASK(recurse)
{
    return static_cast<int>(shop::descend(0L));
}

static void overflow()
{
    weft_run(nullptr, recurse, nullptr);
}

SINGLE_TEST(in_an_overflow)
{
    struct ending ending = run_in_child(overflow);
    EXPECT_CONTAINS(ending.errors, "stack overflow");
#ifndef __SANITIZE_THREAD__ /* there all threads share malloc's lock, so the report may have no stack */
    EXPECT_CONTAINS(ending.errors, "long shop::descend<long>(long)");
#endif
    EXPECT_EQ(ending.signal, SIGSEGV);
}

TASK(give_up)
{
    return shop::refuse(weft_task_name()) + 1;
}

static void panic()
{
    weft_run(nullptr, give_up, nullptr);
}

SINGLE_TEST(in_a_panic)
{
    EXPECT_CONTAINS(run_in_child(panic).errors, "shop::refuse(char const*)");
}
