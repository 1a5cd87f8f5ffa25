/* Lists of code addresses, each stored once, so that equal lists are the same pointer. */
#ifndef WEFT_INSPECT_CODE_LIST_H
#define WEFT_INSPECT_CODE_LIST_H

#include <stddef.h>
#include <stdint.h>

typedef struct weft__code_list {
    struct weft__code_list *next; /* in its bucket */
    struct weft__code_list *older;
    size_t number; /* from 1, in the order of arrival */
    size_t count;
    uintptr_t at[];
} weft__code_list;

/* Zeroed is empty. */
typedef struct weft__code_lists {
    weft__code_list **buckets, *newest;
    size_t count;
} weft__code_lists;

/* NULL without memory. */
const weft__code_list *weft__code_list_of(weft__code_lists *lists, const uintptr_t *at, size_t count);
void weft__code_lists_free(weft__code_lists *lists);

#endif
