/* A system that lacks something for good: a recent kernel, memory, threads or a prompt resolver. */
#include "support/actor.h"

#include <netdb.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { ADVICE_GUARD_INSTALL = 102 };

static atomic_bool old_kernel, out_of_mappings, out_of_memory, out_of_threads, threads_start_slowly, resolver_stalls;
static atomic_int refusals, stalled_look_ups;

__typeof__(madvise) __real_madvise, __wrap_madvise;
__typeof__(mprotect) __real_mprotect, __wrap_mprotect;
__typeof__(mmap) __real_mmap, __wrap_mmap;
__typeof__(pthread_create) __real_pthread_create, __wrap_pthread_create;
__typeof__(getaddrinfo) __real_getaddrinfo, __wrap_getaddrinfo;

static int refuse(int error)
{
    refusals++;
    errno = error;
    return -1;
}

int __wrap_madvise(void *at, size_t size, int advice)
{
    return old_kernel && advice == ADVICE_GUARD_INSTALL ? refuse(EINVAL) : __real_madvise(at, size, advice);
}

int __wrap_mprotect(void *at, size_t size, int access)
{
    return out_of_mappings ? refuse(ENOMEM) : __real_mprotect(at, size, access);
}

void *__wrap_mmap(void *at, size_t size, int access, int flags, int fd, off_t offset)
{
    return out_of_memory && refuse(ENOMEM) ? MAP_FAILED : __real_mmap(at, size, access, flags, fd, offset);
}

int __wrap_pthread_create(pthread_t *id, const pthread_attr_t *how, void *(*run)(void *), void *arg)
{
    int error = out_of_threads && refuse(EAGAIN) ? EAGAIN : __real_pthread_create(id, how, run, arg);
    if (threads_start_slowly)
        usleep(5000);
    return error;
}

/* No name gets past this to the system's resolver. */
int __wrap_getaddrinfo(const char *name, const char *port, const struct addrinfo *hints, struct addrinfo **found)
{
    if (hints && hints->ai_flags & AI_NUMERICHOST)
        return __real_getaddrinfo(name, port, hints, found);
    stalled_look_ups++;
    while (resolver_stalls)
        usleep(1000);
    return strcmp(name, "flaky.test") == 0 ? EAI_AGAIN : EAI_NONAME;
}

static weft_waitgroup gate;

static void park_fibers(int count)
{
    close_gate(&gate);
    for (int i = 0; i < count; i++)
        EXPECT_OK(weft_go(NULL, wait_at_gate, &gate));
    EVENTUALLY(stats_now().stacks >= (size_t)count);
}

static void overflow(void)
{
    weft_run(NULL, overflow_stack, NULL);
}

SINGLE_TEST(old_kernel_guards_with_mprotect)
{
    old_kernel = true;
    struct ending ending = run_in_child(overflow);
    EXPECT_CONTAINS(ending.errors, "stack overflow");
    EXPECT_EQ(ending.signal, SIGSEGV);

    park_fibers(100);
    EXPECT_GT(refusals, 0);
    EXPECT_EQ(stats_now().unguarded_stacks, 0);
    weft_waitgroup_done(&gate);
}

SINGLE_TEST(stacks_without_guards_show_in_the_statistics)
{
    old_kernel = out_of_mappings = true;
    park_fibers(100);
    EVENTUALLY(stats_now().unguarded_stacks >= 100);
    weft_waitgroup_done(&gate);
}

SINGLE_TEST(old_kernel_has_more_stacks_than_mappings)
{
    enum { COUNT = 34000 };
    if (scaled(COUNT) != COUNT)
        skip_test("too many fibers for this build");
    old_kernel = true;
    park_fibers(COUNT);
    EXPECT_LT(stats_now().unguarded_stacks, COUNT / 2);
    /* A thread needs mappings, so this shows that the program has some left. */
    EXPECT_OK(join(on_thread(NULL, do_nothing, NULL)));
    weft_waitgroup_done(&gate);
}

