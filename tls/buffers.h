/* The encrypted bytes between OpenSSL and the socket. OpenSSL sees only these buffers and never the socket, so no call
 * of OpenSSL's can wait, and it always has room to write. An empty buffer holds no memory. */
#ifndef WEFT_TLS_BUFFERS_H
#define WEFT_TLS_BUFFERS_H

#include <openssl/bio.h>
#include <weft/socket.h>

typedef struct weft__tls_buffer {
    char *data;
    size_t start, end, capacity;
} weft__tls_buffer;

typedef struct weft__tls_buffers {
    weft__tls_buffer input, output;
    int error; /* why the output refused bytes: -ENOMEM or -ENOBUFS */
} weft__tls_buffers;

static inline size_t weft__tls_held(const weft__tls_buffer *buffer)
{
    return buffer->end - buffer->start;
}

/* A BIO that reads the input and writes the output, or NULL. */
BIO *weft__tls_buffers_bio(weft__tls_buffers *self);
void weft__tls_buffers_release(weft__tls_buffers *self);

/* Fills the input, which must be empty. Returns 0, WEFT_EAGAIN, WEFT_ETRUNCATED at the end, or an error. */
int weft__tls_try_receive(weft__tls_buffers *self, weft_socket *below);

/* Returns 0 once the output is empty, WEFT_EAGAIN, or the socket's error. */
int weft__tls_try_send(weft__tls_buffers *self, weft_socket *below);

#endif
