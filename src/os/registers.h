/* The registers from which a stack can be unwound, and the ways to get them. */
#ifndef WEFT_OS_REGISTERS_H
#define WEFT_OS_REGISTERS_H

#include "os/cpu.h"
#include <stddef.h>
#include <stdint.h>
#include <ucontext.h>

/* arm64 may sign a return address in its high bits. */
#define WEFT__ADDRESS_BITS ((UINT64_C(1) << 48) - 1)

/* 0 is unknown. `pc` lies within the instruction that is being executed. */
typedef struct weft__registers {
    uintptr_t pc, sp, fp;
    uintptr_t link; /* arm64's return address register */
} weft__registers;

/* weft__racy_load() reads memory that its owner may be writing, for callers that check afterwards whether it did.
 * C has no such read, hence the assembly. */
#if defined(__x86_64__)

enum { WEFT__DWARF_FP = 6, WEFT__DWARF_SP = 7, WEFT__SAVED_WORDS = 8, WEFT__SAVED_FP = 6, WEFT__SAVED_PC = 7 };

WEFT__INLINE uintptr_t weft__racy_load(uintptr_t address)
{
    uintptr_t word;
    __asm__ volatile("movq (%1), %0" : "=r"(word) : "r"(address) : "memory");
    return word;
}

/* Valid while the calling function runs. */
WEFT__INLINE weft__registers weft__registers_here(void)
{
    weft__registers here = {0};
    __asm__ volatile("movq %%rbp, %2\n\tleaq -1(%%rip), %0\n\tmovq %%rsp, %1"
                     : "=a"(here.pc), "=c"(here.sp), "=d"(here.fp));
    return here;
}

static inline weft__registers weft__registers_at_signal(const ucontext_t *context)
{
    const greg_t *saved = context->uc_mcontext.gregs;
    return (weft__registers){(uintptr_t)saved[REG_RIP], (uintptr_t)saved[REG_RSP], (uintptr_t)saved[REG_RBP], 0};
}

#else

enum { WEFT__DWARF_FP = 29, WEFT__DWARF_SP = 31, WEFT__SAVED_WORDS = 22, WEFT__SAVED_FP = 10, WEFT__SAVED_PC = 11 };

WEFT__INLINE uintptr_t weft__racy_load(uintptr_t address)
{
    uintptr_t word;
    __asm__ volatile("ldar %0, [%1]" : "=r"(word) : "r"(address) : "memory");
    return word;
}

WEFT__INLINE weft__registers weft__registers_here(void)
{
    weft__registers here;
    __asm__ volatile("mov %2, x29\n\tmov %3, x30\n\tadr %0, .\n\tmov %1, sp"
                     : "=&r"(here.pc), "=&r"(here.sp), "=&r"(here.fp), "=&r"(here.link));
    return here;
}

static inline weft__registers weft__registers_at_signal(const ucontext_t *context)
{
    const mcontext_t *saved = &context->uc_mcontext;
    return (weft__registers){saved->pc, saved->sp, saved->regs[29], saved->regs[30]};
}

#endif

/* Those of a coroutine that was switched away from at `sp`; see switch_*.S. */
static inline weft__registers weft__registers_at_switch(uintptr_t sp)
{
    return (weft__registers){.pc = (weft__racy_load(sp + WEFT__SAVED_PC * sizeof sp) & WEFT__ADDRESS_BITS) - 1,
                             .sp = sp + WEFT__SAVED_WORDS * sizeof sp,
                             .fp = weft__racy_load(sp + WEFT__SAVED_FP * sizeof sp)};
}

/* `from` and `size` are multiples of a word. */
static inline void weft__racy_copy(void *to, const void *from, size_t size)
{
    for (size_t done = 0; done < size; done += sizeof(uintptr_t))
        *(uintptr_t *)(void *)((char *)to + done) = weft__racy_load((uintptr_t)from + done);
}

#endif
