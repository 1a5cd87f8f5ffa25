/* Builds a weft_tls from its options. */
#include "cause.h"
#include "client.h"
#include "config.h"
#include "lean_library.h"
#include "server.h"
#include <dirent.h>
#include <openssl/err.h>
#include <openssl/x509v3.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <weft/runtime.h>

/* ALPN gives a protocol's length one byte. MAX_PROTOCOL_LIST_SIZE bounds their list, which is built on the stack. */
enum { DEFAULT_SESSIONS = 256, MAX_PROTOCOL_SIZE = 255, MAX_PROTOCOL_LIST_SIZE = 4096 };
#define DEFAULT_HANDSHAKE_TIMEOUT (30 * WEFT_SECOND)

static int refuse(const weft_tls_options *options, const char *why)
{
    weft__tls_format(options->error, "%s", why);
    return -EINVAL;
}

static int check(const weft_tls_options *options)
{
    if ((unsigned)options->min_version > WEFT_TLS_1_3)
        return refuse(options, "min_version is no weft_tls_version");
    if ((unsigned)options->client_auth > WEFT_TLS_REQUIRED_CERTIFICATE)
        return refuse(options, "client_auth is no weft_tls_client_auth");
    if (options->client_auth && !options->ca_file && !options->ca_dir)
        return refuse(options, "client_auth needs ca_file or ca_dir, to say whose clients are admitted");
    if (options->key_file && !options->certificate_file)
        return refuse(options, "key_file needs certificate_file");
    return options->handshake_timeout < 0 ? refuse(options, "handshake_timeout is negative") : 0;
}

/* For a call of OpenSSL's that failed on `path`. */
static int cannot_load(const weft_tls_options *options, const char *what, const char *path)
{
    int err = access(path, R_OK) == 0 ? 0 : -errno;
    const char *reason = err ? weft_strerror(err) : weft__tls_reason();
    weft__tls_format(options->error, "cannot load %s: %s: %s", what, reason, path);
    return err ? err : weft__tls_lacked_memory() ? -ENOMEM : -EINVAL;
}

/* Checks that ca_dir can be opened, since OpenSSL would not look at it before the first handshake. */
static int load_folder(SSL_CTX *openssl, const weft_tls_options *options)
{
    DIR *folder = opendir(options->ca_dir);
    if (!folder) {
        int err = -errno;
        weft__tls_format(options->error, "cannot load ca_dir: %s: %s", weft_strerror(err), options->ca_dir);
        return err;
    }
    closedir(folder);
    return SSL_CTX_load_verify_dir(openssl, options->ca_dir) ? 0 : -ENOMEM;
}

/* SSL_CTX_set_default_verify_paths() would add the folder a second time, as a store that is slow to search. */
static bool load_system_trust(SSL_CTX *openssl)
{
    return SSL_CTX_set_default_verify_file(openssl) && SSL_CTX_set_default_verify_dir(openssl);
}

static int load_trust(SSL_CTX *openssl, const weft_tls_options *options)
{
    /* Whatever is listed is trusted, also if it is not a root. */
    X509_VERIFY_PARAM_set_flags(SSL_CTX_get0_param(openssl), X509_V_FLAG_PARTIAL_CHAIN);
    X509_VERIFY_PARAM_set_hostflags(SSL_CTX_get0_param(openssl), X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS);
    if (!options->ca_file && !options->ca_dir)
        return options->insecure || load_system_trust(openssl) ? 0 : -ENOMEM;
    if (options->ca_file && !SSL_CTX_load_verify_file(openssl, options->ca_file))
        return cannot_load(options, "ca_file", options->ca_file);
    int err = options->ca_dir ? load_folder(openssl, options) : 0;
    if (err)
        return err;
    /* A client that has several certificates picks by this list. */
    if (options->client_auth && options->ca_file)
        SSL_CTX_set_client_CA_list(openssl, SSL_load_client_CA_file(options->ca_file));
    return 0;
}

typedef struct password {
    const char *text;
    bool asked;
} password;

/* OpenSSL's own callback would ask at the terminal. */
static int give_password(char *buffer, int size, int encrypting, void *arg)
{
    (void)encrypting;
    password *given = arg;
    if (given)
        given->asked = true;
    int length = given && given->text ? snprintf(buffer, (size_t)size, "%s", given->text) : -1;
    return length < size ? length : -1;
}

static int load_certificate(SSL_CTX *openssl, const weft_tls_options *options)
{
    SSL_CTX_set_default_passwd_cb(openssl, give_password);
    if (!options->certificate_file)
        return 0;
    if (!SSL_CTX_use_certificate_chain_file(openssl, options->certificate_file))
        return cannot_load(options, "certificate_file", options->certificate_file);

    const char *path = options->key_file ? options->key_file : options->certificate_file;
    password given = {options->key_password, false};
    BIO *file = BIO_new_file(path, "r");
    EVP_PKEY *key = file ? PEM_read_bio_PrivateKey(file, NULL, give_password, &given) : NULL;
    BIO_free(file);
    int err = 0;
    if (!key && given.asked)
        err = refuse(options, "the key is encrypted, and key_password is missing or wrong");
    else if (key && !X509_check_private_key(SSL_CTX_get0_certificate(openssl), key))
        err = refuse(options, "the key does not belong to the first certificate of certificate_file");
    else if (!key || !SSL_CTX_use_PrivateKey(openssl, key))
        err = cannot_load(options, "a private key", path);
    EVP_PKEY_free(key);
    return err;
}

