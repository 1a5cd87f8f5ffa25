/* Keys and groups in order of virtual time. Most arrive in that order, and cost no more than in a list. */
#ifndef WEFT_QUEUE_POSITIONS_H
#define WEFT_QUEUE_POSITIONS_H

#include "util/heap.h"
#include "util/list.h"

/* Zeroed is in no list. */
typedef struct weft__position {
    weft__link link;
    bool listed;
    struct weft__group *group; /* NULL for a key */
    weft__deadline due;        /* `when` holds in the list too */
} weft__position;

/* Zeroed is empty; it must not move. */
typedef struct weft__positions {
    weft__position *first;
    weft__list in_order;
    weft__heap others;
} weft__positions;

static inline weft__position *weft__position_of(weft__link *link)
{
    return link ? WEFT__CONTAINER_OF(link, weft__position, link) : NULL;
}

static inline weft_time weft__position_due(const weft__position *position)
{
    return position && (position->listed || position->due.slot) ? position->due.when : WEFT_FOREVER;
}

/* Inserts or moves the position. WEFT_FOREVER takes it out. */
static inline void weft__positions_set(weft__positions *positions, weft__position *position, weft_time when)
{
    if (weft__position_due(position) == when)
        return;
    if (position->listed)
        weft__list_remove(&positions->in_order, &position->link);
    else if (position->due.slot)
        weft__heap_set(&positions->others, &position->due, WEFT_FOREVER);

    const weft__position *last = weft__position_of(positions->in_order.last);
    position->listed = when != WEFT_FOREVER && (!last || last->due.when <= when);
    position->due.when = when;
    if (position->listed)
        weft__list_append(&positions->in_order, &position->link);
    else if (when != WEFT_FOREVER)
        weft__heap_set(&positions->others, &position->due, when);

    positions->first = weft__position_of(positions->in_order.first);
    if (positions->others.first && positions->others.first->when < weft__position_due(positions->first))
        positions->first = WEFT__CONTAINER_OF(positions->others.first, weft__position, due);
}

#endif
