#include "os/switch.h"
#include "os/valgrind.h"

/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
void __asan_unpoison_memory_region(const volatile void *address, size_t size) __attribute__((weak));

bool weft__switches_sanitized;

/* Ahead of the program's constructors, which may start tasks. */
__attribute__((constructor(101))) static void look_for_sanitizers(void)
{
    weft__switches_sanitized = __sanitizer_start_switch_fiber || weft__tsan_active();
}

void weft__coroutine_create(weft__coroutine *coroutine, char *low, size_t size, void (*entry)(void *), void *arg)
{
    *coroutine = (weft__coroutine){.sp = weft__first_frame(low + size, entry, arg), .low = low, .size = size};
    coroutine->valgrind_id = VALGRIND_STACK_REGISTER(low, low + size);
#ifdef WEFT__TSAN
    coroutine->tsan_fiber = __tsan_create_fiber(0);
#endif
}

void weft__switch_sanitized(weft__coroutine *from, weft__coroutine *to, _Atomic bool *in_use)
{
    if (weft__tsan_active())
        weft__race_switch_to(to);
    else
        __sanitizer_start_switch_fiber(&from->asan_fake_stack, to->low, to->size);
    weft__swap_stacks(&from->sp, to->sp, in_use);
    weft__finish_switch(from);
}

/* The two functions below need the bounds of the running stack, and to free another stack's fake frames.
 * AddressSanitizer has no call for either, but it does both for a switch that is announced and not made: it reports the
 * bounds of the stack that is left, and frees that stack's fake frames if given nowhere to save them. */
static void pretend_to_visit(void *fake_stack, const void **own_low, size_t *own_size)
{
    void *own_fake_stack = NULL;
    __sanitizer_start_switch_fiber(&own_fake_stack, NULL, 0);
    __sanitizer_finish_switch_fiber(fake_stack, own_low, own_size);
    __sanitizer_start_switch_fiber(NULL, *own_low, *own_size);
    __sanitizer_finish_switch_fiber(own_fake_stack, NULL, NULL);
}

void weft__coroutine_adopt_thread(weft__coroutine *coroutine)
{
    *coroutine = (weft__coroutine){0};
    if (__sanitizer_start_switch_fiber)
        pretend_to_visit(NULL, (const void **)&coroutine->low, &coroutine->size);
#ifdef WEFT__TSAN
    coroutine->tsan_fiber = __tsan_get_current_fiber();
#endif
}

void weft__coroutine_destroy(weft__coroutine *coroutine)
{
    VALGRIND_STACK_DEREGISTER(coroutine->valgrind_id);
    WEFT__IF_TSAN(weft__race_abandon(coroutine));
    if (__asan_unpoison_memory_region)
        __asan_unpoison_memory_region(coroutine->sp,
                                      (size_t)(coroutine->low + coroutine->size - (char *)coroutine->sp));
    if (coroutine->asan_fake_stack) {
        weft__coroutine own;
        pretend_to_visit(coroutine->asan_fake_stack, (const void **)&own.low, &own.size);
    }
#ifdef WEFT__TSAN
    __tsan_destroy_fiber(coroutine->tsan_fiber);
#endif
}
