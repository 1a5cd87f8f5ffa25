/* A growable array of any type. Zeroed is empty, and free(vector.items) frees it. */
#ifndef WEFT_CLI_BASE_VECTOR_H
#define WEFT_CLI_BASE_VECTOR_H

#include "base/memory.h"

#include <stdlib.h>

#define VECTOR(type)             \
    struct {                     \
        __typeof__(type) *items; \
        size_t count;            \
    }

/** The new last item, to assign to. */
#define APPEND(vector)                                                                       \
    (*((vector).items = vector_grow((vector).items, (vector).count, sizeof *(vector).items), \
       &(vector).items[(vector).count++]))

/** `item` points at each in turn. */
#define FOR_EACH(item, vector)                                                                                     \
    for (__typeof__ (&*(vector).items)(item) = (vector).items; (item) && (item) < (vector).items + (vector).count; \
         (item)++)

/* The capacity doubles whenever the count is a power of two, so it need not be stored. */
static inline void *vector_grow(void *items, size_t count, size_t size)
{
    return count & (count - 1) ? items : allocated(reallocarray(items, count ? 2 * count : 1, size));
}

#endif
