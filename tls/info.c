/* What a user can ask about a connection. */
#include "connection.h"

#include "stream.h"

#include <string.h>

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
