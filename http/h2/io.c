/* The two tasks that use the socket.
 *
 * The writer exists while nghttp2 has frames to send, and gathers those of many streams into one write. The reader
 * exists while a stream is open or a PING is unanswered, and also runs the connection's timers. */
#include "h2/h2.h"
#include <stdlib.h>
#include <string.h>
#include <weft/task.h>
#include <weft/tls.h>

enum {
    READ_SIZE = 16 << 10,  /* TLS gives one record at a time. */
    BATCH_SIZE = 48 << 10, /* A write takes no more frames once it has this much. */
    FIRST_BATCH_CAPACITY = 1 << 10,
    CATCH_UP_READS = 64,    /* bounds the time under the lock while a server keeps sending */
    STACK_SIZE = 256 << 10, /* The usual size, also if the program has chosen a tiny one. */
};

static void fail_in_nghttp2(weft__h2 *self, ssize_t code)
{
    int err = code == NGHTTP2_ERR_NOMEM                    ? -ENOMEM
              : code == NGHTTP2_ERR_TOO_MANY_CONTINUATIONS ? WEFT_ETOOLARGE
                                                           : WEFT_EHTTP;
    weft__h2_fail(self, (weft__h2_failure){err, nghttp2_strerror((int)code), .avoid_http2 = err != -ENOMEM});
}

/* Whether a socket's error says that the server has gone. A shortage here does not. An alert of TLS, such as the demand
 * for a certificate, says nothing about HTTP/2, and would come again. */
static bool is_loss(int err)
{
    return err != WEFT_ETLS && err != -ENOMEM && err != -ENOBUFS;
}

static void fail_in_socket(weft__h2 *self, int err)
{
    /* nghttp2 has found a protocol error, and the writer has not come to its GOAWAY yet. */
    if (!self->has_goaway && !nghttp2_session_check_request_allowed(self->session))
        weft__h2_fail_as_broken(self);
    bool lost = is_loss(err);
    weft__h2_failure failure = {err, weft_tls_strerror(self->socket, err), .unanswered = lost,
                                .avoid_http2 = lost && (self->has_protocol_error || !self->has_settings)};
    if (err == WEFT_ETRUNCATED)
        failure.problem = self->has_protocol_error ? "the server ended the connection with an HTTP/2 error"
                                                   : "the server closed the HTTP/2 connection";
    weft__h2_fail(self, failure);
}

/* Acts on the result of a read. */
static void process_input(weft__h2 *self, int err, const uint8_t *data, size_t size)
{
    if (self->failure.err)
        return;
    if (!size) {
        fail_in_socket(self, err ? err : WEFT_ETRUNCATED);
        return;
    }
    weft__h2_note_input(self);
    ssize_t result = nghttp2_session_mem_recv(self->session, data, size);
    if (result < 0)
        fail_in_nghttp2(self, result);
}

void weft__h2_catch_up(weft__h2 *self)
{
    uint8_t input[1024];
    for (int i = 0; i < CATCH_UP_READS && !self->failure.err; i++) {
        size_t size;
        int err = weft_socket_try_read(self->socket, input, sizeof input, &size);
        if (err == WEFT_EAGAIN)
            break;
        process_input(self, err, input, size);
    }
}

static bool needs_reader(const weft__h2 *self)
{
    return !self->failure.err && (self->streams || self->pinged_at);
}

static weft_time next_alarm(const weft__h2 *self)
{
    weft_time due = weft__h2_liveness_due(self);
    return due < self->drain_at ? due : self->drain_at;
}

/* Reads until the alarm, or until nothing more is expected. One context serves all these reads. */
static void read_until_alarm(weft__h2 *self)
{
    self->alarm_at = next_alarm(self);
    weft_ctx *alarm = weft_ctx_with_deadline(NULL, self->alarm_at);
    uint8_t input[READ_SIZE];
    while (needs_reader(self) && !weft_ctx_err(alarm)) {
        size_t size;
        self->alarm = alarm;
        weft__h2_unlock(self);
        int err = weft_socket_read(alarm, self->socket, input, sizeof input, &size);
        weft_mutex_lock(&self->lock);
        self->alarm = NULL;
        if (!err || err != weft_ctx_err(alarm))
            process_input(self, err, input, size);
    }
    if (weft_ctx_cause(alarm) == -ENOMEM)
        weft__h2_fail(self, (weft__h2_failure){.err = -ENOMEM});
    weft_ctx_free(alarm);
}

