/* A coroutine is a stack and the registers saved on it. Each fiber has one, and so has each thread for its own stack.
 */
#ifndef WEFT_OS_COROUTINE_H
#define WEFT_OS_COROUTINE_H

#include <stddef.h>

typedef struct weft__coroutine {
    void *sp; /* valid while the coroutine is not running */
    char *low;
    size_t size;
    void *asan_fake_stack;
    union {
        void *tsan_fiber;                      /* in a library that was built with ThreadSanitizer */
        struct weft__tsan_thread *tsan_thread; /* in one that was not; see race.h */
    };
    unsigned valgrind_id;
} weft__coroutine;

#endif
