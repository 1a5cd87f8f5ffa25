/* An HTTP/1.1 and HTTP/2 client. Part of weft-http. One client serves any number of fibers and threads at once, and
 * keeps their connections for the next request. docs/http.md is its manual. */
#ifndef WEFT_HTTP_CLIENT_H
#define WEFT_HTTP_CLIENT_H

#include <weft/buffered.h>
#include <weft/cookies.h>
#include <weft/proxy.h>
#include <weft/resolver.h>
#include <weft/tls.h>

typedef struct weft_http_client weft_http_client;

/** The head of an answer, and the stream of its body. It serves one caller at a time. */
typedef struct weft_http_response weft_http_response;

/** Room for the text of any error. */
#define WEFT_HTTP_ERROR_SIZE 320

/** Zero means the default, and WEFT_FOREVER leaves a time-out to the context. The objects are borrowed until the client
 *  is freed; no text is used after weft_http_client_new() has returned. */
typedef struct weft_http_client_options {
    /** For a new connection: its look-up, its proxy and TLS together. Default 10 s. */
    weft_duration connect_timeout;
    /** For the whole head, once the request is sent; and for each write or read of a body. Default 30 s. */
    weft_duration stall_timeout;
    weft_duration idle_timeout; /**< An unused connection is closed after this long. Default 60 s. */
    /** Past this many, an idle one is closed, or the request waits. Default: half of the limit on open files. */
    size_t max_connections;
    int max_idle;           /**< Unused connections that are kept, over all origins. Default 256. If negative, none. */
    int max_redirects;      /**< Default 20. */
    size_t max_head_size;   /**< Of an answer. Default 300 KiB. */
    bool http1_only;        /**< HTTP/2 is not offered. */
    const char *user_agent; /**< Default "weft/" and the version. */
    /** Trust and an own certificate. `protocols`, `handshake_timeout` and `error` are ignored. Without `ca_file` and
     *  `ca_dir`, the trust is CURL_CA_BUNDLE, or else SSL_CERT_FILE and SSL_CERT_DIR, or else the system's. */
    const weft_tls_options *tls;
    const weft_proxies *proxies; /**< Default: those that the environment names. */
    weft_resolver *resolver;     /**< Default: one of the client's own. */
    weft_cookies *cookies;       /**< Default: cookies last only through the redirects of one request. */
    char *error;                 /**< WEFT_HTTP_ERROR_SIZE bytes, in which weft_http_client_new() says why it failed. */
    uint64_t reserved[12];
} weft_http_client_options;

/** Waits only to read settings and certificates. Returns 0 with a `*client` that the caller owns. Otherwise that is
 *  NULL, and the result is an error of weft_tls_new(), or -EINVAL for a bad option or a bad proxy in the environment.
 */
WEFT_API int weft_http_client_new(const weft_http_client_options *options, weft_http_client **client);

/** Closes the connections, and waits for the client's own tasks to end. Free every response first. */
WEFT_API void weft_http_client_free(weft_http_client *client);

/** Closes the unused connections to the origin of `url`, or all of them if that is NULL. Never waits for a peer. */
WEFT_API void weft_http_client_close_idle(weft_http_client *client, const weft_url *url);

/** What a request is doing. One that finds a connection in the pool goes from the first phase to WEFT_HTTP_SENDING. A
 *  redirect, and a request that is sent again, start over. */
typedef enum weft_http_phase {
    WEFT_HTTP_STARTING,    /**< Checking the request, and waiting for the pool. */
    WEFT_HTTP_RESOLVING,   /**< A new connection has begun, with a look-up if it needs one. */
    WEFT_HTTP_CONNECTING,  /**< To the origin or its proxy. */
    WEFT_HTTP_HANDSHAKING, /**< TLS with the origin. */
    WEFT_HTTP_SENDING,
    WEFT_HTTP_WAITING,  /**< For the head. A long request body may still be on its way. */
    WEFT_HTTP_RECEIVING /**< The head has come. */
} weft_http_phase;

