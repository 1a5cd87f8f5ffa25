#include "sync/chan.h"
#include <stdlib.h>

weft_chan *weft_chan_new(size_t item_size, size_t capacity)
{
    size_t buffer_size;
    if (__builtin_mul_overflow(item_size, capacity, &buffer_size) || buffer_size > PTRDIFF_MAX - sizeof(weft_chan))
        return NULL;
    weft_chan *chan = malloc(sizeof *chan + buffer_size);
    if (chan)
        *chan = (weft_chan){.capacity = capacity, .item_size = item_size, .site = __builtin_return_address(0)};
    return chan;
}

void weft_chan_free(weft_chan *chan)
{
    if (!chan)
        return;
    weft__waitq_drain(&chan->receivers, &chan->lock, "a channel");
    weft__waitq_drain(&chan->senders, &chan->lock, "a channel");
    free(chan);
}

WEFT__INLINE int transfer(weft_ctx *ctx, weft_chan *chan, void *item, bool sends, bool waits)
{
    int result = weft__ctx_err(ctx);
    if (weft__unlikely(result))
        return result;
    if (weft__unlikely(!chan))
        return waits ? weft_ctx_wait(ctx) : WEFT_EAGAIN;
    weft__place *partner = NULL;
    weft__acquire(&chan->lock);
    result = sends ? weft__chan_put(chan, item, &partner) : weft__chan_take(chan, item, &partner);
    if (result == WEFT_EAGAIN && waits)
        return weft__release_and_wait(ctx, (weft__wait_request){
                                               .purpose = {sends ? WEFT__TO_SEND : WEFT__TO_RECEIVE, chan, chan->site},
                                               .lock = &chan->lock,
                                               .queue = sends ? &chan->senders : &chan->receivers,
                                               .data = item,
                                           });
    weft__release_and_wake(&chan->lock, partner, 0);
    return result;
}

int weft_chan_send(weft_ctx *ctx, weft_chan *chan, const void *item)
{
    return transfer(ctx, chan, (void *)item, true, true);
}

int weft_chan_recv(weft_ctx *ctx, weft_chan *chan, void *item)
{
    return transfer(ctx, chan, item, false, true);
}

int weft_chan_try_send(weft_chan *chan, const void *item)
{
    return transfer(NULL, chan, (void *)item, true, false);
}

int weft_chan_try_recv(weft_chan *chan, void *item)
{
    return transfer(NULL, chan, item, false, false);
}

int weft_chan_close(weft_chan *chan)
{
    if (!chan)
        return -EINVAL;
    weft__list chosen = {0};
    weft__acquire(&chan->lock);
    int result = weft__peek(&chan->closed) ? WEFT_ECLOSED : 0;
    weft__poke(&chan->closed, true);
    weft__waitq_claim_all(&chan->receivers, &chosen);
    weft__waitq_claim_all(&chan->senders, &chosen);
    weft__release_and_wake_all(&chan->lock, &chosen, WEFT_ECLOSED);
    return result;
}

size_t weft_chan_len(const weft_chan *chan)
{
    return chan ? weft__peek(&chan->count) : 0;
}

size_t weft_chan_cap(const weft_chan *chan)
{
    return chan ? chan->capacity : 0;
}
