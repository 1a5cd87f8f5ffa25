/* A connection's life: in use, perhaps retired, failed, and freed. */
#include "h2/h2.h"
#include <stdlib.h>

/* Until the server says how many streams it takes, the pool is told the least that RFC 9113 recommends. Only the first
 * request is really sent before then. */
enum { ASSUMED_CAPACITY = 100 };

static size_t capacity(const weft__connection *connection)
{
    return atomic_load_explicit(&((const weft__h2 *)connection)->capacity, memory_order_relaxed);
}

bool weft__h2_is_retired(const weft__h2 *self)
{
    return capacity(&self->base) == 0;
}

void weft__h2_retire(weft__h2 *self)
{
    atomic_store_explicit(&self->capacity, 0, memory_order_relaxed);
    weft_cond_broadcast(&self->changed);
}

void weft__h2_fail(weft__h2 *self, weft__h2_failure failure)
{
    if (self->failure.err)
        return;
    self->failure = failure;
    weft__h2_retire(self);
    while (self->streams) {
        weft__h2_stream *stream = self->streams;
        weft__h2_failure own = failure;
        own.unprocessed = !stream->sent;
        own.unanswered = failure.unanswered && !stream->answered;
        if (own.unanswered && own.err == WEFT_ETRUNCATED)
            own.err = WEFT_ENOANSWER;
        weft__h2_stream_fail(stream, own);
        weft__h2_stream_closed(self, stream);
    }
}

void weft__h2_fail_as_broken(weft__h2 *self)
{
    const char *problem = self->has_settings ? "the server broke the HTTP/2 protocol"
                                             : "the server agreed to HTTP/2, and does not speak it";
    weft__h2_fail(self, (weft__h2_failure){WEFT_EHTTP, problem, .avoid_http2 = true});
}

static bool is_alive(weft__connection *connection)
{
    weft__h2 *self = (weft__h2 *)connection;
    weft_mutex_lock(&self->lock);
    if (!self->reading)
        weft__h2_catch_up(self);
    bool alive = !weft__h2_is_retired(self);
    weft__h2_unlock(self);
    return alive;
}

static void connection_free(weft__connection *connection)
{
    weft__h2 *self = (weft__h2 *)connection;
    weft_mutex_lock(&self->lock);
    weft__h2_fail(self, (weft__h2_failure){.err = WEFT_ECLOSED});
    weft_socket_close(self->socket);
    while (self->reading || self->writing)
        weft_cond_wait(NULL, &self->changed, &self->lock);
    weft_mutex_unlock(&self->lock);
    nghttp2_session_del(self->session);
    weft_socket_free(self->socket);
    free(self);
}

static const weft__connection_ops ops = {.capacity = capacity,
                                         .is_alive = is_alive,
                                         .open = weft__h2_open,
                                         .write = weft__h2_write,
                                         .head = weft__h2_head,
                                         .read = weft__h2_read,
                                         .cancel = weft__h2_cancel,
                                         .close = weft__h2_close,
                                         .free = connection_free};

/* The preface is only queued, so that it leaves in one write with the first request. */
int weft__http2_new(weft_socket *socket, size_t head_limit, weft__connection **connection)
{
    *connection = NULL;
    weft__h2 *self = malloc(sizeof *self);
    if (!self) {
        weft_socket_free(socket);
        return -ENOMEM;
    }
    *self = (weft__h2){.base = {&ops},
                       .capacity = ASSUMED_CAPACITY,
                       .socket = socket,
                       .head_limit = head_limit,
                       .drain_at = WEFT_FOREVER,
                       .last_input_at = weft_now()};
    int err = weft__h2_session_new(self);
    if (err)
        connection_free(&self->base);
    else
        *connection = &self->base;
    return err;
}
