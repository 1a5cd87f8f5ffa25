/* Asking a proxy for a stream to the origin. No handshake reads beyond the proxy's answer. */
#ifndef WEFT_HTTP_DIAL_TUNNEL_H
#define WEFT_HTTP_DIAL_TUNNEL_H

#include "dial/plan.h"

typedef struct weft__tunnel {
    weft_socket *socket; /**< Connected to the proxy. */
    const weft__dial_plan *plan;
    const weft_ip *ip; /**< The origin, or NULL to send its name. */
    weft__dial_report *report;
} weft__tunnel;

/** These wait until the proxy has opened the tunnel. Results as for weft__dial(). */
int weft__tunnel_http(weft_ctx *ctx, const weft__tunnel *tunnel);
int weft__tunnel_socks4(weft_ctx *ctx, const weft__tunnel *tunnel);
int weft__tunnel_socks5(weft_ctx *ctx, const weft__tunnel *tunnel);

/** Records that the proxy is at fault, as "the proxy `problem`", and returns WEFT_EPROXY. */
int weft__proxy_fault(weft__dial_report *report, const char *problem);

/** The same with the `cause` of `err`, unless that is this side's own error, which is returned as it is. */
int weft__proxy_failure(weft_ctx *ctx, weft__dial_report *report, int err, const char *problem, const char *cause);

/** These write or read exactly `size` bytes. Any failure but this side's own is the proxy's. */
int weft__tunnel_write(weft_ctx *ctx, const weft__tunnel *tunnel, const void *data, size_t size);
int weft__tunnel_read(weft_ctx *ctx, const weft__tunnel *tunnel, void *buffer, size_t size);

#endif
