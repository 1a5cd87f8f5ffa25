#include "util/table.h"

#include <stdlib.h>
#include <string.h>
#include <weft/error.h>

enum { MIN_SIZE = 8 }; /* one cache line of buckets */

static uint64_t hash_of(const weft__table *table, const char *name)
{
    uint64_t hash = table->seed;
    for (; *name; name++) {
        hash = (hash ^ (unsigned char)*name) * UINT64_C(0x9e3779b97f4a7c15);
        hash ^= hash >> 32;
    }
    return hash;
}

static weft__named **bucket_of(const weft__table *table, uint64_t hash)
{
    return &table->buckets[hash & (table->size - 1)];
}

static void link_in(weft__table *table, weft__named *entry)
{
    weft__named **bucket = bucket_of(table, entry->hash);
    entry->next = *bucket;
    *bucket = entry;
    table->count++;
}

weft__named *weft__table_take_all(weft__table *table)
{
    weft__named *all = NULL;
    for (size_t i = 0; i < table->size; i++) {
        for (weft__named *entry = table->buckets[i], *next; entry; entry = next) {
            next = entry->next;
            entry->next = all;
            all = entry;
        }
    }
    free(table->buckets);
    *table = (weft__table){.seed = table->seed};
    return all;
}

/* Without memory the table stays as it is, which only makes it slower. */
static void resize(weft__table *table, size_t size)
{
    weft__named **buckets = calloc(size, sizeof(weft__named *));
    if (!buckets)
        return;
    weft__named *all = weft__table_take_all(table);
    table->buckets = buckets;
    table->size = size;
    for (weft__named *next; all; all = next) {
        next = all->next;
        link_in(table, all);
    }
}

weft__named *weft__table_find(const weft__table *table, const char *name)
{
    if (!table->count)
        return NULL;
    uint64_t hash = hash_of(table, name);
    weft__named *entry = *bucket_of(table, hash);
    while (entry && (entry->hash != hash || strcmp(entry->name, name) != 0))
        entry = entry->next;
    return entry;
}

int weft__table_add(weft__table *table, weft__named *entry)
{
    if (table->count >= table->size)
        resize(table, table->size ? table->size * 2 : MIN_SIZE);
    if (!table->size)
        return -ENOMEM;
    entry->hash = hash_of(table, entry->name);
    link_in(table, entry);
    return 0;
}

void weft__table_remove(weft__table *table, weft__named *entry)
{
    weft__named **slot = bucket_of(table, entry->hash);
    while (*slot != entry)
        slot = &(*slot)->next;
    *slot = entry->next;
    if (--table->count == 0)
        weft__table_take_all(table);
    else if (table->size > MIN_SIZE && table->count < table->size / 8)
        resize(table, table->size / 2);
}
