#include "cookies/sites.h"

#include <stdlib.h>
#include <string.h>
#include <weft/time.h>

static site **bucket_of(const site_table *table, span name)
{
    uint64_t hash = table->seed;
    for (size_t i = 0; i < name.size; i++) {
        hash = (hash ^ (unsigned char)name.data[i]) * UINT64_C(0x9e3779b97f4a7c15);
        hash ^= hash >> 32;
    }
    return &table->buckets[hash & (table->capacity - 1)];
}

static void put_in_bucket(site_table *table, site *entry)
{
    site **bucket = bucket_of(table, entry->name);
    entry->next_in_bucket = *bucket;
    *bucket = entry;
}

static bool grow(site_table *table)
{
    size_t capacity = table->capacity ? 2 * table->capacity : 4;
    site **buckets = calloc(capacity, sizeof *buckets);
    if (!buckets)
        return false;
    if (!table->capacity)
        TAILQ_INIT(&table->order);
    free(table->buckets);
    table->buckets = buckets;
    table->capacity = capacity;
    table->seed = (uintptr_t)buckets ^ (uint64_t)weft_now(); /* so that no server can choose names that collide */
    for (site *entry = TAILQ_FIRST(&table->order); entry; entry = TAILQ_NEXT(entry, order))
        put_in_bucket(table, entry);
    return true;
}

site *weft__sites_use(site_table *table, span name)
{
    site *entry = table->count ? *bucket_of(table, name) : NULL;
    while (entry && !weft__span_equals(entry->name, name))
        entry = entry->next_in_bucket;
    if (entry) {
        TAILQ_REMOVE(&table->order, entry, order);
        TAILQ_INSERT_TAIL(&table->order, entry, order);
    }
    return entry;
}

site *weft__sites_add(site_table *table, span name)
{
    site *entry = malloc(sizeof *entry + name.size);
    if (!entry || (table->count == table->capacity && !grow(table))) {
        free(entry);
        return NULL;
    }
    *entry = (site){.name = {memcpy(entry + 1, name.data, name.size), name.size}};
    put_in_bucket(table, entry);
    TAILQ_INSERT_TAIL(&table->order, entry, order);
    table->count++;
    return entry;
}

void weft__sites_remove(site_table *table, site *gone)
{
    site **link = bucket_of(table, gone->name);
    while (*link != gone)
        link = &(*link)->next_in_bucket;
    *link = gone->next_in_bucket;
    TAILQ_REMOVE(&table->order, gone, order);
    free(gone);
    if (--table->count == 0) {
        free(table->buckets);
        *table = (site_table){0};
    }
}
