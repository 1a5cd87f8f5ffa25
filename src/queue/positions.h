/* Keys and groups in order of virtual time. Most arrive in that order, and cost no more than in a list. */
#ifndef WEFT_QUEUE_POSITIONS_H
#define WEFT_QUEUE_POSITIONS_H

#include "util/heap.h"
#include "util/list.h"

/* Zeroed is nowhere. */
typedef struct weft__place {
    weft__link link;
    bool listed;
    struct weft__group *group; /* NULL for a key */
    weft__deadline due;        /* `when` holds in the list too */
} weft__place;

/* Zeroed is empty; it must not move. */
typedef struct weft__places {
    weft__place *first;
    weft__list in_order;
    weft__heap others;
} weft__places;

static inline weft__place *weft__place_of(weft__link *link)
{
    return link ? WEFT__OWNER(link, weft__place, link) : NULL;
}

static inline weft_time weft__place_due(const weft__place *place)
{
    return place && (place->listed || place->due.slot) ? place->due.when : WEFT_FOREVER;
}

/* Puts or moves the place. WEFT_FOREVER takes it out. */
static inline void weft__places_set(weft__places *places, weft__place *place, weft_time when)
{
    if (weft__place_due(place) == when)
        return;
    if (place->listed)
        weft__list_remove(&places->in_order, &place->link);
    else if (place->due.slot)
        weft__heap_set(&places->others, &place->due, WEFT_FOREVER);

    const weft__place *last = weft__place_of(places->in_order.last);
    place->listed = when != WEFT_FOREVER && (!last || last->due.when <= when);
    place->due.when = when;
    if (place->listed)
        weft__list_append(&places->in_order, &place->link);
    else if (when != WEFT_FOREVER)
        weft__heap_set(&places->others, &place->due, when);

    places->first = weft__place_of(places->in_order.first);
    if (places->others.first && places->others.first->when < weft__place_due(places->first))
        places->first = WEFT__OWNER(places->others.first, weft__place, due);
}

#endif
