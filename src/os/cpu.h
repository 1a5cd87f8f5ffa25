/* What differs between CPUs, apart from the switch itself (switch_*.S), and small aids to the compiler. */
#ifndef WEFT_OS_CPU_H
#define WEFT_OS_CPU_H

#include <stdatomic.h>

#define WEFT__CACHE_LINE 64
#define WEFT__HIDDEN __attribute__((visibility("hidden")))
#define WEFT__COLD __attribute__((cold, noinline))
#define WEFT__NOINLINE __attribute__((noinline))
#define WEFT__INLINE static inline __attribute__((always_inline))
#define weft__likely(condition) __builtin_expect(!!(condition), 1)
#define weft__unlikely(condition) __builtin_expect(!!(condition), 0)

/* Relaxed access, for a field that has one writer at a time and that others read as a hint. It orders nothing. */
#define weft__load_relaxed(field) atomic_load_explicit(field, memory_order_relaxed)
#define weft__store_relaxed(field, value) atomic_store_explicit(field, value, memory_order_relaxed)
#define weft__add_relaxed(field, amount) weft__store_relaxed(field, weft__load_relaxed(field) + (amount))

/* WEFT__READ_TLS loads a thread-local pointer. It is assembly because a compiler would keep the thread's address
 * across a switch, after which the fiber may be on another thread. */
#if defined(__x86_64__)

#define weft__pause() __builtin_ia32_pause()
#define WEFT__READ_TLS(name, result) \
    __asm__ volatile("movq " #name "@gottpoff(%%rip), %0\n\tmovq %%fs:(%0), %0" : "=r"(result) : : "memory")

#elif defined(__aarch64__)

#define weft__pause() __asm__ volatile("isb")
#define WEFT__READ_TLS(name, result)                                                               \
    __asm__ volatile("adrp %0, :gottprel:" #name "\n\tldr %0, [%0, #:gottprel_lo12:" #name "]\n\t" \
                     "mrs x16, tpidr_el0\n\tldr %0, [x16, %0]"                                     \
                     : "=r"(result)                                                                \
                     :                                                                             \
                     : "x16", "memory")

#else
#error "weft has a context switch for x86-64 and arm64 only"
#endif

#endif
