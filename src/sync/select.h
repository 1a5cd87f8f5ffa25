/* Select cases that are not channels, such as descriptors. select_source.c has their part of a select.
 *
 * Such a case names a *source*. Its `chan` is one of two dummy channels: a closed one while the source may be ready,
 * and an empty one while it is not. So a select among channels takes no extra step, and a NULL `chan` switches the case
 * off like any other. */
#ifndef WEFT_SYNC_SELECT_H
#define WEFT_SYNC_SELECT_H

#include "sync/chan.h"
#include <weft/select.h>

/* The case's `item` and `sends`, and its `reserved` words but the last, are the source's. Those start with a node. */
typedef struct weft__source {
    /* Around the whole select; both may be NULL. */
    void (*hold)(weft_case *each);
    void (*drop)(weft_case *each);
    /* WEFT_EAGAIN, or the result with which the case fires. */
    int (*probe)(weft_case *each);
    /* Inside the runtime, after a probe: has any later change wake the waiter with 0. Returns 0, or without queueing
     * WEFT_EAGAIN if there has been a change, or an error with which the case fires. */
    int (*queue)(weft_case *each, weft__waiter *waiter);
    void (*unqueue)(weft_case *each, const weft__waiter *waiter);
} weft__source;

enum { WEFT__SOURCE_WORD = 6 }; /* the last of a case's `reserved` words, which points to its source */

extern weft_chan weft__ready_source WEFT__HIDDEN, weft__idle_source WEFT__HIDDEN;

/* A case for weft_select() starts as ready, and one for weft__select_wait() as idle. */
static inline weft_case weft__source_case(const weft__source *source, weft_chan *stand_in, void *item, int events)
{
    weft_case made = {stand_in, item, events, 0, {NULL}};
    memcpy(&made.reserved[WEFT__SOURCE_WORD], &source, sizeof(void *));
    return made;
}

static inline const weft__source *weft__source_of(const weft_case *each)
{
    return each->reserved[WEFT__SOURCE_WORD];
}

/* Performs one of the channel cases that are ready, or chooses a source that may be. Its index, or WEFT_EAGAIN. */
int weft__select_try(weft_case *cases, size_t n, bool waits);

/* Queues on all the cases, whose sources are idle, and waits. Returns the index of a case that fired, WEFT_EAGAIN to
 * look again, the context's error or WEFT__TIMED_OUT. A zeroed `purpose` is that of a select. */
int weft__select_wait(weft_ctx *ctx, weft_case *cases, size_t n, weft__purpose purpose, weft_time deadline);

/* The rest of a select that has chosen the source at `first`. */
int weft__select_with_sources(weft_ctx *ctx, weft_case *cases, size_t n, int first, bool waits);

#endif
