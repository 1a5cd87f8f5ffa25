/* The inside of the server.
 *
 * One fiber accepts (serve.c), and each connection has one that reads heads (connection.c). A handler runs as a task
 * that this fiber waits for (exchange.c). So a panic ends only the handler, and an idle connection keeps only the one
 * page of stack that reading needs. The contexts are:
 *
 *     the caller's ── server.accepting ── connection.reusable      ends: take no further request
 *     server.serving ── connection.ctx ── the handler's            ends: give up the request in flight
 */
#ifndef WEFT_SERVER_SERVER_H
#define WEFT_SERVER_SERVER_H

#include "wire/body.h"
#include <stdatomic.h>
#include <time.h>
#include <weft/http.h>
#include <weft/weft.h>

enum {
    WEFT__INPUT_SIZE = 2048,
    WEFT__DRAIN_LIMIT = 256 * 1024, /* An unread body is skipped up to this size. Past it, the connection is closed. */
};

typedef struct weft__server_connection weft__server_connection;

typedef struct weft__server {
    weft_http_server_options options; /* with the defaults filled in */
    weft_socket *listener;
    weft_ctx *accepting, *serving;
    atomic_size_t in_flight;
    atomic_bool crowded; /* A client waits for room. Whoever clears this closes its connection after the reply. */
    weft_limiter *reports;
    atomic_size_t unreported;

    weft_mutex lock; /* for the rest */
    weft_cond connection_ended;
    weft__server_connection *oldest, *newest;
    size_t connections;
} weft__server;

/* Detects that the client disconnects while a handler runs. */
typedef struct weft__client_watch {
    weft_ctx *delay;
    weft_hook *hook;        /* starts its fiber after the delay */
    weft_ctx *ctx;          /* of that fiber, which makes it before it claims the watch */
    atomic_bool is_claimed; /* by the fiber or by the handler's end, whichever is first */
} weft__client_watch;

typedef enum weft__reply_state {
    WEFT__UNREPLIED,
    WEFT__REPLYING, /* the head is sent, and the client expects more */
    WEFT__REPLIED,
} weft__reply_state;

struct weft_http_exchange {
    weft__server_connection *connection;
    weft__client_watch watch;
    bool is_in_flight;

    weft__head head;
    const char *path;
    const char *host; /* of an absolute target, or NULL */
    char *decoded;    /* holds those two, unless the target is its own path */
    weft__fields query;
    weft__body body;
    uint64_t received;
    bool is_body_late; /* the latest read met a deadline while it waited */

    /* One fiber may receive while another replies, and they share only these. */
    atomic_int body_error;  /* once set, it stays */
    _Atomic uint64_t ahead; /* weft__body_ahead() after the latest read */
    weft_mutex continuing;  /* for the next two, and held while "100 Continue" is written */
    bool awaits_continue, is_too_late_to_continue;

    weft__fields headers; /* of the reply */
    weft__reply_state state;
    weft__framing framing;
    uint64_t unsent; /* with WEFT__FRAMING_LENGTH */
    bool omits_body;
    bool has_failed_write; /* a piece is missing, even if the handler ignores that */
    bool keeps_alive;
};

struct weft__server_connection {
    weft__server *server;
    weft__server_connection *older, *newer;
    weft_socket *socket;
    weft_ctx *ctx, *reusable;
    weft_ctx *alarm;                 /* a child of `reusable`, with the deadline of an earlier wait; or NULL */
    _Atomic weft_time waiting_since; /* for a request; WEFT_FOREVER while it has one */
    bool must_reset;                 /* a plain close would hide that a reply was cut off */
    time_t date_time;
    char date[32];
    weft_http_exchange exchange;

    weft_mutex reading; /* The handler and its watch take it to use the input. */
    weft__bytes input;  /* the part of `buffer` that has been read and not taken */
    char buffer[WEFT__INPUT_SIZE];
};

#endif