__attribute__((noinline, no_sanitize_address)) static void scribble(size_t size)
{
    volatile char *bytes = __builtin_alloca(size);
    for (size_t i = 0; i < size; i++)
        bytes[i] = 1;
}

TASK(overflow_a_little_and_wait)
{
    scribble(257 << 10);
    return weft_sleep(NULL, WEFT_MS);
}

static void overflow_without_a_guard(void)
{
    old_kernel = out_of_mappings = true;
    weft_run_with(NULL, overflow_a_little_and_wait, NULL, &(weft_task_options){.stack_size = 256 << 10});
}

SINGLE_TEST(canary_catches_an_overflow)
{
    struct ending ending = run_in_child(overflow_without_a_guard);
    EXPECT_CONTAINS(ending.errors, "stack overflow");
    EXPECT_EQ(ending.signal, SIGSEGV);
}

static atomic_int calls;

static void start_a_task_that_gets_no_stack(void)
{
    EXPECT_OK(weft_run(NULL, do_nothing, NULL));
    out_of_memory = true;
    EXPECT_OK(weft_go_with(NULL, count_call, &calls, &(weft_task_options){.stack_size = 8 << 20}));
}

THREAD_TEST(task_without_a_stack_stays_queued)
{
    start_a_task_that_gets_no_stack();
    EVENTUALLY(refusals >= 3);
    EXPECT_EQ(calls, 0);
    out_of_memory = false;
    EVENTUALLY(calls == 1);
}

static void wait_for_a_stack_in_vain(void)
{
    start_a_task_that_gets_no_stack();
    sleep(50);
}

TASK(block_for_ever)
{
    return pause();
}

static void wait_for_a_thread_in_vain(void)
{
    EXPECT_OK(weft_run(NULL, do_nothing, NULL));
    out_of_threads = true;
    for (int i = 0; i < 10; i++)
        EXPECT_OK(weft_go(NULL, block_for_ever, NULL));
    sleep(50);
}

/* These two take the runtime's ten seconds of patience, so only plain builds run them. */
SINGLE_TEST(lasting_lack_of_stacks_aborts)
{
    if (scaled(10) != 10)
        skip_test("too slow for every build");
    expect_abort(wait_for_a_stack_in_vain, "no stack");
}

SINGLE_TEST(lasting_lack_of_threads_aborts)
{
    if (scaled(10) != 10)
        skip_test("too slow for every build");
    expect_abort(wait_for_a_thread_in_vain, "cannot start a thread");
}

TASK(dial)
{
    weft_socket *socket;
    return weft_socket_dial(ctx, arg, &socket);
}

TEST(failed_look_ups_are_told_apart)
{
    EXPECT_EQ(dial(NULL, "missing.test:80"), WEFT_ENOHOST);
    EXPECT_EQ(dial(NULL, "flaky.test:80"), -EAGAIN);
}

THREAD_TEST(slow_look_up_stalls_nobody_and_can_be_cancelled)
{
    resolver_stalls = true;
    weft_ctx *ctx = weft_ctx_new(NULL);
    actor *diallers[4];
    for (int i = 0; i < 4; i++)
        diallers[i] = on_either(i, ctx, dial, "missing.test:80");
    EVENTUALLY(stalled_look_ups == 4);
    EXPECT_OK(weft_run(NULL, do_nothing, NULL));
    weft_ctx_cancel(ctx, 0);
    for (int i = 0; i < 4; i++)
        EXPECT_EQ(join(diallers[i]), WEFT_ECANCELED);
    weft_ctx_free(ctx);
    resolver_stalls = false;
}

/* The keeper asks for its first statistics before the start is over. */
SINGLE_TEST(shutdown_can_follow_a_slow_start_under_schedtrace)
{
    threads_start_slowly = true;
    EXPECT_OK(setenv("WEFT_DEBUG", "schedtrace=1000", 1));
    for (int i = 0; i < 10; i++) {
        EXPECT_EQ(weft_procs(), 2);
        EXPECT_OK(weft_shutdown(NULL));
    }
}