/** What became of a request; after redirects, of the last. */
typedef struct weft_http_info {
    weft_http_phase phase; /**< The last that began. */
    int version;           /**< 10, 11 or 20 for HTTP/1.0, 1.1 or 2; or 0 without a connection. */
    int redirects;         /**< How many were followed. */
    bool reused;           /**< The connection came from the pool. */
    bool maybe_processed;  /**< False if it is certain that no server acted on the request. */
    bool proxy_failed;     /**< The error is the proxy's own, and says nothing of the origin. */
    int proxy_status;      /**< Of a proxy's answer to CONNECT, or 0. */
    bool has_address;      /**< False before there is a connection, and if only the proxy knows the address. */
    weft_ip address;       /**< The origin's: the one connected to, or after WEFT_EDENIED one that was refused. */
    /** When the request began and each phase ended, or 0. The three in the middle are only for a new connection. */
    weft_time started, resolved, connected, secured, sent, answered;
    char error[WEFT_HTTP_ERROR_SIZE]; /**< One line of ASCII that says what failed, with no password; or "". */
    uint64_t reserved[8];
} weft_http_info;

/** The beginning of a phase. All of it is valid only during the call that gets it. */
typedef struct weft_http_event {
    weft_http_phase phase;
    const weft_url *url;
    const weft_http_info *info;
    /** WEFT_HTTP_CONNECTING comes once for each address that is tried, with its descriptor before it connects, which is
     *  closed if another address wins. A simulation leaves that phase out. In the other phases this is -1. */
    int fd;
    const weft_http_response *response; /**< In WEFT_HTTP_RECEIVING, also of a redirect. Otherwise NULL. */
} weft_http_event;

/** In WEFT_HTTP_SENDING, the head of the request as text that the caller frees with free(): the very bytes of HTTP/1.1,
 *  credentials included, and the same form for HTTP/2. NULL in another phase, or without memory. Never waits. */
WEFT_API char *weft_http_event_head(const weft_http_event *event);

/** Only `url` is required. The body, its callbacks' `user` and nothing else must last until the response is freed,
 *  since a server may answer before it has read everything. */
typedef struct weft_http_request {
    const char *method; /**< Default GET, or POST with a body. */
    const char *url;    /**< A user and a password in it become Basic authentication. */
    /** Lines such as "Accept: text/html", and NULL last. They replace the client's own of that name: Host, User-Agent,
     *  Accept, Accept-Encoding and Authorization. "Name:" sends none, and "Name;" an empty one. A Cookie is joined with
     *  the jar's. Content-Length and Transfer-Encoding are ignored, as the body decides them. */
    const char *const *headers;

    const void *body;
    uint64_t body_size; /**< With `read_body`, 0 means that it is not known. */
    /** Streams the body in place of `body`. It runs on a fiber of its own, and must return when its context ends. */
    weft_read_function *read_body;
    /** Starts `read_body` over, and returns 0 or an error. Without it, such a request is never sent twice. */
    int (*rewind_body)(void *user);

    bool no_redirects;     /**< A redirect is the answer. */
    bool idempotent;       /**< It may be sent again if its connection proves stale, whatever the method. */
    bool connect_only;     /**< Makes a new connection for the pool, and sends nothing. There is no response. */
    bool accept_partial;   /**< A 206 is an answer, even without a Range header. */
    weft_cookies *cookies; /**< In place of the client's jar. */

    const weft_ip *addresses; /**< Those of the URL's host, the preferred one first, in place of a look-up. */
    size_t address_count;
    /** Is asked before an address is connected to, and before a pooled connection to it is used. It is never asked
     * about a proxy, and through one only about the addresses that are known here. It must not wait. */
    bool (*allow_address)(const weft_ip *address, void *user);
    void (*trace)(const weft_http_event *event, void *user); /**< It must not wait. */
    void *user;

    weft_http_info *info; /**< Is filled in by weft_http_do(), whatever the result. */
    uint64_t reserved[8];
} weft_http_request;

