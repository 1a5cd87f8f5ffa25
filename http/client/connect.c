#include "client/connect.h"
#include "client/report.h"
#include "client/timeout.h"
#include "dial/dial.h"
#include <string.h>

/* If a connection was in use this recently, and the request can be sent again, is_alive() is skipped. That saves a busy
 * client one system call in three. */
#define JUST_USED WEFT_MS

/* The addresses in the request apply only to its first host, and not to one that it is redirected to. */
static size_t address_count(const weft__call *call)
{
    const weft_url *url = call->response->url;
    bool is_own_host = url == call->first_url || strcmp(url->host, call->first_url->host) == 0;
    return is_own_host ? call->request->address_count : 0;
}

static bool suits(const weft__pooled *pooled, const void *arg)
{
    const weft__call *call = arg;
    const weft_http_request *request = call->request;
    /* What ended one idle connection may have ended them all. */
    if (call->stale_at && (!pooled->is_http2 || pooled->made < call->stale_at))
        return false;
    if (!pooled->has_address)
        return true;
    size_t count = address_count(call), i = 0;
    while (i < count && memcmp(&request->addresses[i], &pooled->address, sizeof pooled->address) != 0)
        i++;
    return (!count || i < count) &&
           (!request->allow_address || request->allow_address(&pooled->address, request->user));
}

static int on_descriptor(int fd, void *call)
{
    weft__enter_phase(call, WEFT_HTTP_CONNECTING, fd, NULL);
    return 0;
}

static int dial(weft_ctx *ctx, weft__call *call, weft_tls *proxy_tls, weft_socket **socket)
{
    const weft_http_request *request = call->request;
    const weft_url *url = call->response->url;
    weft_http_info *info = &call->response->info;
    weft__dial_plan plan = {.resolver = call->client->options.resolver,
                            .host = url->host,
                            .port = url->port,
                            .addresses = request->addresses,
                            .address_count = address_count(call),
                            .allows = request->allow_address,
                            .user = request->user,
                            .socket_options = &(weft_socket_options){.configure = on_descriptor, .user = call},
                            .proxy = call->proxy,
                            .proxy_tls = proxy_tls,
                            .tunnels = url->secure,
                            .user_agent = call->client->user_agent};
    weft__dial_report report;
    int err;
    do {
        report = (weft__dial_report){0};
        err = weft__dial(ctx, &plan, &report, socket);
    } while ((err == -EMFILE || err == -ENFILE) && weft__pool_close_one(&call->client->pool));

    info->phase = report.step == WEFT__DIAL_LOOK_UP ? WEFT_HTTP_RESOLVING : WEFT_HTTP_CONNECTING;
    info->resolved = report.resolved;
    info->has_address = report.has_address;
    info->address = report.address;
    info->proxy_status = report.proxy_status;
    info->proxy_failed = err == WEFT_EPROXY || (err && err == weft_ctx_err(ctx) && report.step == WEFT__DIAL_PROXY);
    if (!err)
        info->connected = weft_now();
    else if (report.detail[0] && err != weft_ctx_err(ctx))
        weft__describe(info, err, "%s", report.detail);
    return err;
}

static int handshake(weft_ctx *ctx, weft__call *call, weft_tls *tls, weft_socket *socket, bool *is_http2)
{
    weft_http_info *info = &call->response->info;
    weft__enter_phase(call, WEFT_HTTP_HANDSHAKING, -1, NULL);
    int err = weft_tls_connect(ctx, tls, socket, call->response->url->host);
    if (err)
        return err == weft_ctx_err(ctx) ? err : weft__describe(info, err, "%s", weft_tls_strerror(socket, err));
    info->secured = weft_now();
    weft_tls_info settled;
    err = weft_tls_get_info(socket, &settled);
    *is_http2 = !err && strcmp(settled.protocol, "h2") == 0;
    return err;
}

static int fill_slot(weft_ctx *ctx, weft__call *call, weft__pooled *slot)
{
    weft_http_client *client = call->client;
    weft_http_info *info = &call->response->info;
    weft_tls *tls = NULL, *proxy_tls = NULL;
    int err = 0;
    if (call->response->url->secure)
        err = weft__trust_get(&client->trust, slot->offers_http2 ? WEFT__TLS_ANY_HTTP : WEFT__TLS_HTTP1, &tls,
                              info->error);
    if (!err && call->proxy && call->proxy->kind == WEFT_PROXY_HTTPS)
        err = weft__trust_get(&client->trust, WEFT__TLS_PROXY, &proxy_tls, info->error);
    if (err)
        return err;

    weft__enter_phase(call, WEFT_HTTP_RESOLVING, -1, NULL);
    weft_socket *socket = NULL;
    weft_ctx *limited = weft__timeout_begin(ctx, client->options.connect_timeout);
    err = dial(limited, call, proxy_tls, &socket);
    if (!err && tls)
        err = handshake(limited, call, tls, socket, &slot->is_http2);
    weft_duration timeout = err == -ETIMEDOUT ? WEFT_FOREVER : client->options.connect_timeout;
    err = weft__timeout_end(ctx, limited, err);
    if (err) {
        weft_socket_free(socket);
        return err == -ETIMEDOUT ? weft__describe_timeout(info, timeout) : err;
    }
    slot->has_address = info->has_address;
    slot->address = info->address;
    slot->made = weft_now();
    return (slot->is_http2 ? weft__http2_new : weft__http1_new)(socket, client->options.max_head_size,
                                                                &slot->connection);
}

static bool is_stale(const weft__call *call, const weft__pooled *pooled, weft_time idle_since, bool must_be_alive)
{
    weft__connection *connection = pooled->connection;
    if (!connection->ops->is_alive)
        return false;
    bool was_just_used = idle_since == WEFT_FOREVER || call->response->info.started - idle_since < JUST_USED;
    return (must_be_alive || !was_just_used) && !connection->ops->is_alive(connection);
}

int weft__connect(weft_ctx *ctx, weft__call *call, bool must_be_alive, weft__pooled **pooled)
{
    weft__pool *pool = &call->client->pool;
    weft_http_info *info = &call->response->info;
    const weft_url *url = call->response->url;
    weft__pool_query query = {.url = url,
                              .may_use_http2 = url->secure && !call->client->options.http1_only,
                              .only_new = call->request->connect_only,
                              .suits = suits,
                              .arg = call};
    weft__pooled *taken;
    for (;;) {
        weft_time idle_since;
        int err = weft__pool_take(ctx, pool, &query, &taken, &idle_since);
        if (err)
            return err == WEFT_EFULL
                       ? weft__describe(info, err, "all %zu connections stay in use", pool->limits.connections)
                       : err;
        if (!taken->connection || !is_stale(call, taken, idle_since, must_be_alive))
            break;
        weft__pool_release(pool, taken, true);
    }
    info->reused = taken->connection != NULL;
    if (!info->reused) {
        int err = fill_slot(ctx, call, taken);
        if (err) {
            weft__pool_give_up(pool, taken);
            return err;
        }
        weft__pool_add(pool, taken);
    }
    info->version = taken->is_http2 ? 20 : 11;
    info->has_address = taken->has_address;
    info->address = taken->address;
    *pooled = taken;
    return 0;
}
