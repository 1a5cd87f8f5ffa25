/* The inside of a weft_tls. Only the sessions, the chains and the count change after weft_tls_new(). */
#ifndef WEFT_TLS_CONFIG_H
#define WEFT_TLS_CONFIG_H

#include "known_chains.h"
#include "sessions.h"
#include <weft/tls.h>

struct weft_tls {
    SSL_CTX *openssl;
    _Atomic size_t references;    /* the owner, and each connection */
    weft__tls_sessions *sessions; /* NULL if none are kept */
    unsigned char *protocols;     /* as ALPN sends them: each after a byte with its length */
    unsigned protocols_size;
    bool insecure;
    bool is_plain_client; /* it has no certificate, and its user never sees OpenSSL's objects */
    weft__tls_known_chains known_chains;
    int client_verification; /* a mode for SSL_set_verify() */
    weft_duration handshake_timeout;
    int (*choose)(weft_ctx *ctx, const char *name, weft_tls **chosen, void *user);
    void *user;
};

#endif
