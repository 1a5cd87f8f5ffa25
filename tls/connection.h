/* One connection: the state of the layer that a handshake puts on a socket.
 *
 *     HANDSHAKING --handshake.c--> OPEN --weft_socket_close_write()--> ENDING --close_notify is queued--> ENDED
 *
 * Reading goes on in the last three. A `failure`, in any state, is final for both directions.
 *
 * OpenSSL keeps errors in a queue of the thread's, and a fiber may change threads in any wait, also for a weft_mutex.
 * So every call on the SSL stands between weft__tls_clear_errors() and weft__tls_outcome(), with no call of weft's
 * between them. */
#ifndef WEFT_TLS_CONNECTION_H
#define WEFT_TLS_CONNECTION_H

#include "buffers.h"
#include "config.h"
#include <weft/layer.h>
#include <weft/lock.h>

/* For a call to OpenSSL besides the handshake. To a program's ThreadSanitizer, its locks would put all connections in
 * order. */
#define WEFT__TLS_UNSEEN(call) WEFT__UNORDERED(WEFT__UNSEEN(call))

enum { WEFT__TLS_NAME_SIZE = 254 };

typedef enum weft__tls_state {
    WEFT__TLS_HANDSHAKING,
    WEFT__TLS_OPEN,
    WEFT__TLS_ENDING,
    WEFT__TLS_ENDED
} weft__tls_state;

typedef struct weft__tls_connection {
    weft_tls *tls;
    weft_socket *below;
    weft_mutex lock; /* for all that follows; until OPEN, the names and the SSL are the handshake's alone */
    SSL *ssl;
    weft__tls_buffers buffers;
    weft__tls_state state;
    bool congested;  /* the socket did not take all of the output */
    bool has_chosen; /* a server's `choose` has been called */
    bool has_sni;    /* `name` is the SNI */
    int failure;
    char cause[WEFT_TLS_ERROR_SIZE];
    char name[WEFT__TLS_NAME_SIZE]; /* a host name or, on a client, an IP address; or empty */
    char *server;                   /* a client's key for its sessions, or NULL */
    char *protocol, *peer;          /* made for weft_tls_get_info() */
} weft__tls_connection;

/* Besides 0 and errors, the outcome of a call on the SSL is one of these. */
enum { WEFT__TLS_WANTS_INPUT = 1, WEFT__TLS_WANTS_CERTIFICATE, WEFT__TLS_PEER_ENDED };

void weft__tls_connection_free(void *state);

void weft__tls_clear_errors(void);
int weft__tls_outcome(weft__tls_connection *self, int returned);

/* Frees those of OpenSSL's buffers that are not in use. The caller holds the lock. */
void weft__tls_trim(weft__tls_connection *self);

/* Records the failure unless there is one, and returns the first. The caller holds the lock. */
int weft__tls_fail(weft__tls_connection *self, int err, const char *cause);

#endif
