/* Requests, answers and redirects, on loopback. */
#include "site.h"
#include <stdio.h>
#include <zlib.h>

SINGLE_TEST(plain_requests_share_a_connection)
{
    site *server = site_new(mirror, NULL);
    weft_http_client *client = client_new((weft_http_client_options){0});
    result first = fetch(client, server, "/a b?q#top"), second = fetch(client, server, "");
    EXPECT_EQ(first.status, 200);
    EXPECT_CONTAINS(first.body, "GET /a%20b?q HTTP/1.1\r\nHost: 127.0.0.1:");
    EXPECT_CONTAINS(first.body, "User-Agent: weft/");
    EXPECT(!first.info.reused && second.info.reused && first.info.has_address && second.info.has_address);
    EXPECT(first.info.started <= first.info.connected && first.info.connected <= first.info.sent);
    EXPECT(first.info.started && first.info.sent <= first.info.answered && !second.info.connected);
    EXPECT_EQ(second.info.version, 11);
    EXPECT_EQ(server->connections, 1);
    weft_http_client_free(client);
    EVENTUALLY(server->open == 0);
    site_free(server);
}

SINGLE_TEST(headers_replace_the_defaults)
{
    site *server = site_new(mirror, NULL);
    weft_http_client *client = client_new((weft_http_client_options){0});
    const char *const *headers = HEADERS("host: other.test", "User-Agent:", "Accept: text/html ", "X-Empty;",
                                         "Content-Length: 9", "Cookie: a=1", "Cookie: b=2", "Range: bytes=1-");
    result got =
        fetch_with(NULL, client, server, "/", (weft_http_request){.headers = headers, .body = "hi", .body_size = 2});
    EXPECT_STR(got.body, "POST / HTTP/1.1\r\nHost: other.test\r\nAccept: text/html\r\nX-Empty: \r\nRange: bytes=1-\r\n"
                         "Cookie: a=1; b=2\r\nContent-Length: 2\r\n\r\n2:hi");
    got = fetch_with(NULL, client, server, "/", (weft_http_request){.method = "PUT"});
    EXPECT_CONTAINS(got.body, "Content-Length: 0\r\n");

    const char *many[101] = {0};
    for (size_t i = 0; i < 100; i++)
        many[i] = "X-Padding: more than fits";
    got = fetch_with(NULL, client, server, "/", (weft_http_request){.headers = many});
    EXPECT_GT(got.size, 2700);
    weft_http_client_free(client);
    site_free(server);
}

SINGLE_TEST(line_breaks_are_refused)
{
    site *server = site_new(mirror, NULL);
    weft_http_client *client = client_new((weft_http_client_options){0});
    const char *bad[] = {"A: secret\r\nB: 2", "A: secret\n", "A\n: secret", "A B: secret", "secret", ": secret"};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        result got = fetch_with(NULL, client, server, "/", (weft_http_request){.headers = HEADERS(bad[i])});
        EXPECT_EQ(got.err, -EINVAL);
        EXPECT_LACKS(got.info.error, "secret");
    }
    EXPECT_EQ(fetch_with(NULL, client, server, "/", (weft_http_request){.method = "GET /\r\n"}).err, -EINVAL);
    EXPECT_EQ(fetch(client, server, "/a\r\nB: 2").err, WEFT_EURL);
    EXPECT_EQ(fetch(client, NULL, "ftp://127.0.0.1/").err, WEFT_EURL);
    EXPECT_EQ(server->connections, 0);
    weft_http_client_free(client);
    EXPECT_EQ(weft_http_client_new(&(weft_http_client_options){.user_agent = "a\nb"}, &client), -EINVAL);
    site_free(server);
}

#define OK "HTTP/1.1 200 OK\r\n"
#define CHUNKED OK "Transfer-Encoding: chunked\r\n\r\n"
#define EARLY "HTTP/1.1 103 Early\r\n\r\n"
#define EARLY8 EARLY EARLY EARLY EARLY EARLY EARLY EARLY EARLY

