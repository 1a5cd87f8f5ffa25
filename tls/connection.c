/* Frees a connection, and turns the results of OpenSSL's calls into its failure. */
#include "connection.h"
#include "cause.h"
#include <openssl/err.h>
#include <stdlib.h>
#include <string.h>

void weft__tls_connection_free(void *state)
{
    weft__tls_connection *self = state;
    WEFT__TLS_UNSEEN((SSL_free(self->ssl), 0));
    weft__tls_buffers_release(&self->buffers);
    weft_tls_free(self->tls);
    free(self->server);
    free(self->protocol);
    free(self->peer);
    free(self);
}

/* Peeking at the error queue costs far less than clearing it. */
void weft__tls_clear_errors(void)
{
    if (WEFT__TLS_UNSEEN(ERR_peek_error()))
        WEFT__TLS_UNSEEN((ERR_clear_error(), 0));
}

int weft__tls_fail(weft__tls_connection *self, int err, const char *cause)
{
    if (!self->failure) {
        self->failure = err;
        weft__tls_format(self->cause, "%s", cause ? cause : weft_strerror(err));
    }
    return self->failure;
}

static int classify(weft__tls_connection *self, int returned)
{
    if (self->buffers.error)
        return weft__tls_fail(self, self->buffers.error, NULL);
    switch (SSL_get_error(self->ssl, returned)) {
    case SSL_ERROR_NONE:
        return 0;
    case SSL_ERROR_WANT_READ:
        return WEFT__TLS_WANTS_INPUT;
    case SSL_ERROR_WANT_X509_LOOKUP:
        return WEFT__TLS_WANTS_CERTIFICATE;
    case SSL_ERROR_ZERO_RETURN:
        return WEFT__TLS_PEER_ENDED;
    default:
        if (!self->failure)
            self->failure = weft__tls_cause(self->ssl, self->name, self->cause);
        return self->failure;
    }
}

int weft__tls_outcome(weft__tls_connection *self, int returned)
{
    int outcome = WEFT__TLS_UNSEEN(classify(self, returned));
    weft__tls_clear_errors();
    return outcome;
}

/* SSL_MODE_RELEASE_BUFFERS alone keeps 16 KiB after reading a ticket. Before 3.0.14, SSL_free_buffers() is safe only
 * between two records, where the next thing to read is a header. */
void weft__tls_trim(weft__tls_connection *self)
{
    if (!SSL_in_init(self->ssl) && !SSL_has_pending(self->ssl) && strcmp(SSL_rstate_string(self->ssl), "RH") == 0)
        SSL_free_buffers(self->ssl);
}
