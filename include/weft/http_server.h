/* An HTTP/1.1 server, over TCP, Unix sockets or TLS. Part of weft-http; docs/http-server.md is the guide.
 *
 * Each request is one call of the handler, as a task of its own. One fiber may receive the body while another
 * replies; otherwise, calls that take a context must not overlap on one exchange. A NULL context stands for
 * weft_http_connection_ctx(). Besides the results named below, those calls return the context's error, -ENOMEM,
 * -ETIMEDOUT after `io_timeout`, or an error of the socket. */
#ifndef WEFT_HTTP_SERVER_H
#define WEFT_HTTP_SERVER_H

#include <weft/tls.h>

/** One request and its reply. It, and all that it gives out, lasts until the handler's task has ended. */
typedef struct weft_http_exchange weft_http_exchange;

/** Only `handle` is required. Otherwise zero means the default. WEFT_FOREVER turns a time-out off. */
typedef struct weft_http_server_options {
    /** Replies to one request, and returns 0. `ctx` ends when the client goes, after `request_timeout`, or when the
     *  `grace` is over. After an error, a panic, or a return without a reply, the client gets a 500; or a 503 if `ctx`
     *  has ended, or a 4xx if its body was at fault. A reply that has begun is cut off instead. */
    int (*handle)(weft_ctx *ctx, weft_http_exchange *exchange, void *user);
    /** Gets one line of text, and a code, for each failure of a handler or the server. Calls may overlap. By default
     *  the lines go to standard error, ten a second at most. */
    void (*on_error)(const char *message, int code, void *user);
    void *user;
    weft_tls *tls; /**< Makes it HTTPS. Borrowed until weft_http_serve() returns. */

    size_t max_connections; /**< Further clients wait, and idle ones make room for them. Default 16,384. */
    size_t max_in_flight;   /**< Handlers at once. Further requests get a 503 with Retry-After. Default 4,096. */
    size_t max_head_size;   /**< Of the request line and headers; past it, 414 or 431. Default 64 KiB. */
    uint64_t max_body_size; /**< Of a request; past it, 413. Default 64 MiB. */
    size_t stack_size;      /**< Of a handler, as in weft_task_options. */

    weft_duration head_timeout;    /**< For the TLS handshake, and for a request's head. Default 10 s. */
    weft_duration request_timeout; /**< The deadline of the handler's context. Default 60 s. */
    weft_duration io_timeout;      /**< For a read or write of a body that makes no progress. Default 30 s. */
    weft_duration idle_timeout;    /**< Between requests. Default 75 s. */
    weft_duration grace;           /**< For the requests in flight at a shutdown. Default 25 s. */
    uint64_t reserved[8];
} weft_http_server_options;

/** Serves the clients of `listener` until `ctx` ends. Then it closes the listener and the idle connections, waits for
 *  the requests in flight, and returns 0. Handlers see the values of `ctx`. The listener is still the caller's to free.
 *  Returns -EINVAL for a bad option, -ENOMEM, or, after the same shutdown, the error of a listener that has failed. */
WEFT_API int weft_http_serve(weft_ctx *ctx, weft_socket *listener, const weft_http_server_options *options);

/* The request. None of these waits. */

/** Such as "GET". A reply to "HEAD" is written like any other, and its body is left out. */
WEFT_API const char *weft_http_method(const weft_http_exchange *exchange);

/** The target as it was sent, such as "/a%20b?q=1". */
WEFT_API const char *weft_http_target(const weft_http_exchange *exchange);

/** The decoded path, such as "/a b". It begins with a slash, or is the "*" of OPTIONS, and has no "." or ".." segment.
 *  Its other bytes may be any, line breaks included. */
WEFT_API const char *weft_http_path(const weft_http_exchange *exchange);

/** The decoded value of the first query parameter called `name`: "" if it has none, or NULL if there is no such. */
WEFT_API const char *weft_http_query(const weft_http_exchange *exchange, const char *name);

/** The value of the first header called `name`, in any case, or NULL. */
WEFT_API const char *weft_http_request_header(const weft_http_exchange *exchange, const char *name);

/** These give the query parameter or the header at `index`, in the order sent. They return false past the last. */
WEFT_API bool weft_http_query_at(const weft_http_exchange *exchange, size_t index, const char **name,
                                 const char **value);
WEFT_API bool weft_http_request_header_at(const weft_http_exchange *exchange, size_t index, const char **name,
                                          const char **value);

/** The connection, for its addresses, its options and weft_tls_get_info(). Do not read, write or close it. */
WEFT_API weft_socket *weft_http_socket(const weft_http_exchange *exchange);

/** The handler's context without `request_timeout`: for a long stream, or a reply after the deadline. Borrowed. */
WEFT_API weft_ctx *weft_http_connection_ctx(const weft_http_exchange *exchange);

/* The request's body. A client that waits for "100 Continue" gets it at the first read. */

/** Waits for at least one byte of the body, and reads up to `size`. Returns 0 with the number in `*count`, which is 0
 *  at the end; WEFT_ETOOLARGE, WEFT_EHTTP or WEFT_ETRUNCATED; or -EINVAL if `size` is 0. */
WEFT_API int weft_http_receive(weft_ctx *ctx, weft_http_exchange *exchange, void *buffer, size_t size, size_t *count);

/** Waits for the rest of the body. Returns 0 with `*data`, which the caller frees, and which has a NUL after its
 *  `*size` bytes. Otherwise `*data` is NULL, and the results are as above, with WEFT_ETOOLARGE past `limit` bytes. */
WEFT_API int weft_http_receive_all(weft_ctx *ctx, weft_http_exchange *exchange, size_t limit, char **data,
                                   size_t *size);

/* The reply. -EINVAL, -EALREADY and -EMSGSIZE mean that nothing was done, and are also reported to `on_error`. */

/** Copies a header for the reply. Never waits. Returns 0, -ENOMEM, -EALREADY once the reply has begun, or -EINVAL for a
 *  name that is no token, a value with a line break or another control character, Content-Length, Transfer-Encoding,
 *  or a Connection other than "close". */
WEFT_API int weft_http_add_header(weft_http_exchange *exchange, const char *name, const char *value);

/** Sends a whole reply, waiting for room. `status` is from 200 to 599, and `type` is the Content-Type, or NULL. A 204
 *  or 304 has no body, whatever is given. Returns 0, -EINVAL, or -EALREADY for a second reply. */
WEFT_API int weft_http_reply(weft_ctx *ctx, weft_http_exchange *exchange, int status, const char *type,
                             const void *body, size_t size);

/** The same for the head of a reply in pieces, whose body has `length` bytes, or -1 if that is not known. The reply
 *  ends when the handler returns 0. */
WEFT_API int weft_http_begin_reply(weft_ctx *ctx, weft_http_exchange *exchange, int status, const char *type,
                                   int64_t length);

/** Sends the next piece at once, waiting for room. Returns 0, -EINVAL before weft_http_begin_reply(), or -EMSGSIZE for
 *  bytes past the length. */
WEFT_API int weft_http_write(weft_ctx *ctx, weft_http_exchange *exchange, const void *data, size_t size);

#endif
