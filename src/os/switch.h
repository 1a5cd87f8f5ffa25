/* Switching from one coroutine to another, and telling the sanitizers and Valgrind about it. */
#ifndef WEFT_OS_SWITCH_H
#define WEFT_OS_SWITCH_H

#include "os/coroutine.h"
#include "os/cpu.h"
#include "os/race.h"
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef WEFT__TSAN
#include <sanitizer/tsan_interface.h>
#endif

void weft__swap_stacks(void **save, void *load, _Atomic bool *in_use) WEFT__HIDDEN;
void *weft__first_frame(void *top, void (*entry)(void *), void *arg) WEFT__HIDDEN;

/* Returns `function(a, b, c)`, but comes back by a jump and not by a return. Use it as the last act of a public
 * function, for a `function` that is sure to switch. After a switch the CPU mispredicts a return, because it expects
 * the other fiber's caller. It can learn where a jump goes. */
#ifdef __x86_64__
int weft__call_and_jump_back(void *a, void *b, void *c, int (*function)(void *, void *, void *)) WEFT__HIDDEN;
extern const char weft__jump_back[] WEFT__HIDDEN;
#define WEFT__JUMP_BACK_ADDRESS ((uintptr_t)weft__jump_back) /* to which `function` returns */
#else
#define weft__call_and_jump_back(a, b, c, function) (function)(a, b, c)
#define WEFT__JUMP_BACK_ADDRESS ((uintptr_t)0)
#endif

/* Weak, so that a program built with AddressSanitizer can use a library that was not. */
/* NOLINTBEGIN(bugprone-reserved-identifier) */
void __sanitizer_start_switch_fiber(void **fake_stack, const void *low, size_t size) __attribute__((weak));
void __sanitizer_finish_switch_fiber(void *fake_stack, const void **low, size_t *size) __attribute__((weak));
/* NOLINTEND(bugprone-reserved-identifier) */

/* Prepares `entry(arg)` to run on the given stack. It must call weft__finish_switch() first, and never return. */
void weft__coroutine_create(weft__coroutine *coroutine, char *low, size_t size, void (*entry)(void *), void *arg);

/* Describes the calling thread's own stack. */
void weft__coroutine_adopt_thread(weft__coroutine *coroutine);

/* Forgets a created coroutine that is not running. */
void weft__coroutine_destroy(weft__coroutine *coroutine);

WEFT__INLINE void weft__finish_switch(weft__coroutine *coroutine)
{
    if (weft__unlikely(__sanitizer_finish_switch_fiber))
        __sanitizer_finish_switch_fiber(coroutine->asan_fake_stack, NULL, NULL);
}

/* Whether the program has a sanitizer that the switch must call. */
extern bool weft__switches_sanitized WEFT__HIDDEN;

void weft__switch_sanitized(weft__coroutine *from, weft__coroutine *to, _Atomic bool *in_use) WEFT__COLD;

/* Saves the running coroutine in `from`, and continues `to`. It clears `*in_use` once it is off the stack of `from`.
 * That store is a release, which pairs with is_free() in sched/fiber.c. Nothing follows the swap, so a caller that ends
 * with this needs no stack frame of its own. */
WEFT__INLINE void weft__switch(weft__coroutine *from, weft__coroutine *to, _Atomic bool *in_use)
{
    if (weft__unlikely(weft__switches_sanitized)) {
        weft__switch_sanitized(from, to, in_use);
        return;
    }
    void *sp = to->sp;
#ifdef WEFT__TSAN
    void *tsan_fiber = to->tsan_fiber;
    __tsan_release((void *)in_use);
    __tsan_switch_to_fiber(tsan_fiber, 0);
#endif
    weft__swap_stacks(&from->sp, sp, in_use);
}

#endif
