#include "sync/chan.h"
#include <stdlib.h>

weft_chan *weft_chan_new(size_t item_size, size_t capacity)
{
    size_t buffer_size;
    if (__builtin_mul_overflow(item_size, capacity, &buffer_size) || buffer_size > PTRDIFF_MAX - sizeof(weft_chan))
        return NULL;
    weft_chan *chan = malloc(sizeof *chan + buffer_size);
    if (!chan)
        return NULL;
    *chan = (weft_chan){.capacity = capacity, .item_size = item_size, .site = __builtin_return_address(0)};
    if (weft__tsan_active() && capacity && !(chan->tokens = calloc(capacity, sizeof *chan->tokens))) {
        free(chan);
        return NULL;
    }
    return chan;
}

void weft_chan_free(weft_chan *chan)
{
    if (!chan)
        return;
    weft__waitq_drain(&chan->receivers, &chan->lock, "a channel");
    weft__waitq_drain(&chan->senders, &chan->lock, "a channel");
    if (chan->tokens) {
        for (size_t i = 0; i < chan->capacity; i++)
            free(chan->tokens[i]);
        free(chan->tokens);
    }
    weft__race_free(chan);
}

WEFT__INLINE weft__wait_request wait_request(weft_chan *chan, void *item, bool sends)
{
    return (weft__wait_request){.purpose = {sends ? WEFT__TO_SEND : WEFT__TO_RECEIVE, chan, chan->site},
                                .lock = &chan->lock,
                                .queue = sends ? &chan->senders : &chan->receivers,
                                .data = item};
}

/* Undoes weft__enter_and_lock(), as does everything below that finds the channel locked. */
WEFT__INLINE int transfer_locked(weft_ctx *ctx, weft_chan *chan, void *item, bool sends, bool waits)
{
    weft__wait_node *partner = NULL;
    int result = WEFT_EAGAIN;
    if (waits || !weft__chan_try_is_early(chan, sends))
        result = sends ? weft__chan_put(chan, item, &partner) : weft__chan_take(chan, item, &partner);
    if (result == WEFT_EAGAIN && waits)
        return weft__unlock_and_wait(ctx, wait_request(chan, item, sends));
    weft__unlock_and_wake(&chan->lock, partner, 0);
    return result;
}

/* The public functions tail-call these and leave no frame. So these carry the public names in dumps, as a compiler's
 * own clones do. */
static int send_locked(weft_ctx *ctx, weft_chan *chan, void *item) __asm__("weft_chan_send.locked");
static int recv_locked(weft_ctx *ctx, weft_chan *chan, void *item) __asm__("weft_chan_recv.locked");
static int send_tsan(weft_ctx *ctx, weft_chan *chan, void *item, bool waits) __asm__("weft_chan_send.watched");
static int recv_tsan(weft_ctx *ctx, weft_chan *chan, void *item, bool waits) __asm__("weft_chan_recv.watched");
static int park_sender(void *thread, void *chan, void *item) __asm__("weft_chan_send.parked");
static int park_receiver(void *thread, void *chan, void *item) __asm__("weft_chan_recv.parked");

static WEFT__NOINLINE int send_locked(weft_ctx *ctx, weft_chan *chan, void *item)
{
    return transfer_locked(ctx, chan, item, true, true);
}

static WEFT__NOINLINE int recv_locked(weft_ctx *ctx, weft_chan *chan, void *item)
{
    return transfer_locked(ctx, chan, item, false, true);
}

static int park_sender(void *thread, void *chan, void *item)
{
    return weft__unlock_and_park(thread, wait_request(chan, item, true));
}

static int park_receiver(void *thread, void *chan, void *item)
{
    return weft__unlock_and_park(thread, wait_request(chan, item, false));
}

WEFT__INLINE int transfer_tsan(weft_ctx *ctx, weft_chan *chan, void *item, bool sends, bool waits)
{
    weft__race_release_token();
    weft__enter_and_lock(&chan->lock);
    int result = transfer_locked(ctx, chan, item, sends, waits);
    weft__chan_end_tsan(chan, result);
    return result;
}

static WEFT__COLD int send_tsan(weft_ctx *ctx, weft_chan *chan, void *item, bool waits)
{
    return transfer_tsan(ctx, chan, item, true, waits);
}

static WEFT__COLD int recv_tsan(weft_ctx *ctx, weft_chan *chan, void *item, bool waits)
{
    return transfer_tsan(ctx, chan, item, false, waits);
}

