#include "util/heap.h"

static void push(weft__deadline **slot, weft__deadline *deadline)
{
    deadline->next = *slot;
    if (deadline->next)
        deadline->next->slot = &deadline->next;
    deadline->slot = slot;
    *slot = deadline;
}

/* Joins two trees. The links of the resulting root are left to the caller. */
static weft__deadline *join(weft__deadline *a, weft__deadline *b)
{
    if (!a || !b)
        return a ? a : b;
    weft__deadline *root = b->when < a->when ? b : a;
    push(&root->child, root == a ? b : a);
    return root;
}

static weft__deadline *join_siblings(weft__deadline *sibling)
{
    weft__deadline *pairs = NULL;
    while (sibling) {
        weft__deadline *rest = sibling->next ? sibling->next->next : NULL;
        weft__deadline *pair = join(sibling, sibling->next);
        pair->next = pairs;
        pairs = pair;
        sibling = rest;
    }
    weft__deadline *root = NULL;
    while (pairs) {
        weft__deadline *rest = pairs->next;
        root = join(root, pairs);
        pairs = rest;
    }
    return root;
}

static void insert(weft__heap *heap, weft__deadline *tree)
{
    weft__deadline *root = join(heap->first, tree);
    heap->first = NULL;
    if (root)
        push(&heap->first, root);
}

void weft__heap_set(weft__heap *heap, weft__deadline *deadline, weft_time when)
{
    if (deadline->slot) {
        if (deadline->when == when)
            return;
        *deadline->slot = deadline->next;
        if (deadline->next)
            deadline->next->slot = deadline->slot;
        insert(heap, join_siblings(deadline->child));
    }
    *deadline = (weft__deadline){.when = when};
    if (when != WEFT_FOREVER)
        insert(heap, deadline);
}
