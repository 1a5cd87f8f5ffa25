/* Creating and freeing a connection, recording its failure, and describing it. */
#include "connection.h"
#include "cause.h"
#include <openssl/err.h>
#include <stdlib.h>
#include <string.h>

void weft__tls_connection_free(void *state)
{
    weft__tls_connection *self = state;
    WEFT__UNSEEN((SSL_free(self->ssl), 0));
    weft__tls_buffers_release(&self->buffers);
    weft_tls_free(self->tls);
    free(self->server);
    free(self->protocol);
    free(self->peer);
    free(self);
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

/* Peeking at the error queue costs far less than clearing it. */
void weft__tls_clear_errors(void)
{
    if (WEFT__UNSEEN(ERR_peek_error()))
        WEFT__UNSEEN((ERR_clear_error(), 0));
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
    int outcome = WEFT__UNSEEN(classify(self, returned));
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

const char *weft_tls_strerror(weft_socket *socket, int code)
{
    weft__tls_connection *self = socket ? weft_layer_state(socket, &weft__tls_layer) : NULL;
    if (!self || !code)
        return weft_strerror(code);
    weft_mutex_lock(&self->lock);
    const char *text = code == self->failure ? self->cause : weft_strerror(code);
    weft_mutex_unlock(&self->lock);
    return text;
}

/* As in RFC 2253, which escapes control characters. */
static char *subject_of(const X509 *certificate)
{
    if (!certificate)
        return strdup("");
    BIO *memory = BIO_new(BIO_s_mem());
    char *subject = NULL;
    unsigned long flags = XN_FLAG_RFC2253 & ~(unsigned long)ASN1_STRFLGS_ESC_MSB;
    if (memory && X509_NAME_print_ex(memory, X509_get_subject_name(certificate), 0, flags) >= 0) {
        char *text;
        long length = BIO_get_mem_data(memory, &text);
        subject = strndup(length ? text : "", (size_t)length);
    }
    BIO_free(memory);
    weft__tls_clear_errors();
    return subject;
}

static int describe(weft__tls_connection *self, weft_tls_info *info)
{
    if (self->state == WEFT__TLS_HANDSHAKING)
        return -ENOTCONN;
    X509 *certificate = SSL_get0_peer_certificate(self->ssl);
    const unsigned char *protocol;
    unsigned length;
    SSL_get0_alpn_selected(self->ssl, &protocol, &length);
    if (!self->protocol)
        self->protocol = strndup(length ? (const char *)protocol : "", length);
    if (!self->peer)
        self->peer = subject_of(certificate);
    if (!self->protocol || !self->peer)
        return -ENOMEM;
    *info = (weft_tls_info){.version = SSL_get_version(self->ssl),
                            .cipher = SSL_get_cipher_name(self->ssl),
                            .protocol = self->protocol,
                            .name = self->has_sni ? self->name : "",
                            .peer = self->peer,
                            .peer_certificate = certificate,
                            .resumed = SSL_session_reused(self->ssl)};
    return 0;
}

int weft_tls_get_info(weft_socket *socket, weft_tls_info *info)
{
    *info = (weft_tls_info){.version = "", .cipher = "", .protocol = "", .name = "", .peer = ""};
    weft__tls_connection *self = weft_layer_state(socket, &weft__tls_layer);
    if (!self)
        return -ENOTCONN;
    weft_mutex_lock(&self->lock);
    int err = describe(self, info);
    weft_mutex_unlock(&self->lock);
    return err;
}
