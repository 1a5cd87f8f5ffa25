#include "work/queue_heap.h"

static void push(weft__alarm **slot, weft__alarm *alarm)
{
    alarm->next = *slot;
    if (alarm->next)
        alarm->next->slot = &alarm->next;
    alarm->slot = slot;
    *slot = alarm;
}

/* Joins two trees. The links of the resulting root are left to the caller. */
static weft__alarm *join(weft__alarm *a, weft__alarm *b)
{
    if (!a || !b)
        return a ? a : b;
    weft__alarm *root = b->when < a->when ? b : a;
    push(&root->child, root == a ? b : a);
    return root;
}

static weft__alarm *join_siblings(weft__alarm *sibling)
{
    weft__alarm *pairs = NULL;
    while (sibling) {
        weft__alarm *rest = sibling->next ? sibling->next->next : NULL;
        weft__alarm *pair = join(sibling, sibling->next);
        pair->next = pairs;
        pairs = pair;
        sibling = rest;
    }
    weft__alarm *root = NULL;
    while (pairs) {
        weft__alarm *rest = pairs->next;
        root = join(root, pairs);
        pairs = rest;
    }
    return root;
}

static void insert(weft__alarms *alarms, weft__alarm *tree)
{
    weft__alarm *root = join(alarms->first, tree);
    alarms->first = NULL;
    if (root)
        push(&alarms->first, root);
}

void weft__alarm_set(weft__alarms *alarms, weft__alarm *alarm, weft_time when)
{
    if (alarm->slot) {
        if (alarm->when == when)
            return;
        *alarm->slot = alarm->next;
        if (alarm->next)
            alarm->next->slot = alarm->slot;
        insert(alarms, join_siblings(alarm->child));
    }
    *alarm = (weft__alarm){.when = when};
    if (when != WEFT_FOREVER)
        insert(alarms, alarm);
}
