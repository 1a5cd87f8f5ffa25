/* Guards, faults, and the memory of stacks. */
#include "support/actor.h"

#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static void overflow_a_small_stack(void)
{
    weft_run_with(NULL, overflow_stack, NULL, &(weft_task_options){.name = "too deep", .stack_size = 512 << 10});
}

THREAD_TEST(overflow_is_explained_and_dies_of_the_fault)
{
    struct ending ending = run_in_child(overflow_a_small_stack);
    EXPECT_CONTAINS(ending.errors, "stack overflow");
    EXPECT_CONTAINS(ending.errors, "too deep");
    EXPECT_CONTAINS(ending.errors, "512 KiB");
    EXPECT_CONTAINS(ending.errors, "stack_size");
    EXPECT_EQ(ending.signal, SIGSEGV);
}

/* It only reads, so that whatever lies below the stack comes to no harm. This file is built without stack probes. */
__attribute__((no_sanitize("address", "thread"))) static int read_a_huge_array(weft_ctx *ctx, void *arg)
{
    (void)ctx;
    (void)arg;
    char array[1 << 30];
    volatile char *volatile bytes = array;
    for (size_t i = 0; i < sizeof array; i += 4096)
        (void)bytes[i];
    return 0;
}

static void step_over_the_guard(void)
{
    EXPECT(signal(SIGSEGV, SIG_DFL) != SIG_ERR);
    weft_run(NULL, read_a_huge_array, NULL);
}

SINGLE_TEST(frame_larger_than_the_guard_is_explained_too)
{
    struct ending ending = run_in_child(step_over_the_guard);
    EXPECT_CONTAINS(ending.errors, "stack overflow");
    EXPECT_EQ(ending.signal, SIGSEGV);
}

static volatile char *forbidden;

TASK(touch_forbidden_memory)
{
    *forbidden = 1;
    return 0;
}

static void fault_with(struct sigaction earlier)
{
    forbidden = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    EXPECT_OK(sigaction(SIGSEGV, &earlier, NULL));
    weft_run(NULL, touch_forbidden_memory, NULL);
}

static void exit_with_nine(int number, siginfo_t *info, void *context)
{
    (void)context;
    _exit(number == SIGSEGV && info->si_addr == forbidden ? 9 : 1);
}

static void fault_with_a_handler(void)
{
    fault_with((struct sigaction){.sa_sigaction = exit_with_nine, .sa_flags = SA_SIGINFO});
}

static void fault_without_a_handler(void)
{
    fault_with((struct sigaction){.sa_handler = SIG_DFL});
}

SINGLE_TEST(other_faults_go_where_they_went_before)
{
    struct ending ending = run_in_child(fault_with_a_handler);
    EXPECT_EQ(ending.status, 9);
    EXPECT_STR(ending.errors, "");
    ending = run_in_child(fault_without_a_handler);
    EXPECT_EQ(ending.signal, SIGSEGV);
    EXPECT(!strstr(ending.errors, "stack overflow"));
}

static weft_waitgroup gate, parked;

TASK(park)
{
    weft_waitgroup_done(&parked);
    return weft_waitgroup_wait(NULL, &gate);
}

/* More than fit if each guard is a mapping of its own. */
SINGLE_TEST(many_fibers_park_in_little_memory_and_give_it_back)
{
    enum { COUNT = 40000 };
    if (scaled(COUNT) != COUNT || sysconf(_SC_PAGESIZE) != 4096)
        skip_test("the figures hold for plain builds with 4 KiB pages");
    EXPECT_OK(weft_run(NULL, do_nothing, NULL));
    long before = resident_bytes();
    close_gate(&gate);
    weft_waitgroup_add(&parked, COUNT);
    for (int i = 0; i < COUNT; i++)
        EXPECT_OK(weft_go(NULL, park, NULL));
    EXPECT_OK(weft_waitgroup_wait(NULL, &parked));
    EXPECT_GE(stats_now().stacks, COUNT);
    EXPECT_LE((resident_bytes() - before) / COUNT, 5120);
    weft_waitgroup_done(&gate);
    EVENTUALLY(resident_bytes() - before < COUNT * 4096 / 10);
}

SINGLE_TEST(queued_task_costs_at_most_160_bytes)
{
    enum { COUNT = 100000 };
    if (scaled(COUNT) != COUNT)
        skip_test("the figure holds for plain builds");
    close_gate(&gate);
    weft_pool *pool = weft_pool_new(&(weft_pool_options){.workers = 1, .queue = SIZE_MAX});
    EXPECT_OK(weft_run(NULL, do_nothing, NULL));
    long before = resident_bytes();
    for (int i = 0; i < COUNT; i++)
        EXPECT_OK(weft_pool_submit(NULL, pool, wait_at_gate, &gate));
    EXPECT_LE((resident_bytes() - before) / COUNT, 160);
    weft_waitgroup_done(&gate);
    weft_pool_free(pool);
}
