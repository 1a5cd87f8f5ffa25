#include "lean_library.h"
#include <openssl/core_dispatch.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/provider.h>
#include <pthread.h>
#include <stdbool.h>
#include <string.h>

enum { MAX_ALGORITHMS = 16 }; /* more than any list below has, with its terminator */

/* OpenSSL gives each algorithm several names. These lists use the first. */
static const char *const signing_keys[] = {"RSA", "RSA-PSS", "EC", "ED25519", "ED448", "DSA", NULL};
static const char *const other_keys[] = {"X25519", "X448", "DH", "HMAC", NULL};
static const char *const suites_ciphers[] = {"AES-128-GCM",
                                             "AES-256-GCM",
                                             "AES-128-CCM",
                                             "AES-256-CCM",
                                             "AES-128-CBC",
                                             "AES-256-CBC",
                                             "ARIA-128-GCM",
                                             "ARIA-256-GCM",
                                             "CAMELLIA-128-CBC",
                                             "CAMELLIA-256-CBC",
                                             "ChaCha20-Poly1305",
                                             "DES-EDE3-CBC",
                                             NULL};

/* Set once, before the context is given out. */
static OSSL_PROVIDER *default_provider;
static OSSL_ALGORITHM decoders[MAX_ALGORITHMS], key_managers[MAX_ALGORITHMS], ciphers[MAX_ALGORITHMS];

static bool is_among(const OSSL_ALGORITHM *algorithm, const char *const *names)
{
    size_t length = strcspn(algorithm->algorithm_names, ":");
    for (; *names; names++)
        if (strlen(*names) == length && strncmp(algorithm->algorithm_names, *names, length) == 0)
            return true;
    return false;
}

static bool reads_certificate_keys(const OSSL_ALGORITHM *decoder)
{
    return is_among(decoder, signing_keys) && strstr(decoder->property_definition, "structure=SubjectPublicKeyInfo");
}

static bool manages_tls_keys(const OSSL_ALGORITHM *manager)
{
    return is_among(manager, signing_keys) || is_among(manager, other_keys);
}

static bool serves_a_suite(const OSSL_ALGORITHM *cipher)
{
    return is_among(cipher, suites_ciphers);
}

static void pick(int operation, bool (*is_needed)(const OSSL_ALGORITHM *), OSSL_ALGORITHM picked[MAX_ALGORITHMS])
{
    int no_cache;
    const OSSL_ALGORITHM *each = OSSL_PROVIDER_query_operation(default_provider, operation, &no_cache);
    for (size_t count = 0; each && each->algorithm_names && count < MAX_ALGORITHMS - 1; each++)
        if (is_needed(each))
            picked[count++] = *each;
}

static const OSSL_ALGORITHM *query_operation(void *context, int operation, int *no_cache)
{
    (void)context;
    const OSSL_ALGORITHM *all = OSSL_PROVIDER_query_operation(default_provider, operation, no_cache);
    switch (operation) {
    case OSSL_OP_DECODER:
        return decoders;
    case OSSL_OP_KEYMGMT:
        return key_managers;
    case OSSL_OP_CIPHER:
        return ciphers;
    default:
        return all;
    }
}

static int get_capabilities(void *context, const char *capability, OSSL_CALLBACK *callback, void *arg)
{
    (void)context;
    return OSSL_PROVIDER_get_capabilities(default_provider, capability, callback, arg);
}

static int start_provider(const OSSL_CORE_HANDLE *core, const OSSL_DISPATCH *in, const OSSL_DISPATCH **out,
                          void **context)
{
    (void)core, (void)in;
    static const OSSL_DISPATCH functions[] = {{OSSL_FUNC_PROVIDER_QUERY_OPERATION, (void (*)(void))query_operation},
                                              {OSSL_FUNC_PROVIDER_GET_CAPABILITIES, (void (*)(void))get_capabilities},
                                              {0, NULL}};
    *out = functions;
    *context = OSSL_PROVIDER_get0_provider_ctx(default_provider);
    return 1;
}

static OSSL_LIB_CTX *make(void)
{
    if (!default_provider)
        default_provider = OSSL_PROVIDER_try_load(NULL, "default", 1);
    if (!default_provider)
        return NULL;
    pick(OSSL_OP_DECODER, reads_certificate_keys, decoders);
    pick(OSSL_OP_KEYMGMT, manages_tls_keys, key_managers);
    pick(OSSL_OP_CIPHER, serves_a_suite, ciphers);
    OSSL_LIB_CTX *library = OSSL_LIB_CTX_new();
    if (library && OSSL_PROVIDER_add_builtin(library, "lean", start_provider) && OSSL_PROVIDER_load(library, "lean"))
        return library;
    OSSL_LIB_CTX_free(library);
    return NULL;
}

static int is_default(OSSL_PROVIDER *provider, void *arg)
{
    (void)arg;
    return strcmp(OSSL_PROVIDER_get0_name(provider), "default") == 0;
}

OSSL_LIB_CTX *weft__tls_lean_library(void)
{
    if (OPENSSL_version_major() > 3 || OPENSSL_version_minor() >= 2 || EVP_default_properties_is_fips_enabled(NULL) ||
        !OSSL_PROVIDER_do_all(NULL, is_default, NULL))
        return NULL;
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static OSSL_LIB_CTX *library;
    pthread_mutex_lock(&lock);
    if (!library)
        library = make();
    OSSL_LIB_CTX *made = library;
    pthread_mutex_unlock(&lock);
    return made;
}
