/* The pool's budget, TLS, and the choice of a protocol. A mock stands in for HTTP/2, to fail on demand. */
#include "client/connection.h"
#include "site.h"
#include "tls/support.h"
#include <stdio.h>

static struct {
    atomic_int made, opened, refusals;
    bool is_broken, is_crowded, has_ended;
} http2;

typedef struct mock {
    weft__connection base;
    weft_socket *socket;
} mock;

static size_t mock_capacity(const weft__connection *connection)
{
    (void)connection;
    return 10;
}

static bool mock_is_alive(weft__connection *connection)
{
    (void)connection;
    return !http2.has_ended;
}

static int mock_open(weft_ctx *ctx, weft__connection *connection, weft__stream *stream, const weft__message *message)
{
    (void)ctx, (void)connection, (void)message;
    http2.opened++;
    stream->avoid_http2 = http2.is_broken;
    stream->crowded_out = http2.is_crowded;
    stream->unprocessed = http2.refusals-- > 0;
    return stream->unprocessed ? WEFT_EREFUSED : http2.is_broken ? WEFT_EHTTP : 0;
}

static int mock_head(weft_ctx *ctx, weft__connection *connection, weft__stream *stream)
{
    (void)connection;
    *stream = (weft__stream){.status = 204, .version = 20, .ended = true};
    return weft_sleep(ctx, WEFT_SECOND);
}

static void mock_close(weft__connection *connection, weft__stream *stream)
{
    (void)connection, (void)stream;
}

static void mock_free(weft__connection *connection)
{
    weft_socket_free(((mock *)connection)->socket);
    free(connection);
}

/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
int __wrap_weft__http2_new(weft_socket *socket, size_t head_limit, weft__connection **connection);
int __wrap_weft__http2_new(weft_socket *socket, size_t head_limit, weft__connection **connection)
{
    (void)head_limit;
    static const weft__connection_ops ops = {.capacity = mock_capacity,
                                             .is_alive = mock_is_alive,
                                             .open = mock_open,
                                             .head = mock_head,
                                             .close = mock_close,
                                             .free = mock_free};
    mock *made = malloc(sizeof *made);
    EXPECT(made);
    *made = (mock){{&ops}, socket};
    *connection = &made->base;
    http2.made++;
    return 0;
}

static void answer_in_a_second(visit *request)
{
    weft_sleep(request->ctx, WEFT_SECOND);
    mirror(request);
}

static site *server;
static weft_http_client *client;

static void set_up(const char *protocol, weft_http_client_options options)
{
    http2.made = http2.opened = http2.refusals = 0;
    http2.is_broken = http2.is_crowded = http2.has_ended = false;
    server = site_new(answer_in_a_second, new_server((weft_tls_options){.protocols = HEADERS(protocol, "http/1.1")}));
    options.tls = &(weft_tls_options){.ca_file = authority()->file};
    client = client_new(options);
}

static void tear_down(void)
{
    weft_tls *tls = server->tls;
    weft_http_client_free(client);
    site_free(server);
    weft_tls_free(tls);
}

static int fetch_from(weft_ctx *ctx, void *from)
{
    return fetch_with(ctx, client, from, "/", (weft_http_request){0}).err;
}

/* Returns how many seconds it took. */
static weft_duration fetch_at_once(int count, site *const *sites, int site_count)
{
    weft_time began = weft_now();
    weft_group *callers = weft_group_new(NULL, 0);
    for (int i = 0; i < count; i++)
        EXPECT_OK(weft_group_go(callers, fetch_from, sites[i % site_count]));
    EXPECT_OK(weft_group_wait(callers));
    weft_group_free(callers);
    return (weft_now() - began) / WEFT_SECOND;
}

SIM_TEST(first_requests_share_http2, 10)
{
    set_up("h2", (weft_http_client_options){0});
    EXPECT_EQ(fetch_at_once(10, &server, 1), 1);
    EXPECT_EQ(server->connections, 1);
    EXPECT_EQ(fetch_at_once(25, &server, 1), 1);
    EXPECT_EQ(server->connections, 3);
    tear_down();
}

SIM_TEST(a_full_pool_still_shares_http2, 10)
{
    set_up("h2", (weft_http_client_options){.max_connections = 1});
    EXPECT_EQ(fetch_at_once(30, &server, 1), 3);
    EXPECT_EQ(server->connections, 1);
    tear_down();
}

