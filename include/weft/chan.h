/* Channels copy items of one size from senders to receivers, first in, first out.
 *
 * Items are copied as bytes, so a C++ item must be trivially copyable; typed_chan.h checks that.
 * A NULL channel is never ready. For items of size zero `item` may be NULL; a receiver may always pass NULL to drop
 * the item. A failed call leaves `item` untouched. */
#ifndef WEFT_CHAN_H
#define WEFT_CHAN_H

#include <weft/error.h>

typedef struct weft_chan weft_chan;

/** A channel that buffers `capacity` items; with 0, each send meets a receive. Returns NULL without memory. */
WEFT_API weft_chan *weft_chan_new(size_t item_size, size_t capacity);

/** Copies `*item` in, waiting for room or a receiver. Returns 0, WEFT_ECLOSED or the context's error. */
WEFT_API int weft_chan_send(weft_ctx *ctx, weft_chan *chan, const void *item);

/** Moves the oldest item to `*item`, waiting for one.
 *  Returns 0, WEFT_ECLOSED once the channel is closed and drained, or the context's error. */
WEFT_API int weft_chan_recv(weft_ctx *ctx, weft_chan *chan, void *item);

/** The same without waiting. They return 0, WEFT_ECLOSED or WEFT_EAGAIN. */
WEFT_API int weft_chan_try_send(weft_chan *chan, const void *item);
WEFT_API int weft_chan_try_recv(weft_chan *chan, void *item);

/** Refuses further sends, and fails the calls that are waiting. Never waits.
 *  Returns 0, WEFT_ECLOSED the second time, or -EINVAL for NULL. */
WEFT_API int weft_chan_close(weft_chan *chan);

/** How many items are buffered now, and how many can be. */
WEFT_API size_t weft_chan_len(const weft_chan *chan);
WEFT_API size_t weft_chan_cap(const weft_chan *chan);

/** Frees the channel and drops what it buffers. Waits only for calls that are already returning; aborts if a call
 *  is still waiting on the channel. */
WEFT_API void weft_chan_free(weft_chan *chan);

#endif
