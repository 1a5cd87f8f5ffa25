/* Memory for many small things that are all freed at once. */
#ifndef WEFT_CLI_BASE_ARENA_H
#define WEFT_CLI_BASE_ARENA_H

#include <stddef.h>

/** Zeroed is empty. */
typedef struct {
    struct arena_block *latest;
    size_t room; /**< Bytes still free in that block, which is used from its end. */
} arena;

/** Not zeroed, and aligned for a pointer. */
void *arena_take(arena *memory, size_t size);

void arena_free(arena *memory);

#endif
