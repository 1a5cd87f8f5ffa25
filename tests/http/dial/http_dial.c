/* Dialling through real proxies, and through mocks for what those cannot be made to do. */
#include "dial/dial.h"
#include "tls/support.h"

#include <netinet/in.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <weft/sim.h>

static weft_group *servers;
static weft_resolver *resolver;
static weft__dial_report report;

static uint16_t port_of(weft_socket *listener)
{
    char address[WEFT_ADDRESS_SIZE];
    EXPECT_OK(weft_socket_local_address(listener, address));
    return (uint16_t)strtol(strrchr(address, ':') + 1, NULL, 10);
}

static weft_socket *new_listener(void)
{
    weft_socket *listener;
    EXPECT_OK(weft_socket_listen(NULL, "127.0.0.1:0", &listener));
    return listener;
}

static void set_up(void)
{
    servers = weft_group_new(NULL, 0);
    weft_resolver_options options = {.servers = "127.0.0.1:9"}; /* never asked */
    EXPECT_OK(weft_resolver_new(&options, &resolver));
}

static void tear_down(void)
{
    weft_group_free(servers);
    weft_resolver_free(resolver);
}

/* After a success, the origin must say "hello". */
static int dial(weft_ctx *ctx, const char *proxy, uint16_t proxy_port, weft__dial_plan plan)
{
    char url[128] = "";
    if (proxy)
        (void)snprintf(url, sizeof url, "%s:%u", proxy, proxy_port);
    weft_proxies *proxies;
    EXPECT_OK(weft_proxies_new(url, "", NULL, &proxies));
    plan.proxy = weft_proxies_choose(proxies, true, plan.host);
    plan.resolver = resolver;
    plan.tunnels = true;
    weft_socket *socket;
    int err = weft__dial(ctx, &plan, &report, &socket);
    EXPECT_EQ(err == 0, socket != NULL);
    if (!err)
        expect_text(socket, "hello");
    weft_socket_free(socket);
    weft_proxies_free(proxies);
    return err;
}

static int greet_all(weft_ctx *ctx, void *listener)
{
    for (weft_socket *peer; weft_socket_accept(ctx, listener, &peer) == 0; weft_socket_free(peer))
        weft_socket_write(ctx, peer, "hello", 5, NULL);
    weft_socket_free(listener);
    return 0;
}

static weft__dial_plan start_origin(void)
{
    weft_socket *listener = new_listener();
    weft__dial_plan plan = {.host = "127.0.0.1", .port = port_of(listener)};
    EXPECT_OK(weft_group_go(servers, greet_all, listener));
    return plan;
}

static bool refuses_two(const weft_ip *ip, void *user)
{
    (void)user;
    return ip->bytes[15] != 2;
}

static bool is_public(const weft_ip *ip, void *user)
{
    (void)user;
    return weft_ip_get_kind(ip) == WEFT_IP_PUBLIC;
}

/* Real proxies. */

/* A port that stays ours, but where nothing listens until a server binds it with SO_REUSEADDR. */
static uint16_t reserve_port(void)
{
    int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    EXPECT_OK(bind(fd, (struct sockaddr *)&address, sizeof address));
    EXPECT_OK(setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)));
    EXPECT_OK(getsockname(fd, (struct sockaddr *)&address, &(socklen_t){sizeof address}));
    return ntohs(address.sin_port);
}

static int run_program(weft_ctx *ctx, void *argv)
{
    int status;
    int err = weft_process_run(ctx, argv, NULL, &status);
    if (err == -ENOENT)
        skip_test("the proxy is not installed");
    EXPECT_EQ(err, WEFT_ECANCELED);
    return 0;
}

static bool is_listening(uint16_t port)
{
    char address[32];
    (void)snprintf(address, sizeof address, "127.0.0.1:%u", port);
    weft_socket *socket;
    int err = weft_socket_dial(NULL, address, &socket);
    weft_socket_free(socket);
    return !err;
}

