/* Keeps a library's own memory from a program's ThreadSanitizer, which sees malloc() and free() but not the atomics
 * that put them in order. The build includes this ahead of every source of the libraries. See race.h. */
#ifndef WEFT_OS_UNSEEN_H
#define WEFT_OS_UNSEEN_H

#include <sched.h> /* musl declares calloc() and free() here too */
#include <stdlib.h>
#include <string.h>

#if defined(__SANITIZE_THREAD__)
#define WEFT__TSAN 1
#elif defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define WEFT__TSAN 1
#endif
#endif

/* Weak, so that a program built with the sanitizer can use a library that was not. Writes are ignored too. */
void AnnotateIgnoreReadsBegin(const char *file, int line) __attribute__((weak));
void AnnotateIgnoreReadsEnd(const char *file, int line) __attribute__((weak));
void AnnotateIgnoreSyncBegin(const char *file, int line) __attribute__((weak));
void AnnotateIgnoreSyncEnd(const char *file, int line) __attribute__((weak));

/* This one shows the sanitizer. Other libraries, such as Abseil, define the annotations as empty functions. */
void *__tsan_create_fiber(unsigned flags) __attribute__((weak)); /* NOLINT(bugprone-reserved-identifier) */

/* Whether the program has the sanitizer and the library has not. A library that has it is checked like any code. */
#ifdef WEFT__TSAN
#define weft__tsan_active() 0
#else
#define weft__tsan_active() __builtin_expect(__tsan_create_fiber != NULL, 0)
#endif

/* The value of `call`, whose reads and writes are not checked, and which does not wait. OpenSSL needs it too, for what
 * it keeps for each thread. One without a value goes in as `(call, 0)`. */
#define WEFT__UNSEEN(call) WEFT__UNSEEN_IF(weft__tsan_active(), call)

/* The same, also in a library that has the sanitizer: for foreign code whose own atomics it cannot see. */
#define WEFT__ALWAYS_UNSEEN(call) WEFT__UNSEEN_IF(__tsan_create_fiber != NULL, call)

#define WEFT__UNSEEN_IF(condition, call)         \
    (!(condition) ? (call) : ({                  \
        AnnotateIgnoreReadsBegin(NULL, 0);       \
        __typeof__(call) weft__unseen_ = (call); \
        AnnotateIgnoreReadsEnd(NULL, 0);         \
        weft__unseen_;                           \
    }))

/* The value of `call`, which orders nothing for the sanitizer, but whose reads and writes are checked. It may wait. */
#define WEFT__UNORDERED(call)                       \
    (!weft__tsan_active() ? (call) : ({             \
        AnnotateIgnoreSyncBegin(NULL, 0);           \
        __typeof__(call) weft__unordered_ = (call); \
        AnnotateIgnoreSyncEnd(NULL, 0);             \
        weft__unordered_;                           \
    }))

#ifndef __clang_analyzer__ /* which follows memory best through the plain calls */

static __attribute__((cold, noinline, unused)) void weft__free_unseen(void *block)
{
    AnnotateIgnoreReadsBegin(NULL, 0);
    free(block);
    AnnotateIgnoreReadsEnd(NULL, 0);
}

#define malloc(size) WEFT__UNSEEN(malloc(size))
#define calloc(count, size) WEFT__UNSEEN(calloc(count, size))
#define realloc(block, size) WEFT__UNSEEN(realloc(block, size))
#define aligned_alloc(alignment, size) WEFT__UNSEEN(aligned_alloc(alignment, size))
#define strdup(text) WEFT__UNSEEN(strdup(text))
#define free(block) (weft__tsan_active() ? weft__free_unseen(block) : free(block))

#endif

#endif
