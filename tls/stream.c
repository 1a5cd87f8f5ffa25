#include "stream.h"

#include "connection.h"
#include <linux/tcp.h>
#include <netinet/in.h>
#include <stdlib.h>
#include <string.h>

enum {
    RECORD_SIZE = SSL3_RT_MAX_PLAIN_LENGTH,
    BATCH_SIZE = 3 * RECORD_SIZE, /* output is sent once there is this much, and at the end of a write */
    /* This many bytes in one call without any plain text count as a flood, which would make a read miss its
     * deadline. */
    FLOOD_SIZE = 256 << 10
};

static int check_open(const weft__tls_connection *self)
{
    return self->state == WEFT__TLS_HANDSHAKING ? -ENOTCONN : self->failure;
}

static int send_output(weft__tls_connection *self)
{
    int err = weft__tls_try_send(&self->buffers, self->below);
    self->congested = err != 0;
    return err;
}

typedef enum operation { READ, PEEK, WRITE } operation;

static int call_openssl(weft__tls_connection *self, operation what, void *data, size_t size, size_t *count)
{
    weft__tls_clear_errors();
    int returned = WEFT__TLS_UNSEEN(what == READ   ? SSL_read_ex(self->ssl, data, size, count)
                                    : what == PEEK ? SSL_peek_ex(self->ssl, data, size, count)
                                                   : SSL_write_ex(self->ssl, data, size, count));
    return weft__tls_outcome(self, returned);
}

/* Repeats the call while it wants input, and some has arrived. */
static int perform(weft__tls_connection *self, operation what, void *data, size_t size, size_t *count)
{
    int outcome = check_open(self);
    for (size_t taken = 0; !outcome; taken += weft__tls_held(&self->buffers.input)) {
        if (taken > FLOOD_SIZE)
            return weft__tls_fail(self, WEFT_ETLS, "the peer floods the connection with records that carry no data");
        outcome = call_openssl(self, what, data, size, count);
        if (outcome != WEFT__TLS_WANTS_INPUT)
            break;
        outcome = weft__tls_held(&self->buffers.input) ? 0 : weft__tls_try_receive(&self->buffers, self->below);
    }
    return outcome;
}

static int read_plain(weft__tls_connection *self, operation what, void *buffer, size_t size, size_t *count)
{
    size_t held = weft__tls_held(&self->buffers.output);
    int outcome = perform(self, what, buffer, size, count);
    if (self->state != WEFT__TLS_HANDSHAKING)
        weft__tls_trim(self);
    /* An alert goes now if there is room, and otherwise with the next write. */
    if (weft__tls_held(&self->buffers.output) > held)
        send_output(self);
    if (outcome)
        *count = 0;
    return outcome == WEFT__TLS_PEER_ENDED ? 0 : outcome;
}

static int tls_read(void *state, void *buffer, size_t size, size_t *count)
{
    weft__tls_connection *self = state;
    weft_mutex_lock(&self->lock);
    int err = read_plain(self, READ, buffer, size, count);
    weft_mutex_unlock(&self->lock);
    return err;
}

/* For a handshake, readable means that its next step has input, or has failed. */
static int feed_handshake(weft__tls_connection *self)
{
    if (self->failure || weft__tls_held(&self->buffers.input))
        return 0;
    int err = weft__tls_try_receive(&self->buffers, self->below);
    if (!err || err == WEFT_EAGAIN)
        return err;
    return weft__tls_fail(self, err, err == WEFT_ETRUNCATED ? "the peer hung up during the TLS handshake" : NULL);
}

static int tls_readable(void *state)
{
    weft__tls_connection *self = state;
    char byte;
    size_t count;
    weft_mutex_lock(&self->lock);
    int err = self->state == WEFT__TLS_HANDSHAKING ? feed_handshake(self) : read_plain(self, PEEK, &byte, 1, &count);
    weft_mutex_unlock(&self->lock);
    return err;
}

/* Copies up to one record's worth of the parts into `record`, so that small parts share a record. With NULL it only
 * returns the size. */