SINGLE_TEST(through_tinyproxy)
{
    set_up();
    weft__dial_plan origin = start_origin();
    weft__dial_plan closed = {.host = "127.0.0.1", .port = reserve_port()};
    uint16_t port = reserve_port();
    EXPECT_EQ(dial(NULL, "127.0.0.1", port, origin), WEFT_EPROXY);
    EXPECT_CONTAINS(report.detail, "cannot be reached");

    int conf = memfd_create("tinyproxy", 0);
    dprintf(conf,
            "Listen 127.0.0.1\nPort %u\nBasicAuth ann secret\nLogLevel Critical\nConnectPort %u\nConnectPort %u\n",
            port, origin.port, closed.port);
    char path[64];
    (void)snprintf(path, sizeof path, "/proc/%d/fd/%d", getpid(), conf);
    const char *argv[] = {"tinyproxy", "-d", "-c", path, NULL};
    EXPECT_OK(weft_group_go(servers, run_program, argv));
    EVENTUALLY(is_listening(port));

    EXPECT_OK(dial(NULL, "ann:secret@127.0.0.1", port, origin));
    EXPECT_EQ(dial(NULL, "127.0.0.1", port, origin), WEFT_EPROXY);
    EXPECT_EQ(report.proxy_status, 407);
    EXPECT_EQ(dial(NULL, "ann:wrong@127.0.0.1", port, origin), WEFT_EPROXY);
    EXPECT_EQ(dial(NULL, "ann:secret@127.0.0.1", port, closed), -EHOSTUNREACH);
    EXPECT_EQ(report.step, WEFT__DIAL_CONNECT);
    closed.port = reserve_port();
    EXPECT_EQ(dial(NULL, "ann:secret@127.0.0.1", port, closed), -EACCES);
    tear_down();
}

SINGLE_TEST(through_microsocks)
{
    set_up();
    weft__dial_plan origin = start_origin();
    uint16_t port = reserve_port();
    char number[8];
    (void)snprintf(number, sizeof number, "%u", port);
    const char *argv[] = {"microsocks", "-i", "127.0.0.1", "-p", number, "-u", "ann", "-P", "p@ss", NULL};
    EXPECT_OK(weft_group_go(servers, run_program, argv));
    EVENTUALLY(is_listening(port));

    EXPECT_OK(dial(NULL, "socks5h://ann:p%40ss@127.0.0.1", port, origin));
    EXPECT_EQ(dial(NULL, "socks5://127.0.0.1", port, origin), WEFT_EPROXY);
    EXPECT_STR(report.detail, "the proxy wants a password");
    EXPECT_EQ(dial(NULL, "socks5://ann:wrong@127.0.0.1", port, origin), WEFT_EPROXY);
    EXPECT_STR(report.detail, "the proxy refused the password");

    weft_ip addresses[2];
    EXPECT_OK(weft_ip_parse("127.0.0.3", &addresses[0]) || weft_ip_parse("127.0.0.1", &addresses[1]));
    weft__dial_plan named = {.host = "a.test", .port = origin.port, .addresses = addresses, .address_count = 2};
    EXPECT_OK(dial(NULL, "socks5://ann:p%40ss@127.0.0.1", port, named));
    named.address_count = 1;
    named.port = reserve_port();
    EXPECT_EQ(dial(NULL, "socks5://ann:p%40ss@127.0.0.1", port, named), -ECONNREFUSED);
    tear_down();
}

/* Mocks. */

typedef struct {
    const char *data;
    size_t size;
} bytes;

/* clang-format off */
#define BYTES(literal) {literal, sizeof(literal) - 1}
/* clang-format on */

typedef struct {
    const char *proxy, *host;
    bytes request, reply; /* The whole reply goes first, as if the proxy could foresee the request. */
    int result;
} script;

typedef struct {
    weft_socket *listener;
    weft_tls *tls;
    bytes reply;
    char heard[512];
    size_t heard_size;
} mock;

static int play(weft_ctx *ctx, void *arg)
{
    mock *self = arg;
    weft_socket *peer;
    EXPECT_OK(weft_socket_accept(ctx, self->listener, &peer));
    if (!self->tls || weft_tls_accept(ctx, self->tls, peer) == 0) {
        weft_socket_write(ctx, peer, self->reply.data, self->reply.size, NULL);
        weft_socket_close_write(peer);
        for (size_t count = 1; count; self->heard_size += count)
            weft_socket_read(ctx, peer, self->heard + self->heard_size, sizeof self->heard - self->heard_size, &count);
    }
    weft_socket_free(peer);
    return 0;
}