SIM_TEST(http1_is_not_serialised, 10)
{
    set_up("spdy", (weft_http_client_options){0});
    EXPECT_EQ(fetch_at_once(5, &server, 1), 1);
    EXPECT(server->connections == 5 && http2.made == 0);
    tear_down();
}

SIM_TEST(refused_and_broken_http2, 10)
{
    set_up("h2", (weft_http_client_options){0});
    weft_http_request post = {.method = "POST"};
    http2.refusals = 3;
    EXPECT_EQ(fetch_with(NULL, client, server, "/", post).status, 204);
    http2.refusals = 100;
    result got = fetch_with(NULL, client, server, "/", post);
    EXPECT(got.err == WEFT_EREFUSED && !got.info.maybe_processed && http2.opened == 4 + 8);

    http2.is_crowded = true;
    EXPECT_EQ(fetch_with(NULL, client, server, "/", post).status, 204);

    http2.is_broken = true;
    EXPECT_EQ(fetch_with(NULL, client, server, "/", post).err, WEFT_EHTTP);
    EXPECT_EQ(fetch_with(NULL, client, server, "/", post).info.version, 11);
    weft_sleep(NULL, 600 * WEFT_SECOND); /* It outlasts the connections, */
    EXPECT_EQ(fetch(client, server, "/").info.version, 11);
    EXPECT_EQ(http2.made, 1);
    weft_sleep(NULL, 3600 * WEFT_SECOND); /* but not for ever. A GET is sent again at once. */
    EXPECT_EQ(fetch(client, server, "/").status, 200);
    EXPECT_EQ(http2.made, 2);
    tear_down();
}

/* Nobody reads from a connection whose answers have all arrived, even while a caller still holds one. */
SIM_TEST(a_post_checks_a_connection_that_is_not_idle, 10)
{
    set_up("h2", (weft_http_client_options){0});
    actor *holder = on_fiber(NULL, fetch_from, server);
    weft_sleep(NULL, WEFT_SECOND / 2);
    http2.has_ended = true;
    EXPECT(!fetch_with(NULL, client, server, "/", (weft_http_request){.method = "POST"}).info.reused);
    EXPECT_OK(join(holder));
    tear_down();
}

enum { LONG_BODY = 8192 }; /* With its head, more than the client's first read. */

static void answer_twice(visit *request)
{
    char text[LONG_BODY + 128];
    int size = snprintf(text, sizeof text, "HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%*s%s", LONG_BODY, LONG_BODY,
                        "", "HTTP/1.1 400 Unasked\r\nContent-Length: 0\r\n\r\n");
    weft_socket_write(request->ctx, request->socket, text, (size_t)size, NULL);
}

SINGLE_TEST(what_came_behind_an_answer_is_not_the_next_one)
{
    for (int secure = 0; secure < 2; secure++) {
        server = site_new(answer_twice, secure ? new_server((weft_tls_options){0}) : NULL);
        client = client_new((weft_http_client_options){.tls = &(weft_tls_options){.ca_file = authority()->file}});
        for (int i = 0; i < 3; i++) {
            weft_http_response *response;
            EXPECT_OK(weft_http_get(NULL, client, server->url, &response));
            EXPECT_EQ(weft_http_status(response), 200);
            char body[LONG_BODY];
            for (size_t done = 0, count; done < LONG_BODY; done += count)
                EXPECT_OK(weft_http_read(NULL, response, body + done, LONG_BODY - done, &count));
            weft_http_response_free(response);
        }
        tear_down();
    }
}

SIM_TEST(the_budget_holds_over_many_origins, 20)
{
    site *sites[40];
    for (size_t i = 0; i < COUNT_OF(sites); i++)
        sites[i] = site_new(answer_in_a_second, NULL);
    client = client_new((weft_http_client_options){.max_connections = 2, .max_idle = 1});
    /* The line moves, so nobody gives up, though the last waits for longer than the time-out. */
    EXPECT_EQ(fetch_at_once(80, sites, COUNT_OF(sites)), 40);
    weft_sleep(NULL, WEFT_SECOND);
    int open = 0;
    for (size_t i = 0; i < COUNT_OF(sites); i++)
        open += sites[i]->open;
    EXPECT_EQ(open, 1);
    weft_http_client_free(client);
    for (size_t i = 0; i < COUNT_OF(sites); i++)
        site_free(sites[i]);
}

