#include "buffers.h"
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
    INPUT_SIZE = 33 << 10, /* two full records */
    /* Only a peer that keeps provoking alerts, and reads none, can reach this. */
    OUTPUT_LIMIT = 1 << 20
};

static void consume(weft__tls_buffer *buffer, size_t count)
{
    buffer->start += count;
    if (buffer->start == buffer->end) {
        free(buffer->data);
        *buffer = (weft__tls_buffer){0};
    }
}

static int append(weft__tls_buffer *buffer, const char *data, size_t size)
{
    size_t needed = buffer->end + size;
    if (needed > OUTPUT_LIMIT)
        return -ENOBUFS;
    if (needed > buffer->capacity) {
        size_t capacity = needed > 2 * buffer->capacity ? needed : 2 * buffer->capacity;
        char *grown = realloc(buffer->data, capacity);
        if (!grown)
            return -ENOMEM;
        buffer->data = grown;
        buffer->capacity = capacity;
    }
    memcpy(buffer->data + buffer->end, data, size);
    buffer->end = needed;
    return 0;
}

static int bio_read(BIO *bio, char *data, size_t size, size_t *count)
{
    weft__tls_buffer *input = &((weft__tls_buffers *)BIO_get_data(bio))->input;
    BIO_clear_retry_flags(bio);
    *count = size < weft__tls_held(input) ? size : weft__tls_held(input);
    if (!*count) {
        BIO_set_retry_read(bio);
        return 0;
    }
    memcpy(data, input->data + input->start, *count);
    consume(input, *count);
    return 1;
}

static int bio_write(BIO *bio, const char *data, size_t size, size_t *count)
{
    weft__tls_buffers *self = BIO_get_data(bio);
    BIO_clear_retry_flags(bio);
    if (!self->error && size)
        self->error = append(&self->output, data, size);
    *count = self->error ? 0 : size;
    return !self->error;
}

static long bio_control(BIO *bio, int command, long number, void *pointer)
{
    (void)bio, (void)number, (void)pointer;
    return command == BIO_CTRL_FLUSH;
}

/* Made once and kept; not by pthread_once(), which could not try again after a lack of memory. */
static const BIO_METHOD *bio_method(void)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static BIO_METHOD *method;
    pthread_mutex_lock(&lock);
    if (!method && (method = BIO_meth_new(BIO_TYPE_SOURCE_SINK, "weft"))) {
        BIO_meth_set_read_ex(method, bio_read);
        BIO_meth_set_write_ex(method, bio_write);
        BIO_meth_set_ctrl(method, bio_control);
    }
    const BIO_METHOD *made = method;
    pthread_mutex_unlock(&lock);
    return made;
}

BIO *weft__tls_buffers_bio(weft__tls_buffers *self)
{
    const BIO_METHOD *method = bio_method();
    BIO *bio = method ? BIO_new(method) : NULL;
    if (bio) {
        BIO_set_data(bio, self);
        BIO_set_init(bio, 1);
    }
    return bio;
}

void weft__tls_buffers_release(weft__tls_buffers *self)
{
    free(self->input.data);
    free(self->output.data);
}

int weft__tls_try_receive(weft__tls_buffers *self, weft_socket *below)
{
    char *data = malloc(INPUT_SIZE);
    if (!data)
        return -ENOMEM;
    size_t count;
    int err = weft_socket_try_read(below, data, INPUT_SIZE, &count);
    if (!count) {
        free(data);
        return err ? err : WEFT_ETRUNCATED;
    }
    /* Shrink the buffer, since bytes past the record that the caller wants may stay in it for a long time. */
    char *fitted = count < INPUT_SIZE / 2 ? realloc(data, count) : NULL;
    self->input = (weft__tls_buffer){fitted ? fitted : data, 0, count, count};
    return 0;
}

int weft__tls_try_send(weft__tls_buffers *self, weft_socket *below)
{
    weft__tls_buffer *output = &self->output;
    if (!weft__tls_held(output))
        return 0;
    size_t count;
    int err = weft_socket_try_write(below, output->data + output->start, weft__tls_held(output), &count);
    consume(output, count);
    return err ? err : weft__tls_held(output) ? WEFT_EAGAIN : 0;
}
