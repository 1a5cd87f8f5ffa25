/* A weighted semaphore: first come, first served, so a large request cannot starve. */
#ifndef WEFT_SEM_H
#define WEFT_SEM_H

#include <weft/error.h>

typedef struct weft_sem weft_sem;

/** A semaphore with `slots` free slots. Returns NULL without memory. */
WEFT_API weft_sem *weft_sem_new(size_t slots);

/** Takes `n` slots, waiting behind earlier callers.
 *  Returns 0, the context's error (nothing was taken), or -EINVAL if `n` exceeds the semaphore's size. */
WEFT_API int weft_sem_acquire(weft_ctx *ctx, weft_sem *sem, size_t n);

/** The same without waiting, and without overtaking a waiter. Returns 0, WEFT_EAGAIN or -EINVAL. */
WEFT_API int weft_sem_try_acquire(weft_sem *sem, size_t n);

/** Gives back `n` slots. Never waits. Aborts if that is more than were taken. */
WEFT_API void weft_sem_release(weft_sem *sem, size_t n);

/** Frees the semaphore. Waits only for calls that are already returning; aborts if a call is still waiting. */
WEFT_API void weft_sem_free(weft_sem *sem);

#endif