SIM_TEST(closing_idle_connections, 10)
{
    site *sites[] = {site_new(answer_in_a_second, NULL), site_new(answer_in_a_second, NULL)};
    client = client_new((weft_http_client_options){0});
    fetch_at_once(4, sites, 2);
    weft_url *url;
    EXPECT_OK(weft_url_parse(sites[0]->url, NULL, 0, &url, NULL));
    for (int all = 0; all < 2; all++) {
        weft_http_client_close_idle(client, all ? NULL : url);
        weft_sleep(NULL, WEFT_SECOND);
        EXPECT(sites[0]->open == 0 && sites[1]->open == (all ? 0 : 2));
    }
    weft_url_free(url);
    weft_http_client_free(client);
    site_free(sites[0]);
    site_free(sites[1]);
}

static int fetch_for_ever(weft_ctx *ctx, void *from)
{
    while (fetch_from(ctx, from) == 0)
        continue;
    return 0;
}

SIM_TEST(a_busy_caller_starves_nobody, 20)
{
    server = site_new(answer_in_a_second, NULL);
    client = client_new((weft_http_client_options){.max_connections = 1});
    weft_group *busy = weft_group_new(NULL, 0);
    EXPECT_OK(weft_group_go(busy, fetch_for_ever, server));
    weft_sleep(NULL, WEFT_SECOND / 2);
    EXPECT_EQ(fetch_at_once(1, &server, 1), 1);
    weft_group_free(busy);
    tear_down();
}

static void say_yes(visit *request)
{
    reply(request, "yes");
}

static int fetch_often(weft_ctx *ctx, void *sites)
{
    int err = 0;
    for (int i = 0; i < scaled(100) && !err; i++)
        err = fetch_from(ctx, ((site **)sites)[i / 3 % 2]);
    return err;
}

THREAD_TEST(one_client_serves_all_processors)
{
    site *sites[] = {site_new(say_yes, NULL), site_new(say_yes, NULL)};
    client = client_new((weft_http_client_options){.max_connections = 5});
    weft_group *callers = weft_group_new(NULL, 0);
    for (int i = 0; i < 7; i++)
        EXPECT_OK(weft_group_go(callers, fetch_often, sites));
    EXPECT_OK(fetch_often(NULL, sites));
    EXPECT_OK(weft_group_wait(callers));
    EXPECT_EQ(sites[0]->requests + sites[1]->requests, 8 * scaled(100));
    weft_group_free(callers);
    weft_http_client_free(client);
    site_free(sites[0]);
    site_free(sites[1]);
}

static result fetch_trusting(const char *bundle, const char *cert_file)
{
    EXPECT_OK(setenv("CURL_CA_BUNDLE", bundle, 1) || setenv("SSL_CERT_FILE", cert_file, 1));
    client = client_new((weft_http_client_options){0});
    result got = fetch(client, server, "/");
    weft_http_client_free(client);
    return got;
}

SINGLE_TEST(trust_comes_from_the_environment)
{
    weft_tls *tls = new_server((weft_tls_options){0});
    server = site_new(mirror, tls);
    const char *right = authority()->file, *wrong = issue(NULL, "stranger", NULL, DAY)->file;
    result got = fetch_trusting("", right);
    EXPECT(got.status == 200 && got.info.secured >= got.info.connected);
    EXPECT_EQ(fetch_trusting(right, wrong).status, 200);
    got = fetch_trusting("", wrong);
    EXPECT(got.err == WEFT_EUNTRUSTED && got.info.phase == WEFT_HTTP_HANDSHAKING && !got.info.maybe_processed);

    char error[WEFT_HTTP_ERROR_SIZE];
    EXPECT_OK(setenv("SSL_CERT_FILE", "/nonexistent/ca.pem", 1));
    EXPECT_EQ(weft_http_client_new(&(weft_http_client_options){.error = error}, &client), -ENOENT);
    EXPECT_CONTAINS(error, "SSL_CERT_FILE");
    site_free(server);
    weft_tls_free(tls);
}
