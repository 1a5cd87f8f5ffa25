#include "inspect/code_list.h"
#include <stdlib.h>
#include <string.h>

enum { BUCKET_BITS = 14, BUCKETS = 1 << BUCKET_BITS }; /* fixed: many fibers share few distinct stacks */

const weft__code_list *weft__code_list_of(weft__code_lists *lists, const uintptr_t *at, size_t count)
{
    if (!lists->buckets && !(lists->buckets = calloc(BUCKETS, sizeof(weft__code_list *))))
        return NULL;
    uint64_t hash = 0;
    for (size_t i = 0; i < count; i++)
        hash = (hash + at[i]) * UINT64_C(0x9e3779b97f4a7c15);
    weft__code_list **bucket = &lists->buckets[hash >> (64 - BUCKET_BITS)];
    for (weft__code_list *known = *bucket; known; known = known->next)
        if (known->count == count && memcmp(known->at, at, count * sizeof *at) == 0)
            return known;

    weft__code_list *made = malloc(sizeof *made + count * sizeof *at);
    if (!made)
        return NULL;
    *made = (weft__code_list){*bucket, lists->newest, ++lists->count, count};
    memcpy(made->at, at, count * sizeof *at);
    return *bucket = lists->newest = made;
}

void weft__code_lists_free(weft__code_lists *lists)
{
    for (weft__code_list *each = lists->newest, *older; each; each = older) {
        older = each->older;
        free(each);
    }
    free(lists->buckets);
}
