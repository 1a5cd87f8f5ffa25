#include "base/table.h"

#include "base/memory.h"

#include <stdlib.h>

enum { FIRST_SIZE = 64 };

/* The hash is mixed, so that it may be a plain id. */
static table_link **bucket_of(const hash_table *table, uint64_t hash)
{
    return &table->buckets[(hash * UINT64_C(0x9e3779b97f4a7c15) >> 32) & (table->size - 1)];
}

static void insert(hash_table *table, table_link *link)
{
    table_link **bucket = bucket_of(table, link->hash);
    link->next = *bucket;
    *bucket = link;
}

static void grow(hash_table *table)
{
    hash_table old = *table;
    table->size = old.size ? 2 * old.size : FIRST_SIZE;
    table->buckets = allocate(table->size * sizeof(table_link *));
    for (size_t i = 0; i < old.size; i++) {
        for (table_link *link = old.buckets[i], *next; link; link = next) {
            next = link->next;
            insert(table, link);
        }
    }
    table_free(&old);
}

void table_add(hash_table *table, table_link *link, void *item, uint64_t hash)
{
    if (table->count++ >= table->size / 2)
        grow(table);
    *link = (table_link){.hash = hash, .item = item};
    insert(table, link);
}

void table_remove(hash_table *table, const table_link *link)
{
    table_link **place = bucket_of(table, link->hash);
    while (*place != link)
        place = &(*place)->next;
    *place = link->next;
    table->count--;
}

static table_link *first_with(table_link *link, uint64_t hash)
{
    while (link && link->hash != hash)
        link = link->next;
    return link;
}

table_link *table_find(const hash_table *table, uint64_t hash)
{
    return table->size ? first_with(*bucket_of(table, hash), hash) : NULL;
}

table_link *table_find_next(const table_link *link)
{
    return first_with(link->next, link->hash);
}

void table_free(hash_table *table)
{
    free(table->buckets);
    *table = (hash_table){0};
}
