#include "known_chains.h"
#include <stdbool.h>
#include <string.h>

enum { DIGEST_SIZE = SHA256_DIGEST_LENGTH, MAX_CHAIN_LENGTH = 8 }; /* a longer chain is rare, and is verified in full */

/* OpenSSL gives `verify` no argument of ours. Nothing waits within a verification, so it stays on one thread. */
typedef struct {
    weft__tls_known_chains *known;
    X509_STORE_CTX_verify_fn check_signatures; /* OpenSSL's own, which also checks the dates */
} verification;

static _Thread_local verification current;

static bool digest_authorities(STACK_OF(X509) * chain, unsigned char digest[DIGEST_SIZE])
{
    unsigned char each[MAX_CHAIN_LENGTH][DIGEST_SIZE];
    int count = sk_X509_num(chain) - 1;
    for (int i = 0; i < count; i++)
        if (!X509_digest(sk_X509_value(chain, i + 1), EVP_sha256(), each[i], NULL))
            return false;
    return SHA256(each[0], (size_t)count * DIGEST_SIZE, digest) != NULL;
}

static bool are_current(STACK_OF(X509) * chain)
{
    for (int i = 0; i < sk_X509_num(chain); i++) {
        const X509 *certificate = sk_X509_value(chain, i);
        if (X509_cmp_current_time(X509_get0_notBefore(certificate)) >= 0 ||
            X509_cmp_current_time(X509_get0_notAfter(certificate)) <= 0)
            return false;
    }
    return true;
}

/* With X509_V_FLAG_PARTIAL_CHAIN, OpenSSL takes the top of a chain as it is. So the chain is cut above the server's
 * issuer for the time of the call. */
static int check_first_signature(X509_STORE_CTX *store, STACK_OF(X509) * chain)
{
    X509 *above[MAX_CHAIN_LENGTH];
    int count = 0;
    while (sk_X509_num(chain) > 2)
        above[count++] = sk_X509_pop(chain);
    int result = current.check_signatures(store);
    while (count > 0)
        sk_X509_push(chain, above[--count]); /* cannot fail, since the stack had this size before */
    return result;
}

/* OpenSSL calls this with a chain that it has built up to a trusted certificate. */
static int verify(X509_STORE_CTX *store)
{
    STACK_OF(X509) *chain = X509_STORE_CTX_get0_chain(store);
    unsigned char digest[DIGEST_SIZE];
    if (sk_X509_num(chain) <= 2 || sk_X509_num(chain) > MAX_CHAIN_LENGTH || !digest_authorities(chain, digest))
        return current.check_signatures(store);
    weft__tls_known_chains *known = current.known;
    pthread_mutex_lock(&known->lock);
    bool is_known = memcmp(known->digests[digest[0]], digest, DIGEST_SIZE) == 0;
    pthread_mutex_unlock(&known->lock);
    if (is_known && are_current(chain))
        return check_first_signature(store, chain);

    int result = current.check_signatures(store);
    if (result > 0 && X509_STORE_CTX_get_error(store) == X509_V_OK) {
        pthread_mutex_lock(&known->lock);
        memcpy(known->digests[digest[0]], digest, DIGEST_SIZE);
        pthread_mutex_unlock(&known->lock);
    }
    return result;
}

static int verify_certificate(X509_STORE_CTX *store, void *known)
{
    current = (verification){known, X509_STORE_CTX_get_verify(store)};
    X509_STORE_CTX_set_verify(store, verify);
    return X509_verify_cert(store) > 0;
}

void weft__tls_use_known_chains(SSL_CTX *openssl, weft__tls_known_chains *known)
{
    pthread_mutex_init(&known->lock, NULL);
    SSL_CTX_set_cert_verify_callback(openssl, verify_certificate, known);
}
