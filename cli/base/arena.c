#include "base/arena.h"

#include "base/memory.h"

#include <stdalign.h>
#include <stdlib.h>

enum { BLOCK_SIZE = 32 << 10 }; /* one malloc() serves hundreds of short strings */

struct arena_block {
    struct arena_block *earlier;
    char bytes[];
};

void *arena_take(arena *memory, size_t size)
{
    size += alignof(void *) - size % alignof(void *);
    if (size > memory->room) {
        memory->room = size > BLOCK_SIZE ? size : BLOCK_SIZE;
        struct arena_block *block = allocated(malloc(sizeof *block + memory->room));
        block->earlier = memory->latest;
        memory->latest = block;
    }
    memory->room -= size;
    return memory->latest->bytes + memory->room;
}

void arena_free(arena *memory)
{
    for (struct arena_block *block = memory->latest, *earlier; block; block = earlier) {
        earlier = block->earlier;
        free(block);
    }
    *memory = (arena){0};
}
