/* What the handshakes share, and HTTP's CONNECT. */
#include "dial/tunnel.h"

#include "dial/names.h"
#include "wire/head.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <weft/context.h>
#include <weft/http.h>

enum { HEAD_LIMIT = 64 * 1024, MAX_INFORMATIONAL = 8 };

int weft__proxy_fault(weft__dial_report *report, const char *problem)
{
    report->step = WEFT__DIAL_PROXY;
    (void)snprintf(report->detail, sizeof report->detail, "the proxy %s", problem);
    return WEFT_EPROXY;
}

int weft__proxy_failure(weft_ctx *ctx, weft__dial_report *report, int err, const char *problem, const char *cause)
{
    if (err == weft_ctx_err(ctx) || err == -ENOMEM || err == -EMFILE || err == -ENFILE)
        return err;
    report->step = WEFT__DIAL_PROXY;
    (void)snprintf(report->detail, sizeof report->detail, "the proxy %s: %s", problem, cause);
    return WEFT_EPROXY;
}

static int broke_off(weft_ctx *ctx, const weft__tunnel *tunnel, int err)
{
    return weft__proxy_failure(ctx, tunnel->report, err, "broke off", weft_tls_strerror(tunnel->socket, err));
}

int weft__tunnel_write(weft_ctx *ctx, const weft__tunnel *tunnel, const void *data, size_t size)
{
    int err = weft_socket_write(ctx, tunnel->socket, data, size, NULL);
    return err ? broke_off(ctx, tunnel, err) : 0;
}

int weft__tunnel_read(weft_ctx *ctx, const weft__tunnel *tunnel, void *buffer, size_t size)
{
    for (size_t done = 0, count; done < size; done += count) {
        int err = weft_socket_read(ctx, tunnel->socket, (char *)buffer + done, size - done, &count);
        if (err)
            return broke_off(ctx, tunnel, err);
        if (!count)
            return weft__proxy_fault(tunnel->report, "closed the connection");
    }
    return 0;
}

static int send_connect(weft_ctx *ctx, const weft__tunnel *tunnel)
{
    const weft__dial_plan *plan = tunnel->plan;
    const char *agent = plan->user_agent && !strpbrk(plan->user_agent, "\r\n") ? plan->user_agent : "";
    const char *secret = plan->proxy->authorization ? plan->proxy->authorization : "";
    char authority[WEFT__NAME_SIZE + sizeof ":65535"];
    if (tunnel->ip)
        weft_ip_format_endpoint(tunnel->ip, plan->port, authority);
    else
        (void)snprintf(authority, sizeof authority, "%s:%u", plan->host, plan->port);
    char *request;
    int size = asprintf(&request, "CONNECT %s HTTP/1.1\r\nHost: %s%s%s%s%s\r\n\r\n", authority, authority,
                        *secret ? "\r\nProxy-Authorization: " : "", secret, *agent ? "\r\nUser-Agent: " : "", agent);
    if (size < 0)
        return -ENOMEM;
    int err = weft__tunnel_write(ctx, tunnel, request, (size_t)size);
    free(request);
    return err;
}

/* A byte at a time, since what follows the head is the origin's. The socket's read-ahead makes that cheap. */
static int read_head(weft_ctx *ctx, const weft__tunnel *tunnel, weft__head *head)
{
    weft__head_start(head, WEFT__RESPONSE_TO_HEAD, HEAD_LIMIT);
    int err = WEFT_EAGAIN;
    while (err == WEFT_EAGAIN) {
        char byte;
        err = weft__tunnel_read(ctx, tunnel, &byte, 1);
        if (err)
            return err;
        err = weft__head_parse(head, &(weft__bytes){&byte, 1});
    }
    return err ? weft__proxy_failure(ctx, tunnel->report, err, "does not speak HTTP", head->problem) : 0;
}

/* Proxies differ in the status for an origin that they cannot reach: 500, 502 or 503. */
static int error_of(int status)
{
    switch (status) {
    case 403:
        return -EACCES;
    case 500:
    case 502:
    case 503:
        return -EHOSTUNREACH;
    case 504:
        return -ETIMEDOUT;
    default:
        return status / 100 == 2 ? 0 : WEFT_EPROXY;
    }
}

int weft__tunnel_http(weft_ctx *ctx, const weft__tunnel *tunnel)
{
    weft__dial_report *report = tunnel->report;
    int err = send_connect(ctx, tunnel);
    if (err)
        return err;
    report->step = WEFT__DIAL_CONNECT;
    weft__head head = {0};
    for (int i = 0; !err && head.status < 200 && i <= MAX_INFORMATIONAL; i++)
        err = read_head(ctx, tunnel, &head);
    int status = head.status;
    weft__head_free(&head);
    if (err)
        return err;
    report->proxy_status = status;
    err = error_of(status);
    if (err == WEFT_EPROXY)
        report->step = WEFT__DIAL_PROXY;
    if (err)
        (void)snprintf(report->detail, sizeof report->detail, "the proxy answered %d %s", status,
                       weft_http_reason(status));
    return err;
}
