/* A flow is a stack and the registers saved on it. Each fiber has one, and so has each thread for its own stack. */
#ifndef WEFT_OS_FLOW_H
#define WEFT_OS_FLOW_H

#include <stddef.h>

typedef struct weft__flow {
    void *sp; /* valid while the flow is not running */
    char *low;
    size_t size;
    void *asan_fake_stack;
    union {
        void *tsan_fiber;          /* in a library that was built with ThreadSanitizer */
        struct weft__racer *racer; /* in one that was not; see race.h */
    };
    unsigned valgrind_id;
} weft__flow;

#endif
