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

#endif
