/* What a layer still has to do when its caller no longer waits: after a try or a cancelled write, at the end of the
 * outgoing stream, and after a close. Tasks do it. They keep the layer and the socket below alive, for at most LINGER
 * after the close. */
#include "net/layer.h"
#include <stdlib.h>
#include <weft/weft.h>

#define LINGER (5 * WEFT_SECOND) /* bounds how long a silent peer keeps a closed socket's descriptor open */

static void stop_using(weft__layered *self)
{
    weft__race_release(&self->users);
    if (--self->users)
        return;
    weft__race_acquire(&self->users);
    weft_socket_close(self->below);
}

void weft__layer_free(void *state)
{
    weft__layered *self = state;
    weft__race_release(&self->references);
    if (--self->references)
        return;
    weft__race_acquire(&self->references);
    if (self->layer->free)
        (self->layer->free)(self->state);
    weft_socket_free(self->below);
    free(self);
}

/* The task ends with end_task(). */
static int start_task(weft__layered *self, weft_task *task, const char *name)
{
    self->users++;
    self->references++;
    int err = weft_go_with(NULL, task, self, &(weft_task_options){.name = name});
    if (err) {
        self->users--;
        self->references--;
    }
    return err;
}

static int end_task(weft__layered *self)
{
    stop_using(self);
    weft__layer_free(self);
    return 0;
}

static int attempt_flush(weft_socket *below, void *state)
{
    (void)below;
    return weft__layer_flush(state);
}

/* weft__layer_close() sets `closed` and then signals an edge, so a task that waits here wakes and stops. */
static int attempt_flush_while_open(weft_socket *below, void *state)
{
    return ((weft__layered *)state)->closed ? WEFT_ECLOSED : attempt_flush(below, state);
}

static int attempt_readable(weft_socket *below, void *state)
{
    (void)below;
    weft__layered *self = state;
    return self->layer->readable(self->state);
}

static int linger(weft__layered *self, int event, int (*attempt)(weft_socket *below, void *state))
{
    weft_ctx *ctx = weft_ctx_with_timeout(NULL, LINGER);
    int err = weft__socket_retry(ctx, self->below, event, attempt, self);
    weft_ctx_free(ctx);
    return err;
}

static int send_the_rest(weft_ctx *ctx, void *arg)
{
    weft__layered *self = arg;
    int err;
    do {
        err = weft__socket_retry(ctx, self->below, WEFT_WRITABLE, attempt_flush_while_open, self);
        self->flushing = false; /* a write that still saw it set has left its bytes to this task */
    } while (!err && weft__would_wait(weft__layer_flush(self)) && !atomic_exchange(&self->flushing, true));
    return end_task(self);
}

int weft__layer_flush_later(void *state, bool failed)
{
    weft__layered *self = state;
    self->write_failed = failed;
    if (!weft__would_wait(weft__layer_flush(self)) || atomic_exchange(&self->flushing, true))
        return 0;
    int err = start_task(self, send_the_rest, "rest of a write");
    if (err)
        self->flushing = false;
    return err;
}

static int send_the_end(weft_ctx *ctx, void *arg)
{
    weft__layered *self = arg;
    int err = weft__socket_retry(ctx, self->below, WEFT_WRITABLE, attempt_flush_while_open, self);
    if (err == WEFT_ECLOSED)
        err = linger(self, WEFT_WRITABLE, attempt_flush);
    if (!err)
        weft_socket_close_write(self->below);
    return end_task(self);
}

int weft__layer_close_write(void *state)
{
    weft__layered *self = state;
    if (atomic_exchange(&self->ended, true))
        return 0;
    int err = self->layer->end ? self->layer->end(self->state) : 0;
    if (!err && weft__would_wait(err = weft__layer_flush(self)))
        return start_task(self, send_the_end, "end of a stream");
    return err ? err : weft_socket_close_write(self->below);
}

static int wait_for_peer(weft_ctx *ctx, void *arg)
{
    (void)ctx;
    linger(arg, WEFT_READABLE, attempt_readable);
    return end_task(arg);
}

/* A stream whose last write did not get through gets no proper end, so the peer can tell that it was cut. */
void weft__layer_close(void *state)
{
    weft__layered *self = state;
    weft_pin(); /* the layer may wait for its lock, and a close keeps its thread */
    bool is_cut = !self->ended && self->write_failed && weft__layer_flush(self) != 0;
    if (!is_cut && weft__layer_close_write(self) == 0 && self->layer->lingers && self->layer->lingers(self->state))
        start_task(self, wait_for_peer, "closed stream");
    weft_unpin();
    self->closed = true;
    weft__readiness_signal(self->below->readiness, WEFT_WRITABLE);
    stop_using(self);
}