static int dial_mock(const script *given, weft_tls *server, weft_tls *client)
{
    mock proxy = {.listener = new_listener(), .tls = server, .reply = given->reply};
    EXPECT_OK(weft_group_go(servers, play, &proxy));
    weft__dial_plan plan = {.host = given->host, .port = 443, .proxy_tls = client};
    int err = dial(NULL, given->proxy, port_of(proxy.listener), plan);
    EXPECT_OK(weft_group_wait(servers));
    weft_socket_free(proxy.listener);
    if (given->request.size) {
        EXPECT_EQ(proxy.heard_size, given->request.size);
        EXPECT_OK(memcmp(proxy.heard, given->request.data, proxy.heard_size));
    }
    return err;
}

#define V4_GRANTED "\0\132\0\0\0\0\0\0hello"

static const script scripts[] = {
    {"socks4://ann@127.0.0.1", "localhost", BYTES("\4\1\1\273\177\0\0\1ann\0"), BYTES(V4_GRANTED), 0},
    {"socks4a://127.0.0.1", "a.test", BYTES("\4\1\1\273\0\0\0\1\0a.test\0"), BYTES(V4_GRANTED), 0},
    {"socks4a://127.0.0.1", "::1", BYTES("\4\1\1\273\0\0\0\1\0::1\0"), BYTES(V4_GRANTED), 0},
    {"socks4a://127.0.0.1", "a.test", {0}, BYTES("\0\133\0\0\0\0\0\0"), -EHOSTUNREACH},
    {"socks4a://127.0.0.1", "a.test", {0}, BYTES("\0\135\0\0\0\0\0\0"), WEFT_EPROXY},
    {"socks4a://127.0.0.1", "a.test", {0}, BYTES("HTTP/1.1 400 Bad\r\n\r\n"), WEFT_EPROXY},
    {"socks5h://127.0.0.1", "a.test", BYTES("\5\1\0\5\1\0\3\6a.test\1\273"), BYTES("\5\0\5\0\0\3\1x\0\0hello"), 0},
    {"socks5://u:p@127.0.0.1", "::1", BYTES("\5\2\0\2\1\1u\1p\5\1\0\4\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\1\1\273"),
     BYTES("\5\2\1\0\5\0\0\4sixteen bytes...\0\0hello"), 0},
    {"socks5h://127.0.0.1", "a.test", {0}, BYTES("\5\0\5\4\0\1\0\0\0\0\0\0"), -EHOSTUNREACH},
    {"socks5h://127.0.0.1", "a.test", {0}, BYTES("\5\0"), -EHOSTUNREACH},
    {"socks5h://127.0.0.1", "a.test", {0}, BYTES(""), WEFT_EPROXY},
    {"u:p@127.0.0.1", "::1",
     BYTES("CONNECT [::1]:443 HTTP/1.1\r\nHost: [::1]:443\r\nProxy-Authorization: Basic dTpw\r\n\r\n"),
     BYTES("HTTP/1.1 100 Wait\r\n\r\nHTTP/1.0 200 OK\nContent-Length: 3\n\nhello"), 0},
    {"127.0.0.1", "a.test", {0}, BYTES("HTTP/1.1 504 Late\r\n\r\n"), -ETIMEDOUT},
    {"127.0.0.1", "a.test", {0}, BYTES("HTTP/1.1 405 No\r\n\r\n"), WEFT_EPROXY},
    {"127.0.0.1", "a.test", {0}, BYTES("SSH-2.0-x\r\n"), WEFT_EPROXY},
};

static int play_scripts(weft_ctx *ctx, void *arg)
{
    (void)ctx, (void)arg;
    set_up();
    for (size_t i = 0; i < COUNT_OF(scripts); i++) {
        int err = dial_mock(&scripts[i], NULL, NULL);
        if (err != scripts[i].result || (report.step == WEFT__DIAL_PROXY) != (err == WEFT_EPROXY))
            FAIL("script %zu: %s: %s", i, weft_strerror(err), report.detail);
    }
    tear_down();
    return 0;
}

/* The simulated network cuts the bytes into pieces at random. */
SINGLE_TEST(handshakes_byte_for_byte)
{
    EXPECT_OK(weft_sim(play_scripts, NULL, &(weft_sim_options){.runs = 20}));
}