static int list_protocols(weft_tls *self, const weft_tls_options *options)
{
    unsigned char list[MAX_PROTOCOL_LIST_SIZE];
    size_t size = 0;
    for (const char *const *name = options->protocols; name && *name; name++) {
        size_t length = strlen(*name);
        if (!length || length > MAX_PROTOCOL_SIZE || size + 1 + length > sizeof list)
            return refuse(options, "each of protocols needs from 1 to 255 bytes, and all together at most 4 KiB");
        list[size] = (unsigned char)length;
        memcpy(list + size + 1, *name, length);
        size += 1 + length;
    }
    if (!size)
        return 0;
    self->protocols = OPENSSL_memdup(list, size);
    self->protocols_size = (unsigned)size;
    return self->protocols && SSL_CTX_set_alpn_protos(self->openssl, list, self->protocols_size) == 0 ? 0 : -ENOMEM;
}

static int set_up(weft_tls *self, const weft_tls_options *options)
{
    /* OpenSSL would free its tables in exit(), under fibers that are still running. */
    OPENSSL_init_ssl(OPENSSL_INIT_NO_ATEXIT | OPENSSL_INIT_LOAD_SSL_STRINGS, NULL);
    OSSL_LIB_CTX *library = self->is_plain_client ? weft__tls_lean_library() : NULL;
    SSL_CTX *openssl = self->openssl = SSL_CTX_new_ex(library, NULL, TLS_method());
    if (!openssl)
        return weft__tls_lacked_memory() ? -ENOMEM : refuse(options, weft__tls_reason());

    /* The system's configuration may ask for more. */
    int version = options->min_version == WEFT_TLS_1_3 ? TLS1_3_VERSION : TLS1_2_VERSION;
    if (SSL_CTX_get_min_proto_version(openssl) < version)
        SSL_CTX_set_min_proto_version(openssl, version);
    SSL_CTX_set_options(openssl, SSL_OP_NO_RENEGOTIATION | (options->sessions < 0 ? SSL_OP_NO_TICKET : 0));
    SSL_CTX_set_num_tickets(openssl, options->sessions < 0 ? 0 : 1);
    SSL_CTX_set_mode(openssl, SSL_MODE_RELEASE_BUFFERS | SSL_MODE_NO_AUTO_CHAIN);
    weft__tls_prepare_client(self);
    weft__tls_prepare_server(self);

    int err = list_protocols(self, options);
    if (!err)
        err = load_certificate(openssl, options);
    return err ? err : load_trust(openssl, options);
}

static int make(const weft_tls_options *options, weft_tls **tls)
{
    static const int modes[] = {SSL_VERIFY_NONE, SSL_VERIFY_PEER, SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT};
    weft_tls *self = *tls = malloc(sizeof *self);
    if (!self)
        return -ENOMEM;
    *self = (weft_tls){.references = 1,
                       .insecure = options->insecure,
                       .is_plain_client = !options->certificate_file && !options->choose && !options->configure,
                       .client_verification = modes[options->client_auth],
                       .handshake_timeout =
                           options->handshake_timeout ? options->handshake_timeout : DEFAULT_HANDSHAKE_TIMEOUT,
                       .choose = options->choose,
                       .user = options->user};
    if (options->sessions >= 0) {
        self->sessions = weft__tls_sessions_new(options->sessions ? (size_t)options->sessions : DEFAULT_SESSIONS);
        if (!self->sessions)
            return -ENOMEM;
    }
    weft_blocking_begin();
    WEFT__UNSEEN((ERR_clear_error(), 0));
    int err = WEFT__UNSEEN(set_up(self, options));
    WEFT__UNSEEN((ERR_clear_error(), 0));
    weft_blocking_end();
    return err || !options->configure ? err : options->configure(self->openssl, options->user);
}

int weft_tls_new(const weft_tls_options *options, weft_tls **tls)
{
    char unread[WEFT_TLS_ERROR_SIZE];
    weft_tls_options given = options ? *options : (weft_tls_options){0};
    if (!given.error)
        given.error = unread;
    given.error[0] = '\0';
    *tls = NULL;
    int err = check(&given);
    if (!err)
        err = make(&given, tls);
    if (!err)
        return 0;
    if (!given.error[0])
        weft__tls_format(given.error, "%s", weft_strerror(err));
    weft_tls_free(*tls);
    *tls = NULL;
    return err;
}
