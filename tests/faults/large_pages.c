/* A kernel with pages of 64 KiB, as some arm64 systems have: it maps whole pages, and refuses to guard part of one. */
#include "support/actor.h"

#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PAGE = 64 << 10, FIBERS = 10 };

static atomic_int partial_pages;

__typeof__(getpagesize) __wrap_getpagesize;
__typeof__(mmap) __real_mmap, __wrap_mmap;
__typeof__(mprotect) __real_mprotect, __wrap_mprotect;
__typeof__(madvise) __real_madvise, __wrap_madvise;

int __wrap_getpagesize(void)
{
    return PAGE;
}

void *__wrap_mmap(void *at, size_t size, int access, int flags, int fd, off_t offset)
{
    if (!(flags & MAP_STACK))
        return __real_mmap(at, size, access, flags, fd, offset);
    char *wide = __real_mmap(at, size + PAGE, access, flags, fd, offset);
    return wide == MAP_FAILED ? wide : wide + -(uintptr_t)wide % PAGE;
}

static bool is_refused(const void *at, size_t size)
{
    bool partial = (uintptr_t)at % PAGE || size % PAGE;
    partial_pages += partial;
    errno = partial ? EINVAL : errno;
    return partial;
}

int __wrap_mprotect(void *at, size_t size, int access)
{
    return is_refused(at, size) ? -1 : __real_mprotect(at, size, access);
}

int __wrap_madvise(void *at, size_t size, int advice)
{
    return advice != MADV_HUGEPAGE && is_refused(at, size) ? -1 : __real_madvise(at, size, advice);
}

static weft_waitgroup gate;

static atomic_int started;

TASK(start_and_wait)
{
    started++;
    return wait_at_gate(ctx, arg);
}

static void park_fibers(size_t stack_size)
{
    started = 0;
    for (int i = 0; i < FIBERS; i++)
        EXPECT_OK(weft_go_with(NULL, start_and_wait, &gate, &(weft_task_options){.stack_size = stack_size}));
    EVENTUALLY(started == FIBERS);
}

SINGLE_TEST(stacks_of_every_size_have_guards)
{
    close_gate(&gate);
    for (size_t size = 16 << 10; size <= 1 << 20; size *= 2)
        park_fibers(size);
    EXPECT_EQ(stats_now().unguarded_stacks, 0);
    weft_waitgroup_done(&gate);
    EXPECT_OK(weft_shutdown(NULL));
    EXPECT_EQ(partial_pages, 0);
}

static void overflow_beside_others(void)
{
    close_gate(&gate);
    park_fibers(16 << 10);
    weft_run_with(NULL, overflow_stack, NULL, &(weft_task_options){.stack_size = 16 << 10});
}

SINGLE_TEST(the_smallest_stack_is_a_page_and_its_overflow_is_reported)
{
    struct ending ending = run_in_child(overflow_beside_others);
    EXPECT_CONTAINS(ending.errors, "whose stack is 64 KiB");
    EXPECT_EQ(ending.signal, SIGSEGV);
}
