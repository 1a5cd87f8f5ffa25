#include "client.h"

#include "handshake.h"
#include <arpa/inet.h>
#include <string.h>

static int keep_session(SSL *ssl, SSL_SESSION *session)
{
    weft__tls_connection *self = SSL_get_app_data(ssl);
    if (self->server && SSL_SESSION_is_resumable(session))
        weft__tls_sessions_put(self->tls->sessions, self->server, session);
    return 0;
}

void weft__tls_prepare_client(weft_tls *tls)
{
    /* This also leaves a server without a cache: it resumes by tickets alone. */
    SSL_CTX_set_session_cache_mode(tls->openssl, SSL_SESS_CACHE_CLIENT | SSL_SESS_CACHE_NO_INTERNAL);
    SSL_CTX_sess_set_new_cb(tls->openssl, keep_session);
    if (tls->is_plain_client)
        weft__tls_use_known_chains(tls->openssl, &tls->known_chains);
}

/* Writes the address without the brackets and the zone that IPv6 may have, and returns its size in bytes, or 0. */
static size_t parse_address(const char *text, char name[WEFT__TLS_NAME_SIZE], unsigned char bytes[16])
{
    size_t length = strlen(text);
    if (inet_pton(AF_INET, text, bytes) == 1) {
        memcpy(name, text, length + 1);
        return 4;
    }
    bool bracketed = text[0] == '[' && text[length - 1] == ']';
    size_t end = strcspn(text, "%");
    if (bracketed && end == length)
        end--;
    snprintf(name, WEFT__TLS_NAME_SIZE, "%.*s", (int)(end - bracketed), text + bracketed);
    return inet_pton(AF_INET6, name, bytes) == 1 ? 16 : 0;
}

static int expect_name(weft__tls_connection *self, const char *name)
{
    if (!name || !*name)
        return self->tls->insecure ? 0 : weft__tls_fail(self, -EINVAL, "no name was given to verify the server by");
    X509_VERIFY_PARAM *verification = SSL_get0_param(self->ssl);
    unsigned char address[16];
    size_t size = parse_address(name, self->name, address);
    if (size)
        return X509_VERIFY_PARAM_set1_ip(verification, address, size) ? 0 : -ENOMEM;
    self->has_sni = weft__tls_host_name(name, self->name);
    if (!self->has_sni)
        return weft__tls_fail(self, -EINVAL, "the name must be a host name in ASCII or an IP address, without a port");
    bool set =
        X509_VERIFY_PARAM_set1_host(verification, self->name, 0) && SSL_set_tlsext_host_name(self->ssl, self->name);
    return set ? 0 : -ENOMEM;
}

/* A session is for one name, since resuming verifies none; and for one port, since servers share no tickets. */
static void offer_session(weft__tls_connection *self, const char *peer_address)
{
    const char *port = strrchr(peer_address, ':');
    if (!self->tls->sessions || asprintf(&self->server, "%s %s", self->name, port ? port + 1 : "") < 0) {
        self->server = NULL;
        return;
    }
    SSL_SESSION *session = weft__tls_sessions_get(self->tls->sessions, self->server);
    if (session && (self->tls->insecure || !weft__tls_session_outlived_certificate(session)))
        SSL_set_session(self->ssl, session);
    SSL_SESSION_free(session);
}

/* Frees the intermediate certificates, which would take memory for as long as the connection or its session lasts. */
static void drop_intermediates(weft__tls_connection *self)
{
    weft_mutex_lock(&self->lock);
    STACK_OF(X509) * chains[] = {SSL_get_peer_cert_chain(self->ssl), SSL_get0_verified_chain(self->ssl)};
    for (size_t i = 0; i < sizeof chains / sizeof *chains; i++)
        while (sk_X509_num(chains[i]) > 1)
            X509_free(sk_X509_pop(chains[i]));
    weft_mutex_unlock(&self->lock);
}

int weft_tls_connect(weft_ctx *ctx, weft_tls *tls, weft_socket *socket, const char *name)
{
    weft__tls_connection *self;
    int err = weft__tls_push(tls, socket, &self);
    if (err)
        return err;
    char peer_address[WEFT_ADDRESS_SIZE];
    weft_socket_peer_address(socket, peer_address);

    weft_mutex_lock(&self->lock);
    SSL_set_connect_state(self->ssl);
    weft__tls_add_verification(self, tls->insecure ? SSL_VERIFY_NONE : SSL_VERIFY_PEER);
    err = expect_name(self, name);
    if (err)
        weft__tls_fail(self, err, NULL);
    else
        offer_session(self, peer_address);
    weft__tls_clear_errors();
    weft_mutex_unlock(&self->lock);

    err = weft__tls_handshake(ctx, self, socket, NULL);
    if (!err && tls->is_plain_client)
        drop_intermediates(self);
    /* The offered session may have caused the failure, so forget it. */
    if (self->server && (err == WEFT_ETLS || err == WEFT_ETRUNCATED || err == -ECONNRESET))
        weft__tls_sessions_put(tls->sessions, self->server, NULL);
    weft_layer_release(socket);
    return err;
}
