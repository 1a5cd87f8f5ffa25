/* A set of processors, by their index. It lets a search skip those that have nothing for it without reading their
 * cache lines. Zeroed is empty, and every access is sequentially consistent. */
#ifndef WEFT_SCHED_MASK_H
#define WEFT_SCHED_MASK_H

#include "os/cpu.h"
#include <stdint.h>

enum { WEFT__MAX_PROCS = 1024 }; /* fixed, so that processors never move and a set is two cache lines */

typedef struct weft__mask {
    _Alignas(WEFT__CACHE_LINE) _Atomic uint64_t words[WEFT__MAX_PROCS / 64];
} weft__mask;

WEFT__INLINE void weft__mask_add(weft__mask *mask, unsigned index)
{
    atomic_fetch_or(&mask->words[index / 64], UINT64_C(1) << index % 64);
}

WEFT__INLINE void weft__mask_remove(weft__mask *mask, unsigned index)
{
    atomic_fetch_and(&mask->words[index / 64], ~(UINT64_C(1) << index % 64));
}

/* The first member from `from` on that is not in `except`, which may be NULL. `end` if there is none before that. */
static inline unsigned weft__mask_next(const weft__mask *mask, const weft__mask *except, unsigned from, unsigned end)
{
    for (; from < end; from = (from / 64 + 1) * 64) {
        uint64_t word = mask->words[from / 64];
        if (word && except)
            word &= ~except->words[from / 64];
        word >>= from % 64;
        if (word) {
            from += (unsigned)__builtin_ctzll(word);
            break;
        }
    }
    return from < end ? from : end;
}

#define WEFT__EACH_MEMBER(index, mask, except, from, end) \
    for (unsigned(index) = (from); ((index) = weft__mask_next(mask, except, index, end)) < (end); (index)++)

#endif