static const struct {
    const char *text, *body;
    int err;
    bool closes, is_reusable;
} answers[] = {
    {CHUNKED "2\r\nab\r\n1\r\nc\r\n0\r\nT: 1\r\n\r\n", "abc", .is_reusable = true},
    {EARLY8 OK "Content-Length: 1\r\n\r\na", "a", .is_reusable = true},
    {"HTTP/1.1 204 None\r\n\r\n", "", .is_reusable = true},
    {OK "Connection: close\r\nContent-Length: 1\r\n\r\na", .body = "a"},
    {OK "Content-Length: 1\r\n\r\nab", .body = "a"},
    {"HTTP/1.1 421 Elsewhere\r\nContent-Length: 1\r\n\r\na", .body = "a"},
    {OK "\r\nabc", "abc", .closes = true},
    {OK "Content-Length: 4\r\n\r\nabc", "", WEFT_ETRUNCATED, .closes = true},
    {CHUNKED "3\r\nabc\r\n", "", WEFT_ETRUNCATED, .closes = true},
    {OK "Conte", "", WEFT_ETRUNCATED, .closes = true},
    {"", "", WEFT_ENOANSWER, .closes = true},
    {CHUNKED "1\r\na\r\nzz\r\n", "", .err = WEFT_EHTTP},
    {"SSH-2.0-server\r\n\r\n", "", .err = WEFT_EHTTP},
    {"HTTP/1.1 101 Switching\r\n\r\n", "", .err = WEFT_EHTTP},
    {EARLY8 EARLY8 EARLY8 EARLY8 EARLY, "", .err = WEFT_ETOOLARGE},
    {"HTTP/1.1 206 Partial\r\nContent-Length: 1\r\n\r\na", "", WEFT_EPARTIAL, .is_reusable = true},
};

static void answer_from_table(visit *request)
{
    size_t i = strtoul(request->path + 1, NULL, 10);
    send_text(request, "%s", answers[i].text);
    if (answers[i].closes)
        hang_up(request);
}

SINGLE_TEST(framing)
{
    site *server = site_new(answer_from_table, NULL);
    char path[16];
    for (size_t i = 0; i < COUNT_OF(answers); i++) {
        weft_http_client *client = client_new((weft_http_client_options){0});
        snprintf(path, sizeof path, "/%zu", i);
        result got = fetch(client, server, path), next = fetch(client, server, "/0");
        if (got.err != answers[i].err || strcmp(got.body, answers[i].body) != 0 || strcmp(next.body, "abc") != 0 ||
            next.info.reused != answers[i].is_reusable)
            FAIL("answer %zu: %d (%s), '%s', reused %d", i, got.err, got.info.error, got.body, next.info.reused);
        weft_http_client_free(client);
    }
    weft_http_client *client = client_new((weft_http_client_options){0});
    EXPECT_STR(fetch_with(NULL, client, server, path, (weft_http_request){.accept_partial = true}).body, "a");
    EXPECT_STR(fetch_with(NULL, client, server, path, (weft_http_request){.headers = HEADERS("range: bytes=0-0")}).body,
               "a");
    weft_http_client_free(client);
    site_free(server);
}

static void announce(visit *request)
{
    const char *status = strcmp(request->path, "/304") == 0 ? "304 Not Modified" : "200 OK";
    const char *more = strcmp(request->path, "/chunked") == 0 ? "Transfer-Encoding: chunked\r\n"
                       : strcmp(request->path, "/two") == 0   ? "Content-Length: 7\r\n"
                                                              : "";
    const char *length = strcmp(request->path, "/none") == 0 ? "" : "Content-Length: 5000000000\r\n";
    send_text(request, "HTTP/1.1 %s\r\n%s%s\r\n", status, length, more);
}

SINGLE_TEST(head_gives_the_announced_length)
{
    static const struct {
        const char *path;
        int64_t length;
    } cases[] = {{"/", 5000000000}, {"/none", -1}, {"/chunked", -1}, {"/two", -1}, {"/304", 0}};
    site *server = site_new(announce, NULL);
    weft_http_client *client = client_new((weft_http_client_options){0});
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char url[256];
        snprintf(url, sizeof url, "%s%s", server->url, cases[i].path);
        weft_http_response *response;
        EXPECT_OK(weft_http_do(NULL, client, &(weft_http_request){.method = "HEAD", .url = url}, &response));
        EXPECT_EQ(weft_http_content_length(response), cases[i].length);
        weft_http_response_free(response);
    }
    EXPECT_EQ(server->connections, 1);
    weft_http_client_free(client);
    site_free(server);
}

static void answer_deflated(visit *request)
{
    static const unsigned char zeros[100000];
    unsigned char packed[1024];
    uLongf size = sizeof packed;
    EXPECT_EQ(compress(packed, &size, zeros, sizeof zeros), Z_OK);
    size -= strcmp(request->path, "/cut") == 0 ? 20 : 0;
    send_text(request, OK "Content-Encoding: deflate\r\nContent-Length: %lu\r\n\r\n", size);
    if (strncmp(request->head, "HEAD", 4) != 0)
        weft_socket_write(request->ctx, request->socket, packed, size, NULL);
}

