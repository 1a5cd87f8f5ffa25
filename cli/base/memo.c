/* An entry is its link, its value and its key, one after the other. The link's item is the key. */
#include "base/memo.h"

#include "base/hash.h"

#include <string.h>

void *memo_at(memo *known, const char *key, size_t value_size, size_t limit)
{
    size_t length = strlen(key);
    uint64_t hash = hash_bytes((uintptr_t)known, key, length); /* seeded, so that no keys collide in every run */
    for (table_link *link = table_find(&known->table, hash); link; link = table_find_next(link))
        if (strcmp(link->item, key) == 0)
            return link + 1;

    size_t size = sizeof(table_link) + value_size + length + 1;
    if (known->size + size > limit)
        memo_free(known);
    known->size += size;
    table_link *link = arena_take(&known->memory, size);
    char *value = memset(link + 1, 0, value_size);
    table_add(&known->table, link, memcpy(value + value_size, key, length + 1), hash);
    return value;
}

void memo_free(memo *known)
{
    table_free(&known->table);
    arena_free(&known->memory);
    known->size = 0;
}
