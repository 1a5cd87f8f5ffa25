/* Fiber stacks, carved from large mappings. Call these inside the runtime. */
#ifndef WEFT_SCHED_STACK_H
#define WEFT_SCHED_STACK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Sizes are powers of two, named by their exponent: the order. Only touched pages take memory, so the default can be
 * large. */
enum { WEFT__MIN_STACK_ORDER = 14, WEFT__DEFAULT_STACK_ORDER = 18, WEFT__MAX_STACK_ORDER = 30 };

/* Wide, so that a function with large arrays cannot step over it, and a whole page on every CPU. */
enum { WEFT__GUARD_SIZE = 64 << 10 };

typedef struct weft__stack {
    struct weft__slab *slab;
    char *low; /* the guard lies just below */
    unsigned char order, slot;
    bool guarded;
} weft__stack;

/* Stacks that one thread has set aside, so that it seldom needs the lock. They count as in use. Zeroed is empty. */
typedef struct weft__stack_batch {
    struct weft__slab *slab;
    uint64_t slots;
    unsigned size; /* it doubles with each refill, so a thread that needs one stack takes one */
} weft__stack_batch;

enum { WEFT__STACK_BATCH = 16 }; /* stacks for one use of the lock */

/* The order that holds `size` bytes, or -1 if that is too large. */
int weft__stack_order(size_t size);

/* False if the kernel has no memory for it. */
bool weft__stack_take(weft__stack_batch *batch, weft__stack *stack, int order);
void weft__stacks_give_back(const weft__stack *used, size_t count);
void weft__stack_batch_give_back(weft__stack_batch *batch);

/* Whether an unguarded stack has written below its end. */
bool weft__stack_canary_died(const weft__stack *stack);

/* Gives the kernel the stacks that have been free since the previous call. True if others remain for the next.
 * Call it on a thread that runs no fiber. */
bool weft__stacks_trim(void);

/* Outside the runtime, on a thread that the caller keeps: visits each stack that is in use. Until
 * weft__stacks_unfreeze() all stacks stay readable, even those that are given back. */
void weft__stacks_freeze(void);
void weft__stacks_each(void (*visit)(const weft__stack *stack, void *arg), void *arg);
void weft__stacks_unfreeze(void);

void weft__stacks_count(size_t *in_use, size_t *unguarded);

#endif
