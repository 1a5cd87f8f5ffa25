#include "dial/dial.h"

#include "dial/names.h"
#include "dial/tunnel.h"

#include <stdio.h>
#include <string.h>
#include <weft/context.h>

/* Through a proxy, addresses are tried one by one and not in parallel, and each costs a connection. */
enum { MAX_ADDRESSES_BY_PROXY = 4 };

static int race(weft_ctx *ctx, const weft__dial_plan *plan, const weft_resolved *found, uint16_t port,
                weft_socket **socket)
{
    char texts[WEFT_RESOLVER_MAX_ADDRESSES][WEFT_ADDRESS_SIZE];
    const char *endpoints[WEFT_RESOLVER_MAX_ADDRESSES];
    for (size_t i = 0; i < found->count; i++)
        endpoints[i] = weft_ip_format_endpoint(&found->addresses[i], port, texts[i]);
    return weft_socket_dial_any(ctx, endpoints, found->count, plan->socket_options, socket);
}

static void note_address(weft__dial_report *report, const weft_ip *ip)
{
    report->address = *ip;
    report->has_address = true;
}

static int keep_allowed(const weft__dial_plan *plan, weft_resolved *found, weft__dial_report *report)
{
    size_t kept = 0;
    for (size_t i = 0; i < found->count; i++)
        if (!plan->allows || plan->allows(&found->addresses[i], plan->user))
            found->addresses[kept++] = found->addresses[i];
    found->count = kept;
    if (kept)
        return 0;
    note_address(report, found->addresses);
    char text[WEFT_ADDRESS_SIZE];
    (void)snprintf(report->detail, sizeof report->detail, "the %s address %s is not allowed",
                   weft_ip_kind_name(weft_ip_get_kind(found->addresses)), weft_ip_format(found->addresses, text));
    return WEFT_EDENIED;
}

/* Leaves `found` empty if only the proxy will know the addresses. */
static int find_origin(weft_ctx *ctx, const weft__dial_plan *plan, weft_resolved *found, weft__dial_report *report)
{
    int err = 0;
    if (plan->proxy && plan->proxy->resolves_names) {
        weft__name_is_fixed(plan->host, found);
    } else if (plan->address_count) {
        found->count =
            plan->address_count < WEFT_RESOLVER_MAX_ADDRESSES ? plan->address_count : WEFT_RESOLVER_MAX_ADDRESSES;
        memcpy(found->addresses, plan->addresses, found->count * sizeof(weft_ip));
    } else {
        err = weft_resolver_look_up(ctx, plan->resolver, plan->host, found);
    }
    if (err)
        return err;
    report->resolved = weft_now();
    return found->count ? keep_allowed(plan, found, report) : 0;
}

static int dial_directly(weft_ctx *ctx, const weft__dial_plan *plan, const weft_resolved *found,
                         weft__dial_report *report, weft_socket **socket)
{
    report->step = WEFT__DIAL_CONNECT;
    int err = race(ctx, plan, found, plan->port, socket);
    if (err)
        return err;
    if (found->count == 1) {
        note_address(report, found->addresses);
        return 0;
    }
    char peer[WEFT_ADDRESS_SIZE];
    err = weft_socket_peer_address(*socket, peer);
    report->has_address = !err && weft_ip_parse_endpoint(peer, &report->address) == 0;
    return err;
}

static int reach_proxy(weft_ctx *ctx, const weft__dial_plan *plan, weft__dial_report *report, weft_socket **socket)
{
    const weft_proxy *proxy = plan->proxy;
    report->step = WEFT__DIAL_PROXY;
    weft_resolved found;
    int err = weft_resolver_look_up(ctx, plan->resolver, proxy->host, &found);
    if (err)
        return weft__proxy_failure(ctx, report, err, "cannot be found", weft_strerror(err));
    err = race(ctx, plan, &found, proxy->port, socket);
    if (err)
        return weft__proxy_failure(ctx, report, err, "cannot be reached", weft_strerror(err));
    err = proxy->kind == WEFT_PROXY_HTTPS ? weft_tls_connect(ctx, plan->proxy_tls, *socket, proxy->host) : 0;
    return err ? weft__proxy_failure(ctx, report, err, "failed at TLS", weft_tls_strerror(*socket, err)) : 0;
}

static int dial_by_proxy(weft_ctx *ctx, const weft__dial_plan *plan, const weft_ip *ip, weft__dial_report *report,
                         weft_socket **socket)
{
    int err = reach_proxy(ctx, plan, report, socket);
    if (err)
        return err;
    weft__tunnel tunnel = {*socket, plan, ip, report};
    switch (plan->proxy->kind) {
    case WEFT_PROXY_SOCKS4:
    case WEFT_PROXY_SOCKS4A:
        return weft__tunnel_socks4(ctx, &tunnel);
    case WEFT_PROXY_SOCKS5:
    case WEFT_PROXY_SOCKS5H:
        return weft__tunnel_socks5(ctx, &tunnel);
    default:
        return plan->tunnels ? weft__tunnel_http(ctx, &tunnel) : 0;
    }
}

static int dial_name_by_proxy(weft_ctx *ctx, const weft__dial_plan *plan, const weft_resolved *found,
                              weft__dial_report *report, weft_socket **socket)
{
    if (strlen(plan->host) >= WEFT__NAME_SIZE)
        return WEFT_ENOHOST;
    if (found->count)
        note_address(report, found->addresses);
    weft_ip literal;
    return dial_by_proxy(ctx, plan, weft_ip_parse(plan->host, &literal) == 0 ? &literal : NULL, report, socket);
}

/* Returns the first address's error, unless a later one shows that the fault is not the origin's. */
static int dial_addresses_by_proxy(weft_ctx *ctx, const weft__dial_plan *plan, const weft_resolved *found,
                                   weft__dial_report *report, weft_socket **socket)
{
    int first = 0;
    const weft__dial_report before = *report;
    for (size_t i = 0, tried = 0; i < found->count && tried < MAX_ADDRESSES_BY_PROXY; i++) {
        const weft_ip *ip = &found->addresses[i];
        if (plan->proxy->kind == WEFT_PROXY_SOCKS4 && !weft_ip_is_v4(ip))
            continue;
        weft__dial_report attempt = before;
        note_address(&attempt, ip);
        int err = dial_by_proxy(ctx, plan, ip, &attempt, socket);
        bool is_final = !err || attempt.step == WEFT__DIAL_PROXY || weft_ctx_err(ctx);
        if (is_final || !tried++) {
            first = err;
            *report = attempt;
        }
        if (is_final)
            return err;
        weft_socket_free(*socket);
        *socket = NULL;
    }
    if (first)
        return first;
    report->step = WEFT__DIAL_CONNECT;
    (void)snprintf(report->detail, sizeof report->detail, "a SOCKS 4 proxy needs an IPv4 address");
    return -EAFNOSUPPORT;
}

int weft__dial(weft_ctx *ctx, const weft__dial_plan *plan, weft__dial_report *report, weft_socket **socket)
{
    *socket = NULL;
    *report = (weft__dial_report){.step = WEFT__DIAL_LOOK_UP};
    weft_resolved found;
    int err = find_origin(ctx, plan, &found, report);
    if (err)
        return err;
    if (!plan->proxy)
        err = dial_directly(ctx, plan, &found, report, socket);
    else if (plan->proxy->resolves_names)
        err = dial_name_by_proxy(ctx, plan, &found, report, socket);
    else
        err = dial_addresses_by_proxy(ctx, plan, &found, report, socket);
    if (err) {
        weft_socket_free(*socket);
        *socket = NULL;
    }
    return err;
}
