/* SOCKS 4 and 4a, and SOCKS 5 (RFC 1928) with passwords (RFC 1929). */
#include "dial/ip.h"
#include "dial/tunnel.h"

#include <stdio.h>
#include <string.h>

enum {
    CONNECT = 1,
    MAX_TEXT = 255, /* weft_proxies_new() and weft__dial() enforce this */

    V4_GRANTED = 90,
    V4_FAILED = 91,

    NO_AUTHENTICATION = 0,
    PASSWORD = 2,

    TYPE_IPV4 = 1,
    TYPE_NAME = 3,
    TYPE_IPV6 = 4,
};

typedef struct {
    uint8_t bytes[8 + 2 * (MAX_TEXT + 1)];
    size_t size;
} message;

static void put(message *out, const void *data, size_t size)
{
    memcpy(out->bytes + out->size, data, size);
    out->size += size;
}

static void put_byte(message *out, size_t value)
{
    out->bytes[out->size++] = (uint8_t)value;
}

static void put_port(message *out, uint16_t port)
{
    put_byte(out, port >> 8);
    put_byte(out, port);
}

static void put_counted(message *out, const char *text)
{
    put_byte(out, strlen(text));
    put(out, text, strlen(text));
}

static void put_terminated(message *out, const char *text)
{
    put(out, text, strlen(text) + 1);
}

static int exchange(weft_ctx *ctx, const weft__tunnel *tunnel, const message *out, uint8_t *reply, size_t size)
{
    int err = weft__tunnel_write(ctx, tunnel, out->bytes, out->size);
    return err ? err : weft__tunnel_read(ctx, tunnel, reply, size);
}

static int blame_origin(const weft__tunnel *tunnel, int err, const char *words)
{
    tunnel->report->step = WEFT__DIAL_CONNECT;
    (void)snprintf(tunnel->report->detail, sizeof tunnel->report->detail, "the proxy %s", words);
    return err;
}

int weft__tunnel_socks4(weft_ctx *ctx, const weft__tunnel *tunnel)
{
    const weft__dial_plan *plan = tunnel->plan;
    bool sends_name = !tunnel->ip || !weft_ip_is_v4(tunnel->ip);
    static const uint8_t name_follows[4] = {0, 0, 0, 1};
    message out = {{4, CONNECT}, 2};
    put_port(&out, plan->port);
    put(&out, sends_name ? name_follows : tunnel->ip->bytes + WEFT__IP_V4_OFFSET, 4);
    put_terminated(&out, plan->proxy->user ? plan->proxy->user : "");
    char address[WEFT_ADDRESS_SIZE];
    if (sends_name)
        put_terminated(&out, tunnel->ip ? weft_ip_format(tunnel->ip, address) : plan->host);

    tunnel->report->step = WEFT__DIAL_CONNECT;
    uint8_t reply[8];
    int err = exchange(ctx, tunnel, &out, reply, sizeof reply);
    if (err)
        return err;
    if (reply[0] != 0 || reply[1] < V4_GRANTED)
        return weft__proxy_fault(tunnel->report, "does not speak SOCKS 4");
    if (reply[1] == V4_FAILED)
        return blame_origin(tunnel, -EHOSTUNREACH, "could not or would not connect");
    return reply[1] == V4_GRANTED ? 0 : weft__proxy_fault(tunnel->report, "refused the user");
}

static int log_in(weft_ctx *ctx, const weft__tunnel *tunnel)
{
    message out = {{1}, 1};
    put_counted(&out, tunnel->plan->proxy->user);
    put_counted(&out, tunnel->plan->proxy->password);
    uint8_t reply[2];
    int err = exchange(ctx, tunnel, &out, reply, sizeof reply);
    return err || reply[1] == 0 ? err : weft__proxy_fault(tunnel->report, "refused the password");
}

static int greet(weft_ctx *ctx, const weft__tunnel *tunnel)
{
    bool has_user = tunnel->plan->proxy->user != NULL;
    message out = {{5, has_user ? 2 : 1, NO_AUTHENTICATION, PASSWORD}, has_user ? 4 : 3};
    uint8_t reply[2];
    int err = exchange(ctx, tunnel, &out, reply, sizeof reply);
    if (err)
        return err;
    if (reply[0] != 5)
        return weft__proxy_fault(tunnel->report, "does not speak SOCKS 5");
    if (reply[1] == NO_AUTHENTICATION)
        return 0;
    if (reply[1] == PASSWORD && has_user)
        return log_in(ctx, tunnel);
    return weft__proxy_fault(tunnel->report, has_user ? "takes no password" : "wants a password");
}

static int judge_reply(const weft__tunnel *tunnel, uint8_t code)
{
    static const struct {
        int err;
        const char *words;
    } failures[] = {
        /* The general failure is what proxies say of a name that they cannot find. */
        [1] = {-EHOSTUNREACH, "could not connect"},
        [2] = {-EACCES, "forbids the connection"},
        [3] = {-ENETUNREACH, "cannot reach the network"},
        [4] = {-EHOSTUNREACH, "cannot reach the host"},
        [5] = {-ECONNREFUSED, "was refused by the host"},
        [6] = {-ETIMEDOUT, "timed out"},
        [8] = {-EAFNOSUPPORT, "does not support that kind of address"},
    };
    if (code < sizeof failures / sizeof *failures && failures[code].err)
        return blame_origin(tunnel, failures[code].err, failures[code].words);
    return code ? weft__proxy_fault(tunnel->report, "refused the request") : 0;
}

static int skip_bound_address(weft_ctx *ctx, const weft__tunnel *tunnel)
{
    uint8_t start[3]; /* a reserved byte, the type, and the first byte of the address */
    int err = weft__tunnel_read(ctx, tunnel, start, sizeof start);
    if (err)
        return err;
    if (start[1] != TYPE_IPV4 && start[1] != TYPE_IPV6 && start[1] != TYPE_NAME)
        return weft__proxy_fault(tunnel->report, "does not speak SOCKS 5");
    size_t left = start[1] == TYPE_NAME ? start[2] : start[1] == TYPE_IPV4 ? 4 - 1 : 16 - 1;
    uint8_t rest[MAX_TEXT + sizeof(uint16_t)];
    return weft__tunnel_read(ctx, tunnel, rest, left + sizeof(uint16_t));
}

int weft__tunnel_socks5(weft_ctx *ctx, const weft__tunnel *tunnel)
{
    int err = greet(ctx, tunnel);
    if (err)
        return err;
    const weft_ip *ip = tunnel->ip;
    message out = {{5, CONNECT, 0, !ip ? TYPE_NAME : weft_ip_is_v4(ip) ? TYPE_IPV4 : TYPE_IPV6}, 4};
    if (ip) {
        size_t offset = weft_ip_is_v4(ip) ? WEFT__IP_V4_OFFSET : 0;
        put(&out, ip->bytes + offset, sizeof ip->bytes - offset);
    } else {
        put_counted(&out, tunnel->plan->host);
    }
    put_port(&out, tunnel->plan->port);

    tunnel->report->step = WEFT__DIAL_CONNECT;
    uint8_t reply[2];
    err = exchange(ctx, tunnel, &out, reply, sizeof reply);
    /* This is how `ssh -D` says that it could not connect. */
    if (err == WEFT_EPROXY)
        return blame_origin(tunnel, -EHOSTUNREACH, "hung up instead of connecting");
    if (err)
        return err;
    if (reply[0] != 5)
        return weft__proxy_fault(tunnel->report, "does not speak SOCKS 5");
    err = judge_reply(tunnel, reply[1]);
    return err ? err : skip_bound_address(ctx, tunnel);
}
