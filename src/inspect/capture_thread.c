/* Finding the stack of a fiber that is on a thread: running, preempted, or in a system call. */
#include "inspect/capture.h"
#include "os/clock.h"
#include "os/file.h"
#include "sched/preempt.h"
#include "sched/runtime.h"
#include "sched/sched.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#define PATIENCE (50 * WEFT_MS) /* for a running thread's preemption timer, which needs a kernel tick */

enum { DEEPEST_LOCK_FRAME = 4 }; /* libc's helpers lie above the call that the user made */

typedef struct system_call {
    long number;
    const void *first_argument;
} system_call;

bool weft__copy_if_mapped(void *to, const void *from, size_t size)
{
    struct iovec local = {to, size}, remote = {(void *)from, size};
    return syscall(SYS_process_vm_readv, (long)gettid(), &local, 1L, &remote, 1L, 0L) == (long)size;
}

/* A signal could end the system call with EINTR, so ask the kernel where the thread is: "number arguments... sp pc".
 * That leaves out the frame pointer, and the stack ends early where unwinding needs it. */
static bool where_blocked(const weft__thread *thread, weft__registers *at, system_call *call)
{
    char path[48], text[256];
    (void)snprintf(path, sizeof path, "/proc/self/task/%d/syscall", thread->id);
    char *pc = weft__read_file(path, text, sizeof text) ? strrchr(text, ' ') : NULL;
    if (!pc)
        return false;
    char *arguments;
    call->number = strtol(text, &arguments, 10);
    call->first_argument = (void *)strtoull(arguments, NULL, 16); /* NOLINT(performance-no-int-to-ptr) */
    *pc = '\0';
    const char *sp = strrchr(text, ' ');
    *at = (weft__registers){.pc = strtoull(pc + 1, NULL, 16) - 1, .sp = sp ? strtoull(sp, NULL, 16) : 0};
    return true;
}

static bool is_within(weft__snapshot *snapshot, const weft__raw_entry *seen, const char *part_of_name)
{
    for (size_t i = 0; i < seen->depth && i < DEEPEST_LOCK_FRAME; i++) {
        const char *name = weft__symbol_at(snapshot->map, seen->frames[i]).name;
        if (name && strstr(name, part_of_name))
            return true;
    }
    return false;
}

/* glibc waits on a mutex's first word, and notes the owner beside it. */
static void note_pthread_holder(weft__snapshot_entry *blocked, const void *futex)
{
    blocked->object = futex;
#ifdef __GLIBC__
    pthread_mutex_t mutex;
    if (!weft__copy_if_mapped(&mutex, futex, sizeof mutex) || mutex.__data.__owner <= 0)
        return;
    blocked->holding_thread = mutex.__data.__owner;
    for (weft__thread *thread = weft__threads(); thread; thread = thread->older) {
        const weft__fiber *fiber = thread->id == blocked->holding_thread ? weft__load_relaxed(&thread->fiber) : NULL;
        if (fiber)
            blocked->holding_fiber = weft__racy_load((uintptr_t)&fiber->id);
    }
#endif
}

static void classify(weft__snapshot *snapshot, weft__raw_entry *seen, system_call call)
{
    if (call.number == SYS_nanosleep || call.number == SYS_clock_nanosleep)
        seen->entry.reason = WEFT__FOR_TIME;
    if (call.number != SYS_futex)
        return;
    bool in_mutex = is_within(snapshot, seen, "pthread_mutex_");
    if (in_mutex || is_within(snapshot, seen, "pthread_rwlock_"))
        seen->entry.activity = WEFT__IN_PTHREAD_LOCK;
    if (in_mutex)
        note_pthread_holder(&seen->entry, call.first_argument);
}

void weft__capture_thread(weft__snapshot *snapshot, weft__thread *thread, const weft__fiber *fiber,
                          weft__raw_entry *seen)
{
    weft__thread_state state = thread->state;
    if (state == WEFT__HELD || state == WEFT__RETURNING)
        seen->entry.activity = state == WEFT__HELD ? WEFT__PREEMPTED : WEFT__RUNNABLE;
    thread->pause_requested = true;
    weft__registers at = {0};
    system_call call = {0};
    for (weft_time give_up = weft__clock() + PATIENCE;; weft__thread_sleep(PATIENCE / 100)) {
        /* In this order, since a paused thread is in a system call too. */
        bool blocked = where_blocked(thread, &at, &call);
        if (thread->paused) {
            weft__racy_copy(&at, &thread->paused_at, sizeof at);
            break;
        }
        if (blocked) {
            if (state == WEFT__AWAKE && !weft__is_inside(thread))
                seen->entry.activity = WEFT__BLOCKED;
            break;
        }
        if (weft__config.no_preemption || weft__load_relaxed(&thread->fiber) != seen->entry.fiber ||
            weft__clock() > give_up)
            break;
        weft__enter();
        weft__arm_preempt_timer(thread);
        weft__leave();
    }
    if (at.pc && at.sp - (uintptr_t)fiber->stack.low < fiber->coroutine.size)
        weft__capture_stack(snapshot, seen, at, fiber);
    thread->pause_requested = false;
    if (seen->entry.activity == WEFT__BLOCKED)
        classify(snapshot, seen, call);
}
