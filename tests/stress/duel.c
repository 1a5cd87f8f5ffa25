/* A scene for races that are nanoseconds wide: two threads start from one line, one to cancel a context, and the other
 * to serve a receiver that waits with it or to free a hook on it. */
#include "stress.h"

#include <sched.h>

enum { TURNS = 200, SPINS_BEFORE_YIELDING = 20000, LONGEST_HEAD_START = 400 };

typedef struct duel {
    weft_chan *chan;
    weft_ctx *ctx;
    atomic_int arrivals;
    ledger books;
} duel;

/* Returns on both threads at almost the same moment. */
static void meet(player *self)
{
    duel *field = self->shared;
    int complete = atomic_fetch_add(&field->arrivals, 1) / 2 * 2 + 2;
    for (int spins = 0; field->arrivals < complete; spins++)
        if (spins > SPINS_BEFORE_YIELDING)
            sched_yield();
    for (volatile int delay = roll(self, LONGEST_HEAD_START); delay; delay--)
        continue;
}

TASK(receive_item)
{
    duel *field = arg;
    entry *item;
    if (weft_chan_recv(ctx, field->chan, &item) == 0)
        ledger_end(item);
    return 0;
}

static void serve_a_receiver(player *self, entry *item)
{
    duel *field = self->shared;
    actor *receiver = on_fiber(field->ctx, receive_item, field);
    EXPECT_OK(weft_sleep(NULL, 20 * WEFT_US));
    meet(self);
    item->accepted = weft_chan_try_send(field->chan, &item) == 0;
    EXPECT_OK(join(receiver));
}

static void free_a_hook(player *self, entry *callback)
{
    duel *field = self->shared;
    weft_hook *hook = weft_ctx_on_cancel(field->ctx, end_entry, callback);
    meet(self);
    callback->accepted = !weft_hook_free(hook);
}

TASK(challenge)
{
    player *self = arg;
    duel *field = self->shared;
    for (int turn = 0; turn < TURNS; turn++) {
        field->ctx = weft_ctx_new(NULL);
        (roll(self, 4) ? serve_a_receiver : free_a_hook)(self, ledger_issue(&field->books, self));
        meet(self);
        weft_ctx_free(field->ctx);
    }
    return 0;
}

TASK(cancel_each_turn)
{
    player *self = arg;
    duel *field = self->shared;
    for (int turn = 0; turn < TURNS; turn++) {
        meet(self);
        weft_ctx_cancel(field->ctx, 0);
        meet(self);
    }
    return 0;
}

void race_a_cancellation(player *self)
{
    duel field = {.chan = weft_chan_new(sizeof(entry *), 0)};
    player challenger = understudy(self, 0, &field);
    player canceller = understudy(self, 1, &field);
    actor *first = on_thread(NULL, challenge, &challenger);
    EXPECT_OK(join(on_thread(NULL, cancel_each_turn, &canceller)));
    EXPECT_OK(join(first));
    weft_chan_free(field.chan);
    ledger_check(&field.books);
}
