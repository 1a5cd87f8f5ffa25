/* Remembers a small value for each string, within a limit on memory. Past that it forgets them all. */
#ifndef WEFT_CLI_BASE_MEMO_H
#define WEFT_CLI_BASE_MEMO_H

#include "base/arena.h"
#include "base/table.h"

/** Zeroed is empty. */
typedef struct {
    hash_table table;
    arena memory;
    size_t size;
} memo;

/** The value for `key`, zeroed if it is new, and valid until the next call. A memo's values have one size. */
void *memo_at(memo *known, const char *key, size_t value_size, size_t limit);

void memo_free(memo *known);

#endif
