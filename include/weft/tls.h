/* TLS on a weft_socket, by OpenSSL 3. This is a library of its own: link `pkg-config weft-tls` or `weft::tls`.
 *
 * After the handshake the socket's own calls read and write plain text, with one reader and one writer at a time.
 * weft_socket_close_write() and a close send close_notify. A read gives 0 bytes only after the peer's close_notify, and
 * WEFT_ETRUNCATED if the stream ends without it. A read or write that its context ends leaves the connection usable:
 * the read has lost nothing, and of the write exactly the first `*written` bytes go to the peer. */
#ifndef WEFT_TLS_H
#define WEFT_TLS_H

#include <weft/socket.h>

/** Trust, an own certificate and other settings, shared by any number of connections at once, on either side. */
typedef struct weft_tls weft_tls;

struct ssl_ctx_st; /* OpenSSL's SSL_CTX */
struct x509_st;    /* OpenSSL's X509 */

/** Room for the text of any error. */
#define WEFT_TLS_ERROR_SIZE 256

typedef enum weft_tls_version { WEFT_TLS_1_2, WEFT_TLS_1_3 } weft_tls_version;

/** What a server asks of its clients. A certificate that one sends is always verified. */
typedef enum weft_tls_client_auth {
    WEFT_TLS_NO_CERTIFICATE,
    WEFT_TLS_OPTIONAL_CERTIFICATE,
    WEFT_TLS_REQUIRED_CERTIFICATE
} weft_tls_client_auth;

/** Zero means the default. Files are PEM, and no text is used after weft_tls_new() has returned. */
typedef struct weft_tls_options {
    const char *ca_file;              /**< Whom to trust. Default: the system, or SSL_CERT_FILE and SSL_CERT_DIR. */
    const char *ca_dir;               /**< The same, as a folder that `openssl rehash` has prepared. */
    const char *certificate_file;     /**< The own certificate, and then its intermediates. */
    const char *key_file;             /**< Its private key. Default: in `certificate_file`. */
    const char *key_password;         /**< If the key is encrypted. Nobody is ever asked for it. */
    const char *const *protocols;     /**< For ALPN: the preferred one first, and NULL last. */
    weft_tls_version min_version;     /**< Default 1.2. */
    weft_tls_client_auth client_auth; /**< Needs `ca_file` or `ca_dir`: the system's trust never admits a client. */
    bool insecure;                    /**< A client accepts any certificate, so anyone on the way can listen in. */
    int sessions; /**< How many a client keeps for resuming. Default 256. If negative, neither side resumes. */
    weft_duration handshake_timeout; /**< Default 30 s. WEFT_FOREVER leaves it to the context. */
    /** Lets a server choose its certificate by the `name` that the client asked for, which is as in weft_tls_info. It
     *  may wait, and may set `*chosen` to a weft_tls that outlasts the handshake, of which only the certificate and key
     *  are used. It returns 0, or an error with which the handshake fails. A resumed handshake does not call it. */
    int (*choose)(weft_ctx *ctx, const char *name, weft_tls **chosen, void *user);
    /** Gets the SSL_CTX last, for other settings. It returns 0, or an error for weft_tls_new(). A callback that it
     *  gives to OpenSSL must not wait in weft. */
    int (*configure)(struct ssl_ctx_st *openssl, void *user);
    void *user;
    char *error; /**< WEFT_TLS_ERROR_SIZE bytes, in which weft_tls_new() says why it failed. */
    uint64_t reserved[8];
} weft_tls_options;

/** Reads the files, and waits only for that. Returns 0 with a `*tls` that the caller owns. Otherwise `*tls` is NULL,
 *  and the result is -errno for a file that cannot be read, -ENOMEM, or -EINVAL for a bad option, certificate or key.
 */
WEFT_API int weft_tls_new(const weft_tls_options *options, weft_tls **tls);

/** Gives it up. Its connections go on. Never waits. */
WEFT_API void weft_tls_free(weft_tls *tls);

/** Waits for the client's handshake on a connected stream that no other call is using. The server's certificate must be
 *  for `name`: a host name in ASCII, which is also sent as SNI, or an IP address. Only `insecure` allows NULL or "".
 *  Returns 0; WEFT_EUNTRUSTED, WEFT_EWRONGNAME, WEFT_EEXPIRED, WEFT_ETLS or WEFT_ETRUNCATED; -EINVAL for a bad name;
 *  -ETIMEDOUT after `handshake_timeout`; or an error of the socket or the context. The socket stays the caller's, and
 *  after an error it can only be freed. Closing or freeing it ends the handshake with WEFT_ECLOSED. */
WEFT_API int weft_tls_connect(weft_ctx *ctx, weft_tls *tls, weft_socket *socket, const char *name);

/** The same for the server's handshake. Returns -EINVAL if `tls` has no certificate and no `choose`. */
WEFT_API int weft_tls_accept(weft_ctx *ctx, weft_tls *tls, weft_socket *socket);

/** Describes `code`, which a handshake, read or write on `socket` returned, with all that TLS knows of the cause. The
 *  text is one line, never NULL, and lasts until the socket is freed. `socket` may be NULL. Never waits. */
WEFT_API const char *weft_tls_strerror(weft_socket *socket, int code);

/** What a handshake settled. No text is NULL, and all of it lasts until the socket is freed. */
typedef struct weft_tls_info {
    const char *version;  /**< "TLSv1.2" or "TLSv1.3". */
    const char *cipher;   /**< OpenSSL's name of the suite. */
    const char *protocol; /**< ALPN's result, or "". */
    const char *name;     /**< The SNI, in lower case; or "" if there was none, or it was no host name. */
    const char *peer;     /**< The subject of the peer's certificate, such as "CN=alice,O=Example", or "". */
    struct x509_st *peer_certificate; /**< Or NULL. */
    bool resumed;
    uint64_t reserved[8];
} weft_tls_info;

/** Fills `*info`. Never waits. Returns 0, -ENOTCONN unless a handshake on `socket` has succeeded, or -ENOMEM. */
WEFT_API int weft_tls_get_info(weft_socket *socket, weft_tls_info *info);

#endif
