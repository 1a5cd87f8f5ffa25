/* Jobs, first in, first out. A job keeps its position while it waits, so it can be found and taken out of turn. */
#ifndef WEFT_WORK_JOB_RING_H
#define WEFT_WORK_JOB_RING_H

#include "os/cpu.h"
#include <weft/base.h>

typedef struct weft__job {
    weft_task *task; /* NULL in a gap */
    weft_ctx *ctx;
    void *arg;
    struct weft_future *future;
} weft__job;

/* Zeroed is empty. Neither end is ever a gap. */
typedef struct weft__job_ring {
    weft__job *slots;
    size_t capacity; /* 0 or a power of two */
    size_t head, tail;
    size_t count; /* without the gaps */
} weft__job_ring;

WEFT__INLINE weft__job *weft__job_at(const weft__job_ring *ring, size_t position)
{
    return &ring->slots[position & (ring->capacity - 1)];
}

WEFT__INLINE size_t weft__job_ring_room(const weft__job_ring *ring)
{
    return ring->capacity - (ring->tail - ring->head);
}

/* There must be room. Returns the position. */
WEFT__INLINE size_t weft__job_ring_push(weft__job_ring *ring, const weft__job *job)
{
    *weft__job_at(ring, ring->tail) = *job;
    ring->count++;
    return ring->tail++;
}

/* Removes the job that is at `position`. */
WEFT__INLINE weft__job weft__job_ring_take(weft__job_ring *ring, size_t position)
{
    weft__job job = *weft__job_at(ring, position);
    ring->count--;
    if (position == ring->head) {
        ring->head++;
        while (weft__unlikely(ring->tail - ring->head > ring->count) && !weft__job_at(ring, ring->head)->task)
            ring->head++;
        return job;
    }
    *weft__job_at(ring, position) = (weft__job){0};
    while (!weft__job_at(ring, ring->tail - 1)->task)
        ring->tail--;
    return job;
}

/* Moves the jobs into other slots, and returns the old ones. */
static inline weft__job *weft__job_ring_move(weft__job_ring *ring, weft__job *slots, size_t capacity)
{
    weft__job_ring old = *ring;
    ring->slots = slots;
    ring->capacity = capacity;
    for (size_t position = ring->head; position != ring->tail; position++)
        *weft__job_at(ring, position) = *weft__job_at(&old, position);
    return old.slots;
}

#endif