SINGLE_TEST(decoding)
{
    site *server = site_new(answer_deflated, NULL);
    weft_http_client *client = client_new((weft_http_client_options){0});
    EXPECT_EQ(fetch(client, server, "/").size, 100000);
    result head = fetch_with(NULL, client, server, "/", (weft_http_request){.method = "HEAD"});
    EXPECT(!head.err && !head.size);

    weft_http_response *response;
    char *body;
    size_t size;
    EXPECT_OK(weft_http_get(NULL, client, server->url, &response));
    EXPECT_STR(weft_http_header(response, "CONTENT-encoding"), "deflate");
    EXPECT_OK(weft_http_set_decoding(response, WEFT_HTTP_DECODE_NONE));
    EXPECT_OK(weft_http_read_all(NULL, response, (size_t)weft_http_content_length(response), &body, &size));
    EXPECT_EQ(size, weft_http_content_length(response));
    EXPECT_EQ(weft_http_set_decoding(response, WEFT_HTTP_DECODE_ALL), -EBUSY);
    free(body);
    weft_http_response_free(response);
    EXPECT_EQ(server->connections, 1);

    EXPECT_EQ(fetch(client, server, "/cut").err, WEFT_ETRUNCATED);
    EXPECT_OK(weft_http_get(NULL, client, server->url, &response));
    EXPECT_EQ(weft_http_read_all(NULL, response, 99999, &body, &size), WEFT_ETOOLARGE);
    EXPECT_EQ(weft_http_read(NULL, response, &size, 1, &size), WEFT_ETOOLARGE);
    weft_http_response_free(response);
    weft_http_client_free(client);
    site_free(server);
}

/* /STATUS?LOCATION redirects, with a cookie and a body. */
static void redirect_or_mirror(visit *request)
{
    char start[64], *location = strchr(request->path, '?');
    if (!location) {
        mirror(request);
        return;
    }
    take_body(request, start);
    send_text(request, "HTTP/1.1 %.3s Moved\r\nLocation: %s\r\nSet-Cookie: hop=1\r\nContent-Length: 2\r\n\r\nno",
              request->path + 1, location[1] ? location + 1 : request->path);
}

SINGLE_TEST(redirects)
{
    site *server = site_new(redirect_or_mirror, NULL);
    weft_http_client *client = client_new((weft_http_client_options){0});
    weft_http_request post = {.headers = HEADERS("Content-Type: a/b", "X-Key: k"), .body = "hi", .body_size = 2};
    result got = fetch_with(NULL, client, server, "/302?/307?/end", post);
    EXPECT_CONTAINS(got.body, "GET /end ");
    EXPECT_CONTAINS(got.body, "X-Key: k");
    EXPECT_CONTAINS(got.body, "Cookie: hop=1");
    EXPECT_LACKS(got.body, "Content-");
    EXPECT_EQ(got.info.redirects, 2);
    EXPECT_LACKS(fetch(client, server, "/").body, "Cookie");
    EXPECT_EQ(server->connections, 1);

    EXPECT_EQ(fetch_with(NULL, client, server, "/301?/", (weft_http_request){.no_redirects = true}).status, 301);
    got = fetch(client, server, "/301?");
    EXPECT(got.err == WEFT_EREDIRECT && got.info.redirects == 20);
    EXPECT_EQ(fetch(client, server, "/301?file:///etc/passwd").err, WEFT_EREDIRECT);

    source body = {.size = 100000};
    weft_http_request streamed = {.read_body = read_source, .user = &body};
    EXPECT_EQ(fetch_with(NULL, client, server, "/308?/", streamed).err, WEFT_EREDIRECT);
    body.done = 0;
    streamed.rewind_body = rewind_source;
    EXPECT_CONTAINS(fetch_with(NULL, client, server, "/308?/", streamed).body, "\r\n100000:xxx");

    weft_cookies *jar = weft_cookies_new(NULL);
    fetch_with(NULL, client, server, "/302?/", (weft_http_request){.cookies = jar, .no_redirects = true});
    got = fetch_with(NULL, client, server, "/", (weft_http_request){.cookies = jar, .headers = HEADERS("Cookie: a=1")});
    EXPECT_CONTAINS(got.body, "Cookie: a=1; hop=1\r\n");
    weft_cookies_free(jar);
    weft_http_client_free(client);
    site_free(server);
}

