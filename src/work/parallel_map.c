/* Items pass through a ring of slots. Workers take turns to receive into the next slot, and map it; one sender empties
 * the slots in the same order. A slot is thus the workers' until it is `mapped`, and then the sender's. */
#include "sync/chan.h"
#include "sync/scope.h"
#include <stdalign.h>
#include <stdlib.h>
#include <weft/weft.h>

typedef struct slot {
    weft_waitgroup unfinished; /* 1 until the slot holds a result, or the end of the stream */
    bool mapped;
    alignas(max_align_t) char bytes[]; /* the item, then the result */
} slot;

typedef struct stream {
    weft_chan *in, *out;
    int (*map)(weft_ctx *ctx, void *item, void *result, void *arg);
    void *arg;
    char *slots;
    size_t window, slot_size, result_offset;
    weft_sem *free_slots;
    weft_mutex receiving; /* guards the next two */
    size_t received;
    bool drained;
    const void *site; /* set if each item has a sanitizer thread; see os/race.h */
} stream;

typedef struct mapping {
    stream *stream;
    slot *slot;
} mapping;

static size_t aligned(size_t size)
{
    return (size + alignof(max_align_t) - 1) / alignof(max_align_t) * alignof(max_align_t);
}

static slot *slot_at(const stream *self, size_t position)
{
    return (slot *)(void *)(self->slots + position % self->window * self->slot_size);
}

/* Returns 0 with a slot that holds the next item, WEFT_ECLOSED, or the context's error. */
static int receive(weft_ctx *ctx, stream *self, slot **next)
{
    int err = self->drained ? WEFT_ECLOSED : weft_sem_acquire(ctx, self->free_slots, 1);
    if (err)
        return err;
    *next = slot_at(self, self->received++);
    err = weft_chan_recv(ctx, self->in, (*next)->bytes);
    if (err == WEFT_ECLOSED) {
        self->drained = true;
        weft_waitgroup_done(&(*next)->unfinished);
    }
    return err;
}

WEFT__INLINE int map_item(weft_ctx *ctx, void *arg)
{
    const stream *self = ((mapping *)arg)->stream;
    slot *next = ((mapping *)arg)->slot;
    int err = self->map(ctx, next->bytes, next->bytes + self->result_offset, self->arg);
    if (!err) {
        next->mapped = true;
        weft_waitgroup_done(&next->unfinished);
    }
    return err;
}

static int map_items(weft_ctx *ctx, void *arg)
{
    stream *self = arg;
    for (;;) {
        slot *next = NULL;
        weft_mutex_lock(&self->receiving);
        int err = receive(ctx, self, &next);
        weft_mutex_unlock(&self->receiving);
        if (err)
            return err == WEFT_ECLOSED ? 0 : err;
        mapping item = {self, next};
        err = self->site ? weft__run_as_tsan_thread(self->site, map_item, ctx, &item, self) : map_item(ctx, &item);
        if (err)
            return err;
    }
}

static int send_results(weft_ctx *ctx, void *arg)
{
    stream *self = arg;
    for (size_t position = 0;; position++) {
        slot *next = slot_at(self, position);
        int err = weft_waitgroup_wait(ctx, &next->unfinished);
        if (err || !next->mapped)
            return err;
        err = weft_chan_send(ctx, self->out, next->bytes + self->result_offset);
        if (err)
            return err;
        next->mapped = false;
        weft_waitgroup_add(&next->unfinished, 1);
        weft_sem_release(self->free_slots, 1);
    }
}

static int run(weft_ctx *ctx, stream *self, size_t workers, void (*discard)(void *result, void *arg))
{
    weft_group *group = weft_group_new(ctx, 0);
    if (!group)
        return -ENOMEM;
    for (size_t i = 0; i < self->window; i++)
        weft_waitgroup_add(&slot_at(self, i)->unfinished, 1);
    int refusal = weft_group_go(group, send_results, self);
    for (; !refusal && workers; workers--)
        refusal = weft_group_go(group, map_items, self);
    if (refusal)
        weft_ctx_cancel(weft_group_ctx(group), refusal);
    int err = weft_group_wait(group);
    weft_group_free(group);
    weft__race_acquire(self);

    for (size_t i = 0; discard && i < self->window; i++) {
        if (slot_at(self, i)->mapped)
            discard(slot_at(self, i)->bytes + self->result_offset, self->arg);
    }
    return refusal == -ENOMEM ? refusal : err;
}

int weft_parallel_map(weft_ctx *ctx, weft_chan *in, weft_chan *out,
                      int (*map)(weft_ctx *ctx, void *item, void *result, void *arg), void *arg,
                      const weft_map_options *options)
{
    weft_map_options given = options ? *options : (weft_map_options){0};
    size_t limit = given.limit ? given.limit : (size_t)weft_procs();
    if (!given.window && __builtin_mul_overflow(limit, 4, &given.window))
        return -ENOMEM;

    stream self = {.in = in, .out = out, .map = map, .arg = arg, .window = given.window > limit ? given.window : limit};
    if (weft__tsan_active() && given.limit != 1)
        self.site = __builtin_return_address(0);
    self.result_offset = aligned(in->item_size);
    self.slot_size = sizeof(slot) + self.result_offset + aligned(out->item_size);
    self.slots = calloc(self.window, self.slot_size);
    self.free_slots = weft_sem_new(self.window);
    int err = self.slots && self.free_slots ? run(ctx, &self, limit, given.discard) : -ENOMEM;
    weft_sem_free(self.free_slots);
    free(self.slots);
    return err;
}