static int reader(weft_ctx *ctx, void *arg)
{
    (void)ctx;
    weft__h2 *self = arg;
    weft_mutex_lock(&self->lock);
    while (needs_reader(self)) {
        read_until_alarm(self);
        weft_time now = weft_now();
        if (!needs_reader(self) || now < next_alarm(self))
            continue;
        /* Read what has arrived first, so that a delay of this task is not taken for the server's silence. */
        weft__h2_catch_up(self);
        if (!self->failure.err) {
            weft__h2_end_drains(self, now);
            weft__h2_check_liveness(self, now);
        }
    }
    self->reading = false;
    weft_cond_broadcast(&self->changed);
    weft__h2_unlock(self);
    return 0;
}

typedef struct batch {
    uint8_t *data;
    size_t size, capacity;
} batch;

static bool append(batch *output, const uint8_t *data, size_t size)
{
    if (output->size + size > output->capacity) {
        size_t capacity = 2 * output->size + size + FIRST_BATCH_CAPACITY;
        uint8_t *grown = realloc(output->data, capacity);
        if (!grown)
            return false;
        output->data = grown;
        output->capacity = capacity;
    }
    memcpy(output->data + output->size, data, size);
    output->size += size;
    return true;
}

/* Returns whether there is anything to write. */
static bool gather(weft__h2 *self, batch *output)
{
    output->size = 0;
    while (output->size < BATCH_SIZE && !self->failure.err) {
        const uint8_t *frame;
        ssize_t size = nghttp2_session_mem_send(self->session, &frame);
        if (!size)
            break;
        if (size < 0 || !append(output, frame, (size_t)size))
            fail_in_nghttp2(self, size < 0 ? size : NGHTTP2_ERR_NOMEM);
    }
    return output->size > 0;
}

static void update_reader(weft__h2 *self);

static int writer(weft_ctx *ctx, void *arg)
{
    weft__h2 *self = arg;
    batch output = {0};
    weft_mutex_lock(&self->lock);
    if (self->busy > 1 || self->has_answered) {
        /* The fibers that are ready to run may have requests to add. */
        weft_mutex_unlock(&self->lock);
        weft_yield();
        weft_mutex_lock(&self->lock);
    }
    while (gather(self, &output)) {
        update_reader(self);
        weft_mutex_unlock(&self->lock);
        int err = weft_socket_write(ctx, self->socket, output.data, output.size, NULL);
        weft_mutex_lock(&self->lock);
        if (err) {
            /* After a loss, answers and a GOAWAY may still be unread, so it is for the reader to find the end. After
             * any other error, no end would come. */
            if (!is_loss(err) && !self->failure.err)
                fail_in_socket(self, err);
            self->cannot_write = true;
            weft__h2_retire(self);
            break;
        }
        self->batches++;
        weft_cond_broadcast(&self->changed);
        if (output.size >= BATCH_SIZE)
            weft__h2_uploaded(self);
    }
    free(output.data);
    update_reader(self);
    if (self->failure.err)
        weft_socket_close(self->socket);
    self->writing = false;
    weft_cond_broadcast(&self->changed);
    weft_mutex_unlock(&self->lock);
    return 0;
}

static bool start(weft__h2 *self, weft_task *task, const char *name)
{
    int err = weft_go_with(NULL, task, self, &(weft_task_options){.name = name, .stack_size = STACK_SIZE});
    if (err)
        weft__h2_fail(self, (weft__h2_failure){.err = err});
    return !err;
}

static void update_reader(weft__h2 *self)
{
    if (!self->reading && needs_reader(self))
        self->reading = start(self, reader, "HTTP/2 reader");
    else if (self->alarm && (!needs_reader(self) || next_alarm(self) < self->alarm_at))
        weft_ctx_cancel(self->alarm, 0);
}

void weft__h2_update_tasks(weft__h2 *self)
{
    if (!self->writing && !self->failure.err && !self->cannot_write && nghttp2_session_want_write(self->session))
        self->writing = start(self, writer, "HTTP/2 writer");
    update_reader(self);
    if (self->failure.err && !self->sending_goaway)
        weft_socket_close(self->socket);
}

void weft__h2_unlock(weft__h2 *self)
{
    weft__h2_update_tasks(self);
    weft_mutex_unlock(&self->lock);
}
