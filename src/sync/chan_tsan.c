/* The order that a channel promises, as told to a program's ThreadSanitizer (os/race.h).
 *
 * A send comes before its receive. Receive K comes before the end of send K + capacity, which without a buffer is its
 * own. A close comes before an operation that finds the channel closed. Whoever uses a slot leaves a token in it, and
 * takes that of the slot's last user. */
#include "sync/chan.h"

static void swap(void **a, void **b)
{
    void *kept = *a;
    *a = *b;
    *b = kept;
}

void weft__chan_swap_tokens(weft_chan *chan, const weft__wait_node *partner, bool sends)
{
    void **own = weft__race_own_token();
    if (!chan->capacity) {
        swap(own, partner->waiter->token);
        return;
    }
    size_t count = weft__load_relaxed(&chan->count);
    void **slot = &chan->tokens[(chan->oldest + (sends ? count : 0)) % chan->capacity];
    swap(own, slot);
    if (partner)
        swap(partner->waiter->token, slot);
    /* An item that goes straight to its receiver has had its turn in the buffer all the same. */
    if (partner && sends)
        chan->oldest = (chan->oldest + 1) % chan->capacity;
}

void weft__chan_end_tsan(const weft_chan *chan, int result)
{
    weft__race_acquire_token(result == 0);
    if (chan && result == WEFT_ECLOSED)
        weft__race_acquire(&chan->closed);
}