static size_t gather(const struct iovec *parts, size_t n, char *record)
{
    size_t size = 0;
    for (size_t i = 0; i < n && size < RECORD_SIZE; i++) {
        size_t step = parts[i].iov_len < RECORD_SIZE - size ? parts[i].iov_len : RECORD_SIZE - size;
        if (record && step)
            memcpy(record + size, parts[i].iov_base, step);
        size += step;
    }
    return size;
}

/* OpenSSL cannot write while a message of the peer's, such as a ticket, has only partly arrived. */
static int as_write_result(int outcome)
{
    return outcome == WEFT_EAGAIN ? -EINPROGRESS : outcome > 0 ? -EPIPE : outcome;
}

static int encrypt_record(weft__tls_connection *self, const struct iovec *parts, size_t n, size_t *count)
{
    size_t size = gather(parts, n, NULL);
    char *record = size > parts->iov_len ? malloc(size) : NULL;
    if (record)
        gather(parts, n, record);
    else
        size = gather(parts, 1, NULL);
    int outcome = perform(self, WRITE, record ? record : parts->iov_base, size, count);
    free(record);
    return as_write_result(outcome);
}

static int tls_write(void *state, const struct iovec *parts, size_t n, size_t *count)
{
    weft__tls_connection *self = state;
    weft_mutex_lock(&self->lock);
    int err = self->state > WEFT__TLS_OPEN ? -EPIPE : check_open(self);
    if (!err && (self->congested || weft__tls_held(&self->buffers.output) >= BATCH_SIZE))
        err = send_output(self);
    if (!err)
        err = encrypt_record(self, parts, n, count);
    weft_mutex_unlock(&self->lock);
    if (err)
        *count = 0;
    return err;
}

static int queue_close_notify(weft__tls_connection *self)
{
    if (SSL_in_init(self->ssl)) {
        char byte;
        size_t count;
        int outcome = perform(self, PEEK, &byte, 1, &count);
        if (SSL_in_init(self->ssl))
            return as_write_result(outcome);
    }
    self->state = WEFT__TLS_ENDED;
    weft__tls_clear_errors();
    return as_write_result(weft__tls_outcome(self, WEFT__TLS_UNSEEN(SSL_shutdown(self->ssl)) < 0 ? -1 : 1));
}

static int tls_flush(void *state)
{
    weft__tls_connection *self = state;
    weft_mutex_lock(&self->lock);
    int err = self->state == WEFT__TLS_ENDING && !self->failure ? queue_close_notify(self) : 0;
    if (!err)
        err = send_output(self);
    weft_mutex_unlock(&self->lock);
    return err;
}

/* A connection that has failed sends no close_notify, so its peer sees that the stream was cut short. */
static int tls_end(void *state)
{
    weft__tls_connection *self = state;
    weft_mutex_lock(&self->lock);
    if (self->state == WEFT__TLS_OPEN)
        self->state = WEFT__TLS_ENDING;
    weft_mutex_unlock(&self->lock);
    return 0;
}

/* A peer sends tickets and close_notify unasked. If one is unread at the close or comes later, the kernel resets the
 * connection and drops what it has not sent yet. */
static bool tls_lingers(void *state)
{
    weft__tls_connection *self = state;
    weft_mutex_lock(&self->lock);
    bool holds_output = weft__tls_held(&self->buffers.output) > 0;
    int err = check_open(self);
    weft_mutex_unlock(&self->lock);
    if (err || holds_output)
        return !err;
    struct tcp_info info = {0};
    size_t size = sizeof info;
    return weft_socket_get_option(self->below, IPPROTO_TCP, TCP_INFO, &info, &size) == 0 && info.tcpi_notsent_bytes;
}

const weft_layer weft__tls_layer = {.read = tls_read,
                                    .readable = tls_readable,
                                    .write = tls_write,
                                    .flush = tls_flush,
                                    .end = tls_end,
                                    .lingers = tls_lingers,
                                    .free = weft__tls_connection_free};