static int play_damaged(weft_ctx *ctx, void *arg)
{
    (void)ctx;
    uint64_t *seed = arg;
    set_up();
    for (size_t i = 0; i < COUNT_OF(scripts); i++) {
        char reply[128];
        size_t size = scripts[i].reply.size;
        memcpy(reply, scripts[i].reply.data, size + 1);
        reply[random_below(seed, (uint32_t)size + 1)] = (char)random_below(seed, 256);
        mock proxy = {.listener = new_listener(), .reply = {reply, size - random_below(seed, (uint32_t)size / 2 + 1)}};
        EXPECT_OK(weft_group_go(servers, play, &proxy));
        char url[64];
        (void)snprintf(url, sizeof url, "%s:%u", scripts[i].proxy, port_of(proxy.listener));
        weft_proxies *proxies;
        EXPECT_OK(weft_proxies_new(url, "", NULL, &proxies));
        weft__dial_plan plan = {.resolver = resolver, .host = "192.0.2.1", .port = 443, .tunnels = true};
        plan.proxy = weft_proxies_choose(proxies, true, plan.host);
        weft_socket *socket;
        int err = weft__dial(NULL, &plan, &report, &socket);
        EXPECT(err ? !socket && strncmp(report.detail, "the proxy ", 10) == 0 : socket != NULL);
        weft_socket_free(socket);
        EXPECT_OK(weft_group_wait(servers));
        weft_socket_free(proxy.listener);
        weft_proxies_free(proxies);
    }
    tear_down();
    return 0;
}

SINGLE_TEST(damaged_answers_end_with_a_reason)
{
    uint64_t seed = 1;
    EXPECT_OK(weft_sim(play_damaged, &seed, &(weft_sim_options){.runs = (size_t)scaled(300)}));
}

SINGLE_TEST(an_https_proxy_must_be_trusted)
{
    set_up();
    weft_tls *server = new_server((weft_tls_options){0});
    weft_tls *trusting = new_client((weft_tls_options){0});
    weft_tls *doubting = new_client((weft_tls_options){.ca_file = issue(NULL, "other", NULL, DAY)->file});
    script granted = {.proxy = "https://127.0.0.1", .host = "a.test", .reply = BYTES("HTTP/1.1 200 OK\r\n\r\nhello")};
    EXPECT_OK(dial_mock(&granted, server, trusting));
    EXPECT_EQ(dial_mock(&granted, server, doubting), WEFT_EPROXY);
    EXPECT_CONTAINS(report.detail, "certificate");
    weft_tls_free(server);
    weft_tls_free(trusting);
    weft_tls_free(doubting);
    tear_down();
}

static int judge_addresses(weft_ctx *ctx, void *arg)
{
    (void)arg;
    set_up();
    weft_ip addresses[2];
    EXPECT_OK(weft_ip_parse("127.0.0.2", &addresses[0]) || weft_ip_parse("127.0.0.1", &addresses[1]));
    weft__dial_plan plan = start_origin();
    plan = (weft__dial_plan){.host = "a.test", .port = plan.port, .addresses = addresses, .address_count = 2};
    plan.allows = refuses_two;
    EXPECT_OK(dial(ctx, NULL, 0, plan));
    EXPECT(report.has_address && report.address.bytes[15] == 1);
    plan.allows = is_public;
    EXPECT_EQ(dial(ctx, NULL, 0, plan), WEFT_EDENIED);
    EXPECT_STR(report.detail, "the loopback address 127.0.0.2 is not allowed");

    weft_socket *silent = new_listener();
    plan = (weft__dial_plan){.host = "localhost", .port = 80, .allows = is_public};
    EXPECT_EQ(dial(ctx, "socks5h://127.0.0.1", port_of(silent), plan), WEFT_EDENIED);
    plan.host = "a.test";
    weft_ctx *bounded = weft_ctx_with_timeout(ctx, WEFT_SECOND);
    EXPECT_EQ(dial(bounded, "socks5h://127.0.0.1", port_of(silent), plan), WEFT_EDEADLINE);
    EXPECT_EQ(report.step, WEFT__DIAL_PROXY);
    weft_ctx_free(bounded);
    EXPECT_EQ(dial(ctx, "no-proxy.test", 1, plan), WEFT_EPROXY);
    EXPECT_EQ(dial(ctx, "socks5://127.0.0.1", port_of(silent), plan), WEFT_ENOHOST);
    weft_socket_free(silent);
    tear_down();
    return 0;
}

SINGLE_TEST(the_origin_is_judged_and_the_proxy_is_not)
{
    EXPECT_OK(weft_sim(judge_addresses, NULL, NULL));
}
