/* LeakSanitizer looks for pointers on the stack that each thread is on, and never in plain mappings such as the other
 * stacks and the run queues. Just before it looks, their live parts are copied into one region that it is told about.
 * Whole stacks would hide real leaks behind stale pointers, and it reads /proc/self/maps again for every region. */
#include "inspect/leak_sanitizer.h"
#include "os/memory.h"
#include "sched/sched.h"
#include <stdlib.h>
#include <unistd.h>

/* NOLINTBEGIN(bugprone-reserved-identifier) */
void __lsan_register_root_region(const void *start, size_t size) __attribute__((weak));
void __lsan_ignore_object(const void *block) __attribute__((weak));
void *__asan_addr_is_in_fake_stack(void *fake_stack, void *address, void **start, void **end) __attribute__((weak));
int __sanitizer_install_malloc_and_free_hooks(void (*on_malloc)(const volatile void *block, size_t size),
                                              void (*on_free)(const volatile void *block)) __attribute__((weak));
/* NOLINTEND(bugprone-reserved-identifier) */

#define MAX_WORDS ((size_t)1 << 32) /* only address space, until it is written */

enum { MAX_TRIES = 200 }; /* milliseconds that an exit waits for running fibers to stop */

typedef struct roots {
    uintptr_t *words;
    size_t count;
} roots;

static pid_t own_process;
static weft__thread *_Atomic exiting_thread;

static void add_range(roots *found, const void *start, const void *end)
{
    for (uintptr_t at = (uintptr_t)start; at < (uintptr_t)end && found->count < MAX_WORDS; at += sizeof at)
        found->words[found->count++] = weft__racy_load(at);
}

/* With detect_stack_use_after_return, local variables lie in frames elsewhere, to which the real stack points. */
static void add_coroutine(roots *found, const weft__coroutine *coroutine)
{
    const char *sp = coroutine->sp;
    if (sp < coroutine->low || sp >= coroutine->low + coroutine->size)
        return;
    size_t first = found->count;
    add_range(found, sp, coroutine->low + coroutine->size);
    for (size_t i = first, last = found->count; coroutine->asan_fake_stack && i < last; i++) {
        void *start, *end;
        /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
        if (__asan_addr_is_in_fake_stack(coroutine->asan_fake_stack, (void *)found->words[i], &start, &end))
            add_range(found, start, end);
    }
}

static void add_fiber(const weft__stack *stack, void *found)
{
    weft__fiber *fiber = weft__fiber_on(stack);
    if (fiber->finished || fiber->coroutine.low != stack->low)
        return;
    add_range(found, fiber, fiber + 1);
    if (fiber == weft__current_fiber())
        add_range(found, __builtin_frame_address(0), fiber);
    else
        add_coroutine(found, &fiber->coroutine);
}

static void lock_and_add_tasks(weft__run_queue *queue, roots *found)
{
    weft__enter_and_lock(&queue->lock);
    for (size_t i = 0; i < queue->task_count; i++)
        add_range(found, weft__run_queue_slot(queue, i), weft__run_queue_slot(queue, i) + 1);
}

static void unlock(weft__run_queue *queue, roots *found)
{
    (void)found;
    weft__unlock_and_leave(&queue->lock);
}

/* By address, which is the order of their locks. */
static void each_queue(int procs, void (*visit)(weft__run_queue *queue, roots *found), roots *found)
{
    bool global_first = (uintptr_t)&weft__sched < (uintptr_t)weft__procs;
    if (global_first)
        visit(&weft__sched.global, found);
    for (int i = 0; i < procs; i++)
        visit(&weft__procs[i].queue, found);
    if (!global_first)
        visit(&weft__sched.global, found);
}

/* Fibers run on after the copy is made. The exiting thread is left out, since it allocates while it holds the
 * sanitizer's lock. */
static void excuse_late_block(const volatile void *block, size_t size)
{
    (void)size;
    if (weft__self() && weft__self() != exiting_thread)
        __lsan_ignore_object((const void *)block);
}

static void ignore_free(const volatile void *block)
{
    (void)block;
}

/* Newer sanitizers abort on an empty one. */
static void show_region(const void *start, size_t size)
{
    if (size)
        __lsan_register_root_region(start, size);
}

/* A fiber that stops between the copy and the check is in neither, so each gets a moment to stop first. Of one that
 * does not, the whole stack counts; and its thread's, which holds its registers while it is preempted. */
static void show_running_fibers(void)
{
    int tries = 0;
    for (weft__thread *thread = weft__threads(); thread; thread = thread->older) {
        if (thread == exiting_thread)
            continue;
        for (; thread->fiber && tries < MAX_TRIES; tries++)
            nanosleep(&(struct timespec){.tv_nsec = WEFT_MS}, NULL);
        const weft__fiber *fiber = thread->fiber;
        if (fiber) {
            show_region(fiber->coroutine.low, fiber->coroutine.size);
            show_region(thread->scheduler.low, thread->scheduler.size);
        }
    }
}

static void show_roots(void)
{
    /* A forked child may have inherited locks that nobody will release. */
    roots found = {getpid() == own_process ? weft__map_sparse(MAX_WORDS * sizeof(uintptr_t)) : NULL, 0};
    if (!found.words)
        return;
    exiting_thread = weft__self();
    __sanitizer_install_malloc_and_free_hooks(excuse_late_block, ignore_free);

    weft__stacks_freeze();
    show_running_fibers();
    int procs = weft__sched.procs_used;
    each_queue(procs, lock_and_add_tasks, &found);
    weft__stacks_each(add_fiber, &found);
    each_queue(procs, unlock, &found);
    weft__stacks_unfreeze();

    show_region(found.words, found.count * sizeof(uintptr_t));
}

/* The sanitizer's own handler was added earlier, and so runs later. */
static void add_exit_handler(void)
{
    own_process = getpid();
    (void)atexit(show_roots);
}

void weft__show_roots_at_exit(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (__lsan_register_root_region)
        pthread_once(&once, add_exit_handler);
}