SINGLE_TEST(credentials_stay_with_their_origin)
{
    site *home = site_new(redirect_or_mirror, NULL), *other = site_new(redirect_or_mirror, NULL);
    weft_http_client *client = client_new((weft_http_client_options){0});
    char url[512];
    snprintf(url, sizeof url, "http://ann:p%%40w@%s/302?%s/", home->url + strlen("http://"), home->url);
    EXPECT_CONTAINS(fetch(client, NULL, url).body, "Authorization: Basic YW5uOnBAdw==\r\n");

    weft_http_request post = {.headers =
                                  HEADERS("Content-Type: a/b", "X-Key: secret", "Cookie: secret=1", "Host: secret"),
                              .body = "hi",
                              .body_size = 2};
    for (int returns = 0; returns < 2; returns++) {
        snprintf(url, sizeof url, "http://ann:pw@%s/307?%s/%s%s", home->url + strlen("http://"), other->url,
                 returns ? "308?" : "", returns ? home->url : "");
        result got = fetch_with(NULL, client, NULL, url, post);
        EXPECT_CONTAINS(got.body, "Content-Type: a/b\r\n");
        EXPECT_CONTAINS(got.body, "\r\n2:hi");
        EXPECT_LACKS(got.body, "secret");
        EXPECT_LACKS(got.body, "Authorization");
    }
    weft_http_client_free(client);
    site_free(home);
    site_free(other);
}

static bool refuse(const weft_ip *address, void *user)
{
    (void)address, (void)user;
    return false;
}

static void write_down(const weft_http_event *event, void *log)
{
    char *head = weft_http_event_head(event), *end = strchr(log, '\0');
    EXPECT_EQ(event->fd >= 0, event->phase == WEFT_HTTP_CONNECTING);
    EXPECT_EQ(event->response != NULL, event->phase == WEFT_HTTP_RECEIVING);
    snprintf(end, 300, "%d%s", event->phase, head ? head : "");
    free(head);
}

SINGLE_TEST(addresses_and_phases)
{
    site *server = site_new(mirror, NULL);
    weft_http_client *client = client_new((weft_http_client_options){0});
    weft_ip address;
    EXPECT_OK(weft_ip_parse("127.0.0.1", &address));
    char url[64], log[1024] = "", expected[1024];
    snprintf(url, sizeof url, "http://pinned.localhost%s", strrchr(server->url, ':'));
    weft_http_request request = {.addresses = &address, .address_count = 1, .trace = write_down, .user = log};
    request.connect_only = true;
    EXPECT_OK(fetch_with(NULL, client, NULL, url, request).err);
    request.connect_only = false;
    result got = fetch_with(NULL, client, NULL, url, request);
    snprintf(expected, sizeof expected, "01204%.*s56", (int)got.size - 2, got.body);
    EXPECT_STR(log, expected);

    request.allow_address = refuse;
    got = fetch_with(NULL, client, NULL, url, request);
    EXPECT(got.err == WEFT_EDENIED && !got.info.maybe_processed && server->requests == 1);
    EXPECT_OK(memcmp(&got.info.address, &address, sizeof address));
    weft_http_client_free(client);
    site_free(server);
}

static void act_as_proxy(visit *request)
{
    if (strstr(request->path, "/denied") || strncmp(request->head, "CONNECT", 7) == 0)
        send_text(request, "HTTP/1.1 407 Who\r\nContent-Length: 0\r\n\r\n");
    else
        mirror(request);
}

SINGLE_TEST(proxy)
{
    site *server = site_new(act_as_proxy, NULL);
    char url[256];
    snprintf(url, sizeof url, "http://ann:pw@%s", server->url + strlen("http://"));
    weft_proxies *proxies;
    EXPECT_OK(weft_proxies_new(url, "", NULL, &proxies));
    weft_http_client *client =
        client_new((weft_http_client_options){.proxies = proxies, .tls = &(weft_tls_options){.insecure = true}});
    result got = fetch(client, NULL, "http://far.localhost:81/a");
    EXPECT_CONTAINS(got.body, "GET http://far.localhost:81/a HTTP/1.1\r\nHost: far.localhost:81\r\n");
    EXPECT_CONTAINS(got.body, "Proxy-Authorization: Basic YW5uOnB3\r\n");
    for (int secure = 0; secure < 2; secure++) {
        got = fetch(client, NULL, secure ? "https://far.localhost/" : "http://far.localhost/denied");
        EXPECT(got.err == WEFT_EPROXY && got.info.proxy_failed && got.info.proxy_status == 407);
    }
    weft_http_client_free(client);
    weft_proxies_free(proxies);
    site_free(server);
}
