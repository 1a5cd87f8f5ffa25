/* What the parts of the client share.
 *
 * A call is one weft_http_do(). It has a hop for each URL that redirects lead to (call.c), and a hop has an exchange
 * for each time that it is sent (exchange.c). An exchange builds its message (message.c), gets a connection (connect.c)
 * and opens a stream on it. The response keeps the last stream until its body has been read (response.c). */
#ifndef WEFT_HTTP_CLIENT_CLIENT_H
#define WEFT_HTTP_CLIENT_CLIENT_H

#include "client/pool.h"
#include "client/trust.h"
#include "client/upload.h"
#include "wire/decoder.h"

/* A request body of up to this size is sent in one write with its head. A response body of this size fits any socket's
 * buffers. */
enum { WEFT__SMALL_BODY = 16 << 10 };

struct weft_http_client {
    weft_http_client_options options; /* With the defaults filled in. */
    char *user_agent;
    weft_proxies *own_proxies;
    weft_resolver *own_resolver;
    weft__trust trust;
    weft__pool pool;
};

struct weft_http_response {
    weft_http_client *client;
    weft_url *url;
    weft__pooled *pooled; /* NULL unless the stream is open. */
    weft__stream stream;
    weft__upload *upload;
    weft__decoder *decoder;
    weft_http_decoding decoding;
    bool answers_head, is_being_read;
    int failure; /* The error of the first read that failed. */
    weft_http_info info;
};

typedef struct weft__call {
    weft_http_client *client;
    const weft_http_request *request;
    weft_http_response *response; /* Has the current hop's URL. */
    weft_url *first_url;
    weft_cookies *cookies, *own_cookies;
    const char *method;
    bool has_body;
    bool body_was_read; /* `read_body` must be rewound before it is sent again. */
    bool turned_to_get; /* A redirect has dropped the body. */
    bool left_origin;   /* A redirect has led to another origin, so credentials stay behind from now on. */

    /* Of the current hop. */
    const weft_proxy *proxy;
    bool asks_for_range;
    weft_time stale_at; /* When a pooled connection last proved stale, or 0. */
} weft__call;

/* Whether the hop is sent to a proxy as it is, and not through a tunnel. */
static inline bool weft__is_forwarded(const weft__call *call)
{
    return call->proxy && !call->response->url->secure &&
           (call->proxy->kind == WEFT_PROXY_HTTP || call->proxy->kind == WEFT_PROXY_HTTPS);
}

/* exchange.c: sends the hop, again if that is safe and useful, and waits for its head. */
int weft__send_hop(weft_ctx *ctx, weft__call *call);
/* Whether the request's body can be sent from its start. The second call rewinds it if necessary. */
bool weft__can_send_body(const weft__call *call);
int weft__rewind_body(weft__call *call);

/* connect.c: waits for room for a stream on a pooled or new connection. With `must_be_alive`, a pooled one is
 * always checked first. */
int weft__connect(weft_ctx *ctx, weft__call *call, bool must_be_alive, weft__pooled **pooled);

/* response.c */
void weft__close_stream(weft_http_response *response);
/* Closes the stream after an error, and returns the error to report, which it describes. */
int weft__fail_stream(weft_http_response *response, int err);
/* Closes the stream after reading what is left of it, if that is quicker than a new connection. */
void weft__drain_stream(weft_ctx *ctx, weft_http_response *response);

/* report.c */
void weft__enter_phase(weft__call *call, weft_http_phase phase, int fd, const weft__message *message);
/* These write the text of the error into `info`, unless it has one already, and return the error. */
int weft__describe(weft_http_info *info, int err, const char *format, ...) __attribute__((format(printf, 3, 4)));
int weft__describe_timeout(weft_http_info *info, weft_duration timeout);

#endif
