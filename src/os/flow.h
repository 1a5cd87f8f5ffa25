/* A flow is a stack and the registers saved on it. Switching between flows tells the sanitizers what is going on. */
#ifndef WEFT_OS_FLOW_H
#define WEFT_OS_FLOW_H

#include "os/cpu.h"
#include <stddef.h>

#if defined(__SANITIZE_THREAD__)
#define WEFT__TSAN 1
#elif defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define WEFT__TSAN 1
#endif
#endif

#ifdef WEFT__TSAN
#include <sanitizer/tsan_interface.h>
#endif

typedef struct weft__flow {
    void *sp; /* valid while the flow is not running */
    char *low;
    size_t size;
    void *asan_fake_stack;
    void *tsan_fiber;
    unsigned valgrind_id;
} weft__flow;

void weft__swap_stacks(void **save, void *load) WEFT__HIDDEN;
void *weft__first_frame(void *top, void (*entry)(void *), void *arg) WEFT__HIDDEN;

/* Weak, so that a program built with AddressSanitizer can use a library that was not. */
/* NOLINTBEGIN(bugprone-reserved-identifier) */
void __sanitizer_start_switch_fiber(void **fake_stack, const void *low, size_t size) __attribute__((weak));
void __sanitizer_finish_switch_fiber(void *fake_stack, const void **low, size_t *size) __attribute__((weak));
/* NOLINTEND(bugprone-reserved-identifier) */

/* Prepares `entry(arg)` to run on the given stack. It must call weft__flow_arrive() first, and never return. */
void weft__flow_create(weft__flow *flow, char *low, size_t size, void (*entry)(void *), void *arg);

/* Describes the calling thread's own stack. */
void weft__flow_adopt_thread(weft__flow *flow);

/* Forgets a created flow that is not running. */
void weft__flow_destroy(weft__flow *flow);

WEFT__INLINE void weft__flow_arrive(weft__flow *flow)
{
    if (weft__unlikely(__sanitizer_finish_switch_fiber))
        __sanitizer_finish_switch_fiber(flow->asan_fake_stack, NULL, NULL);
}

WEFT__INLINE void weft__flow_switch(weft__flow *from, weft__flow *to)
{
    void *sp = to->sp;
    if (weft__unlikely(__sanitizer_start_switch_fiber))
        __sanitizer_start_switch_fiber(&from->asan_fake_stack, to->low, to->size);
#ifdef WEFT__TSAN
    __tsan_switch_to_fiber(to->tsan_fiber, 0);
#endif
    weft__swap_stacks(&from->sp, sp);
    weft__flow_arrive(from);
}

#endif
