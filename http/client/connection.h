/* The one table of operations behind which HTTP/1.1 and HTTP/2 sit.
 *
 * A connection carries streams, and a stream is one request with its answer. The pool counts a connection's streams,
 * and decides who gets it and when it is freed. The client above sets every time-out, through the contexts that it
 * passes, and deals with redirects, cookies, decoding and sending again. A protocol only moves messages.
 *
 *     open ──> head ──> read ... ──> close        on the fiber that holds the stream
 *        └───> write ...                          on a second fiber, if `more_body` is set
 *
 * Different streams are used at once from any fibers. On one stream, `write` and `cancel` may overlap `head` and
 * `read`, and nothing overlaps `open` or `close`. After an error of `open`, `head` or `read`, only `cancel` and `close`
 * follow. A context's end fails its own stream, and never another. */
#ifndef WEFT_HTTP_CLIENT_CONNECTION_H
#define WEFT_HTTP_CLIENT_CONNECTION_H

#include "wire/fields.h"
#include <weft/socket.h>

/* The most informational answers (1xx) that may come before the final one. */
enum { WEFT__INFORMATIONAL_LIMIT = 32 };

typedef struct weft__header {
    weft__bytes name, value;
} weft__header;

/* A request that has been checked. It is valid only during `open`. */
typedef struct weft__message {
    const char *method;
    weft__bytes authority; /* For Host or :authority. Empty if the user has removed it. */
    weft__bytes origin;    /* "http://example.com", to go before the target for a proxy; else empty. */
    weft__bytes target;
    /* In any case of letters, and without Host and Transfer-Encoding. Content-Length is among them if it is known.
     * Those that HTTP/2 forbids, such as Connection, are for it to leave out. */
    const weft__header *headers;
    size_t header_count;
    weft__bytes body; /* All of a body of up to 16 KiB. */
    bool more_body;   /* The body comes through `write` instead. */
    bool unsized;     /* With `more_body`: it has no Content-Length. */
} weft__message;

/* The client's half of a stream. It starts out zeroed, and stays where it is from `open` to `close`. A protocol writes
 * to it only within `open`, `head` and `read`, so that the holder can read it without a lock. */
typedef struct weft__stream {
    void *state; /* The protocol's half. */

    /* Set by `head`. The client frees the fields, whatever happens. */
    int status, version;
    weft__fields fields; /* Without pseudo-headers. */
    int64_t length;      /* Of the body: -1 if unknown, and 0 for HEAD, 204 and 304. */

    /* Set by `head` and `read`. Both only save work, and may be left false. */
    bool ended; /* The body has been given whole, so the stream can be closed without another read. */
    bool ready; /* The next read will not wait, so it needs no timer. */

    /* Set with an error. */
    const char *problem; /* Optional: a phrase that says what was wrong, valid until `close`. */
    bool unprocessed; /* The server has certainly not acted: nothing was sent, or GOAWAY or REFUSED_STREAM said so. */
    bool crowded_out; /* With `unprocessed`: other streams were served in its place, so the server is healthy. */
    bool unanswered;  /* The connection was lost before any of the answer came, as happens to a stale one. */
    bool avoid_http2; /* This origin's HTTP/2 is broken, or it asks for HTTP/1.1, which its next connections get. */
} weft__stream;

typedef struct weft__connection weft__connection;

typedef struct weft__connection_ops {
    /* How many streams it can carry at once; 0 for good once it is dead, is going away, or has stayed silent. The pool
     * calls it under its lock, so it only reads an atomic. It may be out of date by the time of `open`. */
    size_t (*capacity)(const weft__connection *connection);
    /* Optional. Checks whether it can still be used. The caller has room for a stream, and has not opened it. Never
     * waits. */
    bool (*is_alive)(weft__connection *connection);

    /* Sends or queues the head and `message->body`. If the connection can take no stream after all, it returns
     * WEFT_EREFUSED with `unprocessed`. */
    int (*open)(weft_ctx *ctx, weft__connection *connection, weft__stream *stream, const weft__message *message);
    /* Waits until it has taken all `size` bytes of the body, of which it holds only a bounded amount. `size` may be 0
     * if `last` is set, and then it waits until the socket has the whole request. If the peer wants no more, it returns
     * any error, and leaves it to `head` and `read` to tell why. */
    int (*write)(weft_ctx *ctx, weft__connection *connection, weft__stream *stream, const void *data, size_t size,
                 bool last);
    /* Waits for the final head, past any informational ones. */
    int (*head)(weft_ctx *ctx, weft__connection *connection, weft__stream *stream);
    /* Waits for at least one byte of the body, or none at its proper end; `size` is above 0. A body that is cut, reset
     * or of another length than announced is an error. What is not read holds up the server, and no other stream. */
    int (*read)(weft_ctx *ctx, weft__connection *connection, weft__stream *stream, void *buffer, size_t size,
                size_t *count);
    /* Makes the stream's calls fail, those that wait and later ones. Never waits for the peer. */
    void (*cancel)(weft__connection *connection, weft__stream *stream);
    /* Ends the stream, and abandons what is left of it. Follows every `open`, also one that failed. Never waits for the
     * peer. If that makes the connection unusable, its capacity is 0 from now on. */
    void (*close)(weft__connection *connection, weft__stream *stream);

    /* Frees a connection without streams, and its socket. Waits for its own tasks to end, but never for the peer. */
    void (*free)(weft__connection *connection);
} weft__connection_ops;

/* The first member of a protocol's own struct. One without streams should hold no buffers. If it dies then, it should
 * close its socket: the pool finds out when it next looks. */
struct weft__connection {
    const weft__connection_ops *ops;
};

/* These take a connected socket, after any TLS, and free it if they fail. `head_limit` is in bytes, and above 0. They
 * do not wait for the peer. Tasks that they start must not depend on any request's context. Return 0 or an error. */
int weft__http1_new(weft_socket *socket, size_t head_limit, weft__connection **connection);
int weft__http2_new(weft_socket *socket, size_t head_limit, weft__connection **connection);

#endif
