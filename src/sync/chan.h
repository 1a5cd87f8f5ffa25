/* The inside of a channel.
 *
 * Under its lock: receivers wait only while the buffer is empty, senders only while it is full, and nobody once it is
 * closed. Both kinds wait at once only as one select on a rendezvous channel. Whoever arrives does the whole transfer,
 * so a woken caller has nothing left to do. A node's `data` points to its caller's item. */
#ifndef WEFT_SYNC_CHAN_H
#define WEFT_SYNC_CHAN_H

#include "sync/wait.h"
#include <string.h>
#include <weft/chan.h>

struct weft_chan {
    weft__spinlock lock;
    _Atomic bool closed;
    _Atomic size_t count;
    size_t capacity, item_size;
    size_t oldest;
    weft__waitq receivers, senders;
    const void *site; /* the code that made it */
    void **tokens;    /* under ThreadSanitizer: for each slot, that of its last user; see os/race.h */
    char buffer[];
};

WEFT__INLINE void weft__chan_copy(void *to, const void *from, size_t size)
{
    if (!to)
        return;
    if (weft__likely(size == sizeof(uint64_t)))
        memcpy(to, from, sizeof(uint64_t));
    else if (size == sizeof(uint32_t))
        memcpy(to, from, sizeof(uint32_t));
    else if (size)
        WEFT__UNSEEN(memcpy(to, from, size));
}

WEFT__INLINE void *weft__chan_slot(weft_chan *chan, size_t age_rank, size_t size)
{
    size_t index = chan->oldest + age_rank;
    return chan->buffer + (index < chan->capacity ? index : index - chan->capacity) * size;
}

/* These need the lock. There must be room, or an item. `size` is the item's, for callers that know it. */

WEFT__INLINE void weft__chan_push(weft_chan *chan, const void *item, size_t size)
{
    size_t count = weft__load_relaxed(&chan->count);
    void *slot = weft__chan_slot(chan, count, size);
    weft__store_relaxed(&chan->count, count + 1);
    weft__chan_copy(slot, item, size);
}

WEFT__INLINE void weft__chan_pop(weft_chan *chan, void *item, size_t size)
{
    const void *slot = weft__chan_slot(chan, 0, size);
    chan->oldest = chan->oldest + 1 == chan->capacity ? 0 : chan->oldest + 1;
    weft__add_relaxed(&chan->count, -1);
    weft__chan_copy(item, slot, size);
}

/* Under the lock: whether the only partners are selects that are still preparing. A try must leave those alone. It
 * would only make them start again, and a loop of tries could keep a long select from ever queueing on all its
 * cases. */
WEFT__INLINE bool weft__chan_try_is_early(const weft_chan *chan, bool sends)
{
    return !chan->capacity && weft__waitq_is_preparing(sends ? &chan->receivers : &chan->senders);
}

/* Under ThreadSanitizer, an operation begins with weft__race_release_token() and ends with this. */
void weft__chan_end_tsan(const weft_chan *chan, int result) WEFT__COLD;

/* Under the lock, before a transfer that is sure to happen: swaps the tokens of those who take part. */
void weft__chan_swap_tokens(weft_chan *chan, const weft__wait_node *partner, bool sends) WEFT__COLD;

/* These need the lock, and return 0, WEFT_ECLOSED or WEFT_EAGAIN. Wake `*partner`, if they set it, with 0. */

WEFT__INLINE int weft__chan_put(weft_chan *chan, const void *item, weft__wait_node **partner)
{
    if (weft__unlikely(weft__load_relaxed(&chan->closed)))
        return WEFT_ECLOSED;
    *partner = weft__waitq_claim(&chan->receivers);
    if (*partner) {
        WEFT__IF_TSAN(weft__chan_swap_tokens(chan, *partner, true));
        weft__chan_copy((*partner)->data, item, chan->item_size);
        return 0;
    }
    if (weft__load_relaxed(&chan->count) == chan->capacity)
        return WEFT_EAGAIN;
    WEFT__IF_TSAN(weft__chan_swap_tokens(chan, NULL, true));
    weft__chan_push(chan, item, chan->item_size);
    return 0;
}

WEFT__INLINE int weft__chan_take(weft_chan *chan, void *item, weft__wait_node **partner)
{
    *partner = weft__waitq_claim(&chan->senders);
    if (!weft__load_relaxed(&chan->count)) {
        if (!*partner)
            return weft__load_relaxed(&chan->closed) ? WEFT_ECLOSED : WEFT_EAGAIN;
        WEFT__IF_TSAN(weft__chan_swap_tokens(chan, *partner, false));
        weft__chan_copy(item, (*partner)->data, chan->item_size);
        return 0;
    }
    WEFT__IF_TSAN(weft__chan_swap_tokens(chan, *partner, false));
    weft__chan_pop(chan, item, chan->item_size);
    if (*partner)
        weft__chan_push(chan, (*partner)->data, chan->item_size);
    return 0;
}

#endif
