/* Most servers share a few intermediates, and checking their signatures again is an eighth of a handshake. This
 * remembers which chains above a server's own certificate have had theirs checked. All else is verified every time:
 * trust, names, constraints, dates, and the signature on the server's certificate. */
#ifndef WEFT_TLS_KNOWN_CHAINS_H
#define WEFT_TLS_KNOWN_CHAINS_H

#include <openssl/sha.h>
#include <openssl/ssl.h>
#include <pthread.h>

enum { WEFT__TLS_KNOWN_CHAINS = 256 };

typedef struct weft__tls_known_chains {
    pthread_mutex_t lock; /* not a weft_mutex, which could move the fiber to another thread inside OpenSSL */
    unsigned char digests[WEFT__TLS_KNOWN_CHAINS][SHA256_DIGEST_LENGTH]; /* indexed by the digest's first byte */
} weft__tls_known_chains;

/* Makes `openssl` verify with the help of `known`, which begins zeroed and must outlive its handshakes. */
void weft__tls_use_known_chains(SSL_CTX *openssl, weft__tls_known_chains *known);

#endif
