/* The sessions that a client may resume: a bounded cache with one for each server. No call waits in weft, so OpenSSL's
 * callbacks may make them. */
#ifndef WEFT_TLS_SESSIONS_H
#define WEFT_TLS_SESSIONS_H

#include <openssl/ssl.h>
#include <stdbool.h>

typedef struct weft__tls_sessions weft__tls_sessions;

weft__tls_sessions *weft__tls_sessions_new(size_t capacity);
void weft__tls_sessions_free(weft__tls_sessions *self);

/* Keeps a copy of `session`, or with NULL forgets the server's. Without memory it does the latter. */
void weft__tls_sessions_put(weft__tls_sessions *self, const char *server, const SSL_SESSION *session);

/* Returns a copy that the caller owns, or NULL. */
SSL_SESSION *weft__tls_sessions_get(weft__tls_sessions *self, const char *server);

/* Resuming verifies nothing, and yields a new ticket. So a session must end with the peer's certificate. */
bool weft__tls_session_outlived_certificate(SSL_SESSION *session);

#endif
