/* Cases that end in each possible way, for test_runner.py. */
#include "support/test.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

TEST(passes)
{
    EXPECT_EQ(1 + 1, 2);
}

TEST(skips)
{
    skip_test("as asked");
}

TEST(fails_with_its_output_closed)
{
    close(STDOUT_FILENO);
    close(STDERR_FILENO);
    EXPECT_EQ(1 + 1, 3);
}

static void fail(void)
{
    FAIL("in the child");
}

THREAD_TEST(fails_in_a_child)
{
    run_in_child(fail);
}

TEST(fails_only_on_a_fiber)
{
    EXPECT_EQ(weft_fiber_count(), 0);
}

TEST(fails_in_simulation)
{
    EXPECT(!is_simulated());
}

THREAD_TEST(is_killed)
{
    raise(SIGKILL);
}

THREAD_TEST(exits)
{
    exit(3);
}

THREAD_TEST(leaves_a_process)
{
    if (fork() == 0)
        pause();
}
