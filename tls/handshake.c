#include "handshake.h"

#include "stream.h"
#include <stdlib.h>
#include <string.h>
#include <weft/context.h>

bool weft__tls_host_name(const char *text, char name[WEFT__TLS_NAME_SIZE])
{
    size_t length = strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.");
    /* OpenSSL would take a leading dot to match any subdomain. */
    bool valid = length && !text[length] && text[0] != '.' && !strstr(text, "..");
    if (valid && text[length - 1] == '.')
        length--;
    if (!valid || length >= WEFT__TLS_NAME_SIZE)
        length = 0;
    for (size_t i = 0; i < length; i++)
        name[i] = text[i] >= 'A' && text[i] <= 'Z' ? text[i] - 'A' + 'a' : text[i];
    name[length] = '\0';
    return length > 0;
}

int weft__tls_push(weft_tls *tls, weft_socket *socket, weft__tls_connection **connection)
{
    weft__tls_connection *self = calloc(1, sizeof *self);
    if (!self)
        return -ENOMEM;
    tls->references++;
    self->tls = tls;
    self->ssl = WEFT__UNSEEN(SSL_new(tls->openssl));
    BIO *bio = self->ssl && SSL_set_app_data(self->ssl, self) ? weft__tls_buffers_bio(&self->buffers) : NULL;
    if (bio)
        SSL_set_bio(self->ssl, bio, bio);
    weft__tls_clear_errors();
    int err = bio ? weft_layer_push(socket, &weft__tls_layer, self, &self->below) : -ENOMEM;
    if (err) {
        weft__tls_connection_free(self);
        return err;
    }
    *connection = self;
    return weft_layer_hold(socket);
}

static int step(weft__tls_connection *self)
{
    weft_mutex_lock(&self->lock);
    weft__tls_clear_errors();
    /* The first handshake that needs a trusted certificate fills in its cached fields, behind an atomic flag. */
    int outcome =
        self->failure ? self->failure : weft__tls_outcome(self, WEFT__ALWAYS_UNSEEN(SSL_do_handshake(self->ssl)));
    weft_mutex_unlock(&self->lock);
    return outcome;
}

/* An empty write waits until the layers have sent all that they hold. */
static int flush(weft_ctx *ctx, weft_socket *socket)
{
    return weft_socket_write(ctx, socket, NULL, 0, NULL);
}

static int exchange(weft_ctx *ctx, weft__tls_connection *self, weft_socket *socket,
                    int (*choose)(weft_ctx *ctx, weft__tls_connection *self))
{
    int err = weft_ctx_err(ctx);
    while (!err) {
        int outcome = step(self);
        /* The last output of a TLS 1.3 server is a ticket, which goes with its first write. A client that only sends
         * then never has unread bytes, with which its close would reset the connection. */
        if (!outcome)
            return SSL_is_server(self->ssl) && SSL_version(self->ssl) >= TLS1_3_VERSION ? 0 : flush(ctx, socket);
        if (outcome == WEFT__TLS_WANTS_CERTIFICATE && choose)
            err = choose(ctx, self);
        else if (outcome != WEFT__TLS_WANTS_INPUT)
            err = outcome > 0 ? WEFT_ETRUNCATED : outcome;
        else if (!(err = flush(ctx, socket)))
            err = weft_socket_wait(ctx, socket, WEFT_READABLE);
    }
    return err;
}

static int finish(weft__tls_connection *self, int err, bool timed_out)
{
    if (!err) {
        self->state = WEFT__TLS_OPEN;
        weft__tls_trim(self);
        return 0;
    }
    weft__tls_try_send(&self->buffers, self->below); /* the alert that tells the peer why */
    if (timed_out)
        return weft__tls_fail(self, -ETIMEDOUT, "the TLS handshake took longer than handshake_timeout");
    return weft__tls_fail(self, err, NULL);
}

int weft__tls_handshake(weft_ctx *ctx, weft__tls_connection *self, weft_socket *socket,
                        int (*choose)(weft_ctx *ctx, weft__tls_connection *self))
{
    /* The child context also keeps `ctx` alive, which its owner may free between two waits. */
    weft_ctx *limited = weft_ctx_with_timeout(ctx, self->tls->handshake_timeout);
    int err = exchange(limited, self, socket, choose);
    bool timed_out = err == WEFT_EDEADLINE && weft_ctx_err(limited) && !weft_ctx_err(ctx);
    if (err == WEFT_ECANCELED && weft_ctx_cause(limited) == -ENOMEM && !weft_ctx_err(ctx))
        err = -ENOMEM;
    weft_ctx_free(limited);
    weft_mutex_lock(&self->lock);
    err = finish(self, err, timed_out);
    weft_mutex_unlock(&self->lock);
    return err;
}