static WEFT__NOINLINE int transfer(weft_ctx *ctx, weft_chan *chan, void *item, bool sends, bool waits)
{
    int err = weft__ctx_err(ctx);
    if (err)
        return err;
    if (!chan)
        return waits ? weft_ctx_wait(ctx) : WEFT_EAGAIN;
    if (weft__tsan_active())
        return sends ? send_tsan(ctx, chan, item, waits) : recv_tsan(ctx, chan, item, waits);
    weft__enter_and_lock(&chan->lock);
    if (!waits)
        return transfer_locked(ctx, chan, item, sends, false);
    return sends ? send_locked(ctx, chan, item) : recv_locked(ctx, chan, item);
}

static WEFT__NOINLINE int transfer_contended(weft_ctx *ctx, weft_chan *chan, void *item, bool sends)
{
    weft__spin_lock_contended(&chan->lock);
    return sends ? send_locked(ctx, chan, item) : recv_locked(ctx, chan, item);
}

WEFT__INLINE int pass_through_buffer(weft__thread *thread, weft_chan *chan, void *item, bool sends)
{
    if (sends)
        weft__chan_push(chan, item, sizeof(uint64_t));
    else
        weft__chan_pop(chan, item, sizeof(uint64_t));
    weft__spin_unlock(&chan->lock);
    weft__leave_on(thread);
    return 0;
}

/* To or from a fiber that has been claimed. */
WEFT__INLINE int hand_over(weft__thread *thread, weft_chan *chan, void *item, const weft__wait_node *partner,
                           bool sends)
{
    weft__waiter *waiter = partner->waiter;
    weft__chan_copy(sends ? partner->data : item, sends ? item : partner->data, sizeof(uint64_t));
    weft__spin_unlock(&chan->lock);
    waiter->result = 0;
    return weft__resume_and_leave(thread, waiter->fiber);
}

/* The commonest cases need no stack frame here: passing a word, and finding that the call must wait.
 * The way to the wait takes the fewest branches, since the jump back is predicted from only the last ten or so. */
WEFT__INLINE int transfer_quickly(weft_ctx *ctx, weft_chan *chan, void *item, bool sends)
{
    weft__thread *thread = weft__self();
    if (weft__unlikely(!thread || thread->takes_slow_paths || !chan || weft__ctx_err_raw(ctx)))
        return transfer(ctx, chan, item, sends, true);
    weft__enter_on(thread);
    if (weft__unlikely(!weft__spin_try_lock(&chan->lock)))
        return transfer_contended(ctx, chan, item, sends);

    weft__waitq *partners = sends ? &chan->receivers : &chan->senders;
    weft__wait_node *partner = weft__waitq_first(partners);
    size_t count = weft__load_relaxed(&chan->count);
    bool is_word = chan->item_size == sizeof(uint64_t);
    if (weft__likely(!partner)) {
        bool closed = weft__load_relaxed(&chan->closed);
        if (weft__likely(count == (sends ? chan->capacity : 0))) {
            if (weft__likely(!ctx && !closed && weft__can_move(weft__load_relaxed(&thread->fiber))))
                return weft__call_and_jump_back(thread, chan, item, sends ? park_sender : park_receiver);
        } else if (weft__likely(is_word && !(sends && closed))) {
            return pass_through_buffer(thread, chan, item, sends);
        }
    } else if (weft__likely(is_word && !count && partner->waiter->fiber && weft__waitq_claim_first(partners))) {
        return hand_over(thread, chan, item, partner, sends);
    }
    return sends ? send_locked(ctx, chan, item) : recv_locked(ctx, chan, item);
}

int weft_chan_send(weft_ctx *ctx, weft_chan *chan, const void *item)
{
    return transfer_quickly(ctx, chan, (void *)item, true);
}

int weft_chan_recv(weft_ctx *ctx, weft_chan *chan, void *item)
{
    return transfer_quickly(ctx, chan, item, false);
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
    weft__enter_and_lock(&chan->lock);
    int result = weft__load_relaxed(&chan->closed) ? WEFT_ECLOSED : 0;
    if (!result)
        weft__race_release(&chan->closed);
    weft__store_relaxed(&chan->closed, true);
    weft__waitq_claim_all(&chan->receivers, &chosen);
    weft__waitq_claim_all(&chan->senders, &chosen);
    weft__unlock_and_wake_all(&chan->lock, &chosen, WEFT_ECLOSED);
    return result;
}

size_t weft_chan_len(const weft_chan *chan)
{
    return chan ? weft__load_relaxed(&chan->count) : 0;
}

size_t weft_chan_cap(const weft_chan *chan)
{
    return chan ? chan->capacity : 0;
}
