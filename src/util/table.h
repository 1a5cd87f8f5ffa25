/* A hash table with strings as keys, whose nodes lie inside their owners. It grows and shrinks with its contents. */
#ifndef WEFT_UTIL_TABLE_H
#define WEFT_UTIL_TABLE_H

#include <weft/base.h>

typedef struct weft__named {
    struct weft__named *next;
    const char *name;
    uint64_t hash;
} weft__named;

/* Zeroed is empty, and an empty table holds no memory. */
typedef struct weft__table {
    weft__named **buckets;
    size_t size; /* a power of two */
    size_t count;
    uint64_t seed; /* so that names from outside cannot be chosen to collide */
} weft__table;

weft__named *weft__table_find(const weft__table *table, const char *name);

/* Adds an entry whose `name` is set and new. Returns 0 or -ENOMEM. */
int weft__table_add(weft__table *table, weft__named *entry);

void weft__table_remove(weft__table *table, weft__named *entry);

/* Empties the table, and returns its entries, linked through `next`. */
weft__named *weft__table_take_all(weft__table *table);

#endif
