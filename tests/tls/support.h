/* Certificates made on the spot, and pairs of connected sockets. */
#ifndef TESTS_TLS_SUPPORT_H
#define TESTS_TLS_SUPPORT_H

#include "support/actor.h"
#include <openssl/ssl.h>
#include <stdatomic.h>
#include <weft/tls.h>

/** A key and its certificate. The file is in memory, and has the certificate, any intermediate, and the key. */
typedef struct identity {
    EVP_PKEY *key;
    X509 *certificate;
    bool is_root;
    char file[32];
} identity;

enum { DAY = 86400 };

/** `names` is as in "DNS:a.test,IP:127.0.0.1", or NULL for an authority. Without an issuer it signs itself. It is valid
 *  from two days ago until `seconds` from now, and is never freed. */
const identity *issue(const identity *issuer, const char *common_name, const char *names, long seconds);

/** An authority, and its server for a.test, b.test, *.wild.test, 127.0.0.1 and ::1. */
const identity *authority(void);
const identity *usual_server(void);

/** Where the options name no trust, these trust authority(); and a server with no certificate is usual_server(). */
weft_tls *new_client(weft_tls_options options);
weft_tls *new_server(weft_tls_options options);

/** For `configure`: no more than TLS 1.2; and making the SSL of the latest handshake known in the SSL * at `user`. */
int only_tls_1_2(SSL_CTX *openssl, void *user);
int reveal_ssl(SSL_CTX *openssl, void *user);

typedef struct pair {
    weft_socket *client, *server;
    int connected, accepted; /**< The results of the two handshakes. */
} pair;

pair plain_pair(void);
void shake_hands(pair *ends, weft_tls *client, weft_tls *server, const char *name);
/** The two together. */
pair try_pair(weft_tls *client, weft_tls *server, const char *name);
/** One that has succeeded, with settings of its own. */
pair secure_pair(weft_tls_options client, weft_tls_options server);
void free_pair(pair ends);

weft_tls_info info_of(weft_socket *socket);
void say(weft_socket *socket, const char *text);
void expect_text(weft_socket *socket, const char *text);
/** The result of a read that must give no bytes. */
int read_end(weft_socket *socket);
/** A word in each direction. */
void converse(pair ends);

/** A stretch of an endless pattern, from `done` up to `size`. */
typedef struct transfer {
    weft_socket *socket;
    size_t done, size;
} transfer;

/** Tasks on a transfer, which return the socket's first error. */
int send_pattern(weft_ctx *ctx, void *arg);
int receive_pattern(weft_ctx *ctx, void *arg);

#endif
