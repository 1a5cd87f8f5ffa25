/* A doubly linked list whose links lie inside its members. Zeroed is empty. */
#ifndef WEFT_UTIL_LIST_H
#define WEFT_UTIL_LIST_H

#include "os/cpu.h"
#include <stddef.h>

typedef struct weft__link {
    struct weft__link *next, *prev;
} weft__link;

typedef struct weft__list {
    weft__link *first, *last;
} weft__list;

/* The struct of `type` whose `member` is at `pointer`. */
#define WEFT__CONTAINER_OF(pointer, type, member) ((type *)(void *)((char *)(pointer)-offsetof(type, member)))

#define WEFT__EACH(link, list) for (weft__link * (link) = (list)->first; (link); (link) = (link)->next)

static inline void weft__list_append(weft__list *list, weft__link *link)
{
    *link = (weft__link){.prev = list->last};
    if (weft__unlikely(list->last))
        list->last->next = link;
    else
        list->first = link;
    list->last = link;
}

static inline void weft__list_prepend(weft__list *list, weft__link *link)
{
    *link = (weft__link){.next = list->first};
    if (list->first)
        list->first->prev = link;
    else
        list->last = link;
    list->first = link;
}

static inline void weft__list_remove(weft__list *list, weft__link *link)
{
    if (link->prev)
        link->prev->next = link->next;
    else
        list->first = link->next;
    if (link->next)
        link->next->prev = link->prev;
    else
        list->last = link->prev;
}

/* Removes and returns the first link, or NULL. */
static inline weft__link *weft__list_pop(weft__list *list)
{
    weft__link *link = list->first;
    if (link) {
        list->first = link->next;
        if (weft__unlikely(link->next))
            link->next->prev = NULL;
        else
            list->last = NULL;
    }
    return link;
}

#endif
