/* What the two sides' handshakes share. */
#ifndef WEFT_TLS_HANDSHAKE_H
#define WEFT_TLS_HANDSHAKE_H

#include "connection.h"

/* Puts a new connection on the socket, which owns it. After 0, the caller ends with weft_layer_release(). */
int weft__tls_push(weft_tls *tls, weft_socket *socket, weft__tls_connection **connection);

/* Adds `mode` to the verification flags, and keeps those that `configure` has set. */
static inline void weft__tls_add_verification(weft__tls_connection *self, int mode)
{
    SSL_set_verify(self->ssl, SSL_get_verify_mode(self->ssl) | mode, NULL);
}

/* Runs the handshake, unless preparing it has failed. `choose` answers WEFT__TLS_WANTS_CERTIFICATE. */
int weft__tls_handshake(weft_ctx *ctx, weft__tls_connection *self, weft_socket *socket,
                        int (*choose)(weft_ctx *ctx, weft__tls_connection *self));

/* Writes a host name in lower case and without a last dot; or "" and returns false, if `text` is none. */
bool weft__tls_host_name(const char *text, char name[WEFT__TLS_NAME_SIZE]);

#endif
