#include "client/upload.h"
#include "client/timeout.h"
#include <stdatomic.h>
#include <stdlib.h>
#include <weft/task.h>
#include <weft/waitgroup.h>

/* the time-out applies to each piece, so it measures a stall and not the whole upload */
enum { PIECE_SIZE = 64 << 10 };

struct weft__upload {
    weft__connection *connection;
    weft__stream *stream;
    weft_duration timeout;
    const char *body;
    uint64_t size;
    weft_read_function *read;
    void *user;

    weft_ctx *ctx;
    weft_ctx *unanswered; /* A child of `ctx` that ends with the head. */
    weft_waitgroup running;
    _Atomic weft_time sent;
    _Atomic int error;
    char buffer[]; /* For `read`. */
};

static void fail(weft__upload *self, int err)
{
    self->error = err;
    self->connection->ops->cancel(self->connection, self->stream);
}

/* Reads the piece that follows the first `done` bytes. */
static int read_piece(weft__upload *self, uint64_t done, size_t *count, bool *last)
{
    int err = self->read(self->ctx, self->user, self->buffer, PIECE_SIZE, count);
    if (err)
        return err;
    *last = *count == 0;
    if (!self->size)
        return 0;
    if (*last || *count > self->size - done)
        return -EMSGSIZE;
    *last = *count == self->size - done;
    if (!*last)
        return 0;
    /* The last piece is held back until the source has ended too, so that a longer body never passes for whole. */
    char extra;
    size_t more = 0;
    err = self->read(self->ctx, self->user, &extra, 1, &more);
    return err || !more ? err : -EMSGSIZE;
}

/* Returns an error that must fail the request. If a write fails, the answer or the lack of one says why. */
static int send_body(weft__upload *self)
{
    bool last = false;
    for (uint64_t done = 0; !last;) {
        size_t count = self->size - done < PIECE_SIZE ? (size_t)(self->size - done) : PIECE_SIZE;
        last = done + count == self->size;
        int err = self->read ? read_piece(self, done, &count, &last) : 0;
        if (err)
            return err;
        const char *piece = self->read ? self->buffer : self->body + done;
        weft_ctx *limited = weft__timeout_begin(self->ctx, self->timeout);
        err = self->connection->ops->write(limited, self->connection, self->stream, piece, count, last);
        err = weft__timeout_end(self->ctx, limited, err);
        if (err)
            return err == -ENOMEM || (err == -ETIMEDOUT && !weft_ctx_err(self->unanswered)) ? err : 0;
        done += count;
    }
    self->sent = weft_now();
    return 0;
}

static int run(weft_ctx *ctx, void *arg)
{
    weft__upload *self = arg;
    int err = send_body(self);
    if (!err && weft_sleep(self->unanswered, self->timeout) == 0)
        err = -ETIMEDOUT;
    if (err && !weft_ctx_err(ctx))
        fail(self, err);
    weft_waitgroup_done(&self->running);
    return 0;
}

int weft__upload_start(weft_ctx *ctx, const weft_http_request *request, weft_duration timeout,
                       weft__connection *connection, weft__stream *stream, weft__upload **upload)
{
    weft__upload *self = malloc(sizeof *self + (request->read_body ? PIECE_SIZE : 0));
    if (!self)
        return -ENOMEM;
    *self = (weft__upload){.connection = connection,
                           .stream = stream,
                           .timeout = timeout,
                           .body = request->body,
                           .size = request->body_size,
                           .read = request->read_body,
                           .user = request->user,
                           .ctx = weft_ctx_without_cancel(ctx)};
    self->unanswered = weft_ctx_new(self->ctx);
    weft_waitgroup_add(&self->running, 1);
    if (weft_ctx_err(self->unanswered) ||
        weft_go_with(self->ctx, run, self, &(weft_task_options){.name = "http upload"}) != 0) {
        weft_waitgroup_done(&self->running);
        weft__upload_free(self);
        return -ENOMEM;
    }
    *upload = self;
    return 0;
}

weft_time weft__upload_answered(weft__upload *upload)
{
    weft_ctx_cancel(upload->unanswered, 0);
    return upload->sent;
}

int weft__upload_error(const weft__upload *upload)
{
    return upload->error;
}

int weft__upload_wait(weft_ctx *ctx, weft__upload *upload)
{
    int err = weft_waitgroup_wait(ctx, &upload->running);
    return err ? err : upload->error;
}

void weft__upload_free(weft__upload *upload)
{
    if (!upload)
        return;
    weft_ctx_cancel(upload->ctx, 0);
    weft_waitgroup_wait(NULL, &upload->running);
    weft_ctx_free(upload->unanswered);
    weft_ctx_free(upload->ctx);
    free(upload);
}