/** Sends the request, follows redirects, and waits for the head of the answer. Any status is a success. Returns 0 with
 *  a `*response` that the caller owns. Otherwise that is NULL, and the result is the context's error or:
 *  - WEFT_EURL; or -EINVAL for a method or header that cannot be sent, such as one with a line break;
 *  - WEFT_ENOHOST, WEFT_EDNS, WEFT_EDENIED, WEFT_EPROXY, or an error of weft_socket_dial() or weft_tls_connect();
 *  - -ETIMEDOUT for one of the client's time-outs; WEFT_EFULL if all `max_connections` stay in use for `stall_timeout`;
 *  - WEFT_ENOANSWER, WEFT_EREFUSED, WEFT_ERESET, WEFT_ETRUNCATED, WEFT_EHTTP, WEFT_ETOOLARGE or a socket's error;
 *  - WEFT_EREDIRECT; WEFT_EPARTIAL for a 206 without a Range header;
 *  - an error of `read_body` or `rewind_body`, or -EMSGSIZE if the body has another size than `body_size`. */
WEFT_API int weft_http_do(weft_ctx *ctx, weft_http_client *client, const weft_http_request *request,
                          weft_http_response **response);

/** The same for a plain GET. */
WEFT_API int weft_http_get(weft_ctx *ctx, weft_http_client *client, const char *url, weft_http_response **response);

/* The next six never wait, and what they point to lasts until the response is freed. */

/** The status code of the final answer, such as 200. */
WEFT_API int weft_http_status(const weft_http_response *response);

/** The value of the first header called `name`, in any case, or NULL. Headers are as sent, even if the body is decoded.
 */
WEFT_API const char *weft_http_header(const weft_http_response *response, const char *name);

/** Gives the header at `index`, counted from 0 in the order of arrival. Returns false past the last. */
WEFT_API bool weft_http_header_at(const weft_http_response *response, size_t index, const char **name,
                                  const char **value);

/** The size of the body on the wire, or -1 if it was not announced. For the answer to HEAD, it is that of the body
 *  which GET would bring. It is 0 for a 204 and a 304. */
WEFT_API int64_t weft_http_content_length(const weft_http_response *response);

/** The URL that answered. */
WEFT_API const weft_url *weft_http_response_url(const weft_http_response *response);

/** Its `error` also describes a read that has failed. */
WEFT_API const weft_http_info *weft_http_response_info(const weft_http_response *response);

typedef enum weft_http_decoding {
    WEFT_HTTP_DECODE_ALL,  /**< Undoes gzip, deflate, br and zstd, and ignores other labels. The default, but for a 206.
                            */
    WEFT_HTTP_DECODE_NONE, /**< The content as it was sent. */
    /** For a file whose name says that it is gzip: keeps that encoding, and checks it, unless it holds gzip itself. */
    WEFT_HTTP_DECODE_KEEP_GZIP
} weft_http_decoding;

/** Chooses what the reads give. Never waits. Returns 0, -EINVAL, or -EBUSY after the first read. */
WEFT_API int weft_http_set_decoding(weft_http_response *response, weft_http_decoding decoding);

/** Waits for at least one byte of the body, and reads up to `size`. Returns 0 with the number in `*count`, which is 0
 *  only at the end of a whole body. Otherwise it returns the context's error, -ETIMEDOUT, WEFT_ETRUNCATED, WEFT_ERESET,
 *  WEFT_EENCODING, WEFT_EHTTP, WEFT_ETOOLARGE or a socket's error, and so does every later read; or -EINVAL if `size`
 *  is 0. The connection goes back to the pool with the body's last byte. */
WEFT_API int weft_http_read(weft_ctx *ctx, weft_http_response *response, void *buffer, size_t size, size_t *count);

/** Waits for the rest of the body. Returns 0 with `*size` bytes and a NUL in `*data`, which the caller frees with
 *  free(). Otherwise `*data` is NULL, and the result is an error of weft_http_read(), or WEFT_ETOOLARGE past `limit`
 *  bytes; 0 stands for 64 MiB. `size` may be NULL. */
WEFT_API int weft_http_read_all(weft_ctx *ctx, weft_http_response *response, size_t limit, char **data, size_t *size);

/** Frees it, and gives up a body that is still on its way. Waits only for `read_body` to return. */
WEFT_API void weft_http_response_free(weft_http_response *response);

#endif
