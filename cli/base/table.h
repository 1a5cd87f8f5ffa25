/* An intrusive hash table: each item embeds its link. The table owns none of them, and leaves comparing keys to its
 * user. */
#ifndef WEFT_CLI_BASE_TABLE_H
#define WEFT_CLI_BASE_TABLE_H

#include <stddef.h>
#include <stdint.h>

typedef struct table_link {
    struct table_link *next;
    uint64_t hash;
    void *item;
} table_link;

/** Zeroed is empty. */
typedef struct {
    table_link **buckets;
    size_t size, count;
} hash_table;

void table_add(hash_table *table, table_link *link, void *item, uint64_t hash);
void table_remove(hash_table *table, const table_link *link);

/** The first link with that hash, and the next one with the same. NULL if there is none. */
table_link *table_find(const hash_table *table, uint64_t hash);
table_link *table_find_next(const table_link *link);

void table_free(hash_table *table);

#endif
