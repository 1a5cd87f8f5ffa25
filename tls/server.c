#include "server.h"

#include "handshake.h"
#include <openssl/sha.h>
#include <weft/context.h>

/* A ticket is good only for the name for which it was issued. */
static int bind_session_to_name(SSL *ssl, int *alert, void *unused)
{
    (void)unused;
    const unsigned char *extension = (const unsigned char *)"";
    size_t size = 0;
    SSL_client_hello_get0_ext(ssl, TLSEXT_TYPE_server_name, &extension, &size);
    unsigned char digest[SHA256_DIGEST_LENGTH];
    if (SHA256(extension, size, digest) && SSL_set_session_id_context(ssl, digest, sizeof digest))
        return SSL_CLIENT_HELLO_SUCCESS;
    *alert = SSL_AD_INTERNAL_ERROR;
    return SSL_CLIENT_HELLO_ERROR;
}

static SSL_TICKET_RETURN check_ticket(SSL *ssl, SSL_SESSION *session, const unsigned char *key, size_t key_size,
                                      SSL_TICKET_STATUS status, void *unused)
{
    (void)ssl, (void)key, (void)key_size, (void)unused;
    bool decrypted = status == SSL_TICKET_SUCCESS || status == SSL_TICKET_SUCCESS_RENEW;
    if (!decrypted || weft__tls_session_outlived_certificate(session))
        return SSL_TICKET_RETURN_IGNORE_RENEW;
    return status == SSL_TICKET_SUCCESS ? SSL_TICKET_RETURN_USE : SSL_TICKET_RETURN_USE_RENEW;
}

/* OpenSSL calls this on a client too. */
static int note_name(SSL *ssl, int *alert, void *unused) /* NOLINT(readability-non-const-parameter) */
{
    (void)alert, (void)unused;
    weft__tls_connection *self = SSL_get_app_data(ssl);
    const char *name = SSL_get_servername(ssl, TLSEXT_NAMETYPE_host_name);
    if (SSL_is_server(ssl))
        self->has_sni = weft__tls_host_name(name ? name : "", self->name);
    return SSL_TLSEXT_ERR_OK;
}

static int select_protocol(SSL *ssl, const unsigned char **selected, unsigned char *size, const unsigned char *offered,
                           unsigned offered_size, void *arg)
{
    (void)ssl;
    const weft_tls *tls = arg;
    if (!tls->protocols)
        return SSL_TLSEXT_ERR_NOACK;
    unsigned char *found;
    if (SSL_select_next_proto(&found, size, tls->protocols, tls->protocols_size, offered, offered_size) !=
        OPENSSL_NPN_NEGOTIATED)
        return SSL_TLSEXT_ERR_ALERT_FATAL;
    *selected = found;
    return SSL_TLSEXT_ERR_OK;
}

void weft__tls_prepare_server(weft_tls *tls)
{
    SSL_CTX_set_client_hello_cb(tls->openssl, bind_session_to_name, NULL);
    SSL_CTX_set_session_ticket_cb(tls->openssl, NULL, check_ticket, NULL);
    SSL_CTX_set_tlsext_servername_callback(tls->openssl, note_name);
    SSL_CTX_set_alpn_select_cb(tls->openssl, select_protocol, tls);
}

/* Makes OpenSSL return once, so that `choose` runs outside it and may wait. */
static int pause_to_choose(SSL *ssl, void *arg)
{
    (void)ssl;
    const weft__tls_connection *self = arg;
    return self->failure ? 0 : self->has_chosen ? 1 : -1;
}

static int use_certificate(weft__tls_connection *self, weft_tls *chosen)
{
    X509 *certificate = SSL_CTX_get0_certificate(chosen->openssl);
    if (!certificate)
        return weft__tls_fail(self, -EINVAL, "`choose` gave no certificate, and the server has none of its own");
    if (chosen == self->tls)
        return 0;
    STACK_OF(X509) *chain = NULL;
    SSL_CTX_get0_chain_certs(chosen->openssl, &chain);
    SSL_certs_clear(self->ssl); /* or one with another kind of key could win */
    weft__tls_clear_errors();
    EVP_PKEY *key = SSL_CTX_get0_privatekey(chosen->openssl);
    return weft__tls_outcome(self, SSL_use_cert_and_key(self->ssl, certificate, key, chain, 1));
}

static int choose_certificate(weft_ctx *ctx, weft__tls_connection *self)
{
    weft_tls *chosen = NULL;
    int err = self->tls->choose(ctx, self->name, &chosen, self->tls->user);
    if (err && err == weft_ctx_err(ctx))
        return err;
    weft_mutex_lock(&self->lock);
    self->has_chosen = true;
    err = err ? weft__tls_fail(self, err, NULL) : use_certificate(self, chosen ? chosen : self->tls);
    if (err) {
        WEFT__UNSEEN(SSL_do_handshake(self->ssl)); /* only to make an alert */
        weft__tls_clear_errors();
    }
    weft_mutex_unlock(&self->lock);
    return err;
}

int weft_tls_accept(weft_ctx *ctx, weft_tls *tls, weft_socket *socket)
{
    weft__tls_connection *self;
    int err = weft__tls_push(tls, socket, &self);
    if (err)
        return err;
    weft_mutex_lock(&self->lock);
    SSL_set_accept_state(self->ssl);
    weft__tls_add_verification(self, tls->client_verification);
    if (tls->choose)
        SSL_set_cert_cb(self->ssl, pause_to_choose, self);
    else if (!SSL_CTX_get0_certificate(tls->openssl))
        weft__tls_fail(self, -EINVAL, "a server needs certificate_file or choose");
    weft_mutex_unlock(&self->lock);
    err = weft__tls_handshake(ctx, self, socket, choose_certificate);
    weft_layer_release(socket);
    return err;
}
